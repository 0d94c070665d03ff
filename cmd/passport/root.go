package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/version"
)

func (a *app) rootCommand() *cobra.Command {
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
		Version:           version.Number,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.accept,
	}
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "run as if started in this `folder`, as git does")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVar(&a.keyFile, "key-file", "",
		"the signing key's `file` (default: $PASSPORT_KEY_FILE, the text of $PASSPORT_SIGNING_KEY, or your config folder)")

	cobra.EnableCommandSorting = false
	addGroup(root, "Watch MCP servers, with no registry or key:",
		a.inspectCommand(), a.diffCommand(), a.lockCommand(), a.checkCommand(), a.usesCommand(), a.loginCommand(), a.logoutCommand())
	addGroup(root, "Run a registry:",
		a.initCommand(), a.addCommand(), a.importCommand(), a.runCommand(),
		a.publishCommand(), a.serveCommand(), a.statusCommand())
	addGroup(root, "The steps of publish:",
		a.sealCommand(), a.anchorCommand(), a.buildCommand())
	addGroup(root, "Publish from GitHub:",
		a.ciCommand())
	addGroup(root, "Agents and their outcomes:",
		a.agentCommand(), a.outcomeCommand())
	addGroup(root, "Take something back:",
		a.revokeCommand(), a.withdrawCommand(), a.keysCommand(), a.restoreCommand())
	addGroup(root, "Ask a registry:",
		a.showCommand(), a.searchCommand(), a.logCommand(), a.followCommand(), a.mcpCommand())
	addGroup(root, "Check a registry:",
		a.verifyCommand(), a.auditCommand(), a.reproduceCommand(), a.replayCommand())
	root.AddCommand(a.versionCommand())
	return root
}

// accept runs before every command. It makes cobra's last checks of the flags early, so that every
// later error is known to be the command's own.
func (a *app) accept(cmd *cobra.Command, _ []string) error {
	if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.accepted = true
	if err := os.Chdir(a.dir); err != nil {
		return problem.Usagef("-C: %w", err)
	}
	return nil
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// withSubcommands completes a command that does nothing but hold others.
func withSubcommands(parent *cobra.Command, children ...*cobra.Command) *cobra.Command {
	var names []string
	for _, child := range children {
		names = append(names, child.Name())
	}
	last := len(names) - 1

	parent.Args = cobra.NoArgs
	parent.RunE = func(*cobra.Command, []string) error {
		return problem.Usagef("%s needs one of %s and %s", parent.Name(), strings.Join(names[:last], ", "), names[last]).
			Hintf(`see "passport %s --help"`, parent.Name())
	}
	parent.AddCommand(children...)
	return parent
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  passport version --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.result(map[string]string{"version": version.Number}, func() {
				fmt.Println("passport", version.Number)
			})
		},
	}
}
