// Passport publishes signed evidence about MCP servers and AI engines as a static
// site, and checks such evidence offline. This package is flags and printing only.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/operator/workspace"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit((&app{env: os.LookupEnv}).execute(ctx))
}

// An app is the global flags and what has been printed.
type app struct {
	env          env.Env
	dir, keyFile string
	json         bool
	started      bool // the command line was accepted
	printed      bool // a result is on standard output
}

func (a *app) execute(ctx context.Context) int {
	cmd, err := a.root().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !a.started:
		a.json = slices.Contains(os.Args, "--json")
		err = problem.Usagef("%s", strings.Join(strings.Fields(err.Error()), " ")).Hintf(`see "%s --help"`, cmd.CommandPath())
	case ctx.Err() != nil:
		err = problem.Unknownf("interrupted").Hintf("running the command again finishes what it began")
	}
	a.fail(err)
	return int(problem.KindOf(err))
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "passport",
		Short: "Publish and check signed evidence about MCP servers and AI engines",
		Long: `Passport observes MCP servers and AI engines, commits signed receipts to git,
anchors them in a transparency log, and renders a static site that anyone can
check offline.

Exit status: 0 yes; 1 no (invalid, breaking, tampered); 2 bad usage or configuration;
3 could not find out.`,
		Example: `  passport inspect https://weather.example/mcp

  passport init registry --url https://you.github.io/registry
  cd registry
  passport add weather --url https://weather.example/mcp
  passport run
  passport publish`,
		Version: version.Number, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			if a.started = err == nil; !a.started {
				return err
			}
			if err := os.Chdir(a.dir); err != nil {
				return problem.Usagef("-C: %w", err)
			}
			return nil
		},
	}
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "run as if started in this `folder`, as git does")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVar(&a.keyFile, "key-file", "", "the signing key's `file` (default: $PASSPORT_KEY_FILE, the text of $PASSPORT_SIGNING_KEY, or your config folder)")

	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("Watch MCP servers, with no registry or key:", a.inspectCommand(), a.diffCommand(), a.lockCommand(), a.checkCommand())
	group("Run a registry:", a.initCommand(), a.addCommand(), a.importCommand(), a.runCommand(), a.publishCommand(), a.serveCommand(), a.statusCommand())
	group("The steps of publish:", a.sealCommand(), a.anchorCommand(), a.buildCommand())
	group("Publish from GitHub:", a.ciCommand())
	group("Agents and their outcomes:", a.agentCommand(), a.outcomeCommand())
	group("Take something back:", a.revokeCommand(), a.withdrawCommand(), a.keysCommand(), a.restoreCommand())
	group("Check a registry:", a.verifyCommand(), a.auditCommand(), a.reproduceCommand(), a.logCommand(), a.mcpCommand())
	root.AddCommand(a.versionCommand())
	return root
}

// parent returns a command that only holds others.
func parent(name, short, example string, children ...*cobra.Command) *cobra.Command {
	var names []string
	for _, c := range children {
		names = append(names, c.Name())
	}
	cmd := &cobra.Command{Use: name, Short: short, Example: example, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		last := len(names) - 1
		return problem.Usagef("%s needs one of %s and %s", name, strings.Join(names[:last], ", "), names[last]).Hintf(`see "passport %s --help"`, name)
	}}
	cmd.AddCommand(children...)
	return cmd
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  passport version --json", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.result(map[string]string{"version": version.Number}, func() { fmt.Println("passport", version.Number) })
		},
	}
}

func (a *app) options() workspace.Options {
	return workspace.Options{Env: a.env, Now: time.Now, KeyFile: a.keyFile, UseCache: true, Notef: notef, Warnf: warnf}
}

// with makes a command's body out of a function on the open registry.
func (a *app) with(access workspace.Access, body func(context.Context, *workspace.Workspace, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		r, err := workspace.Open(cmd.Context(), ".", access, a.options())
		if err != nil {
			return err
		}
		defer r.Close()
		return body(cmd.Context(), r, args)
	}
}
