package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/mcpregistry"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

type importFlags struct {
	service      subjects.ServiceOptions
	allowPrivate bool
	allowLiteral bool
	project      string

	selection content.Selection
	keep      bool
	sync      bool
}

func (a *app) importCommand() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import FILE|URL",
		Short: "Register the servers of an MCP client's config, or of the official MCP Registry",
		Long: `Import reads the config of Claude Code, Claude Desktop, VS Code, Cursor, Codex,
Gemini CLI, Zed, Windsurf or opencode, or a server.json of the official registry,
and registers each server in one commit. An npx or uvx command becomes a package
subject, which follows every release, whatever version the command names.

Only what is plainly public is copied: a program, package, flag, number, relative
path or ordinary word that follows no flag for a credential. All else becomes a
variable. Import shows what it commits; read that before you push.

Given the URL of the official MCP Registry, or of another with its API, import
registers the remotes and the npm and PyPI packages of its entries. With --keep,
each run then adds new entries, follows changed ones and stops at deleted ones.`,
		Example: `  passport import ../project/.mcp.json
  passport import ~/.claude.json --project ../project
  passport import server.json
  passport import https://registry.modelcontextprotocol.io --search com.example/ --keep
  passport import --sync`,
		Args: f.checkArgs,
		RunE: a.inRegistry(workspace.Extend, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			switch {
			case f.sync:
				return a.syncSelections(ctx, w)
			case isWebAddress(args[0]):
				return a.importSelection(ctx, w, args[0], &f)
			default:
				return a.importServers(ctx, w, args[0], &f)
			}
		}),
	}
	cmd.Flags().StringVar(&f.selection.Search, "search", "", "take only the entries with this `text` in their names")
	cmd.Flags().IntVar(&f.selection.Limit, "limit", content.DefaultEntries, "take at most `N` entries")
	cmd.Flags().BoolVar(&f.keep, "keep", false, "store the selection in registry.toml, so that each run keeps it in step")
	cmd.Flags().BoolVar(&f.sync, "sync", false, "bring the stored selections in step, and observe nothing")
	serviceFlags(cmd, &f.service)
	allowPrivateFlag(cmd, &f.allowPrivate)
	cmd.Flags().BoolVar(&f.allowLiteral, "allow-literal", false,
		"store each server's URL as it is written, with any query or password")
	cmd.Flags().StringVar(&f.project, "project", "",
		"the `folder` that the client has open (default: the one that the file belongs to)")
	return cmd
}

func (a *app) importServers(ctx context.Context, w *workspace.Workspace, file string, f *importFlags) error {
	servers, err := mcpregistry.ReadFile(file, clientconfig.Options{
		ProjectDir:   cmp.Or(f.project, clientconfig.ProjectOf(file)),
		Env:          a.env,
		Import:       true,
		AllowLiteral: f.allowLiteral,
	})
	if err != nil {
		return err
	}
	if len(servers) == 0 {
		return problem.Usagef("%s: it lists no server", text.Visible(file)).
			Hintf("for the servers that Claude Code keeps for one project, name its folder with --project")
	}
	for i := range servers {
		source := &servers[i].Source
		source.AllowPrivate = f.allowPrivate && source.URL != ""
	}
	services, err := subjects.Import(ctx, w, servers, f.service)
	if err != nil {
		return err
	}
	return a.resultWithVerdict(subjects.CheckImported(services), map[string]any{"subjects": services}, func() {
		printServices(services...)
	})
}

// printServices prints what add or import registered, and the next step.
func printServices(services ...*subjects.RegisteredService) {
	anyRegistered := false
	anyNeedsExec := false
	for _, service := range services {
		if service.Skipped != "" {
			sayf("Skipped %s: %s", text.Quote(service.Name), service.Skipped)
			continue
		}
		printService(service)
		anyRegistered = true
		anyNeedsExec = anyNeedsExec || service.NeedsExec
	}

	switch {
	case anyNeedsExec:
		sayf(`Next: "passport run --allow-exec"`)
	case anyRegistered:
		sayf(`Next: "passport run"`)
	}
}

func printService(service *subjects.RegisteredService) {
	isImported := service.Name != ""
	if isImported && service.Name != service.Subject {
		sayf("Registered %s, from %s", service.Subject, text.Quote(service.Name))
	} else {
		sayf("Registered %s", service.Subject)
	}
	if isImported {
		printSettings(service.Settings)
	}
	if isImported && service.NeedsExec {
		sayf("  Its command runs in the registry's folder, unless its subject.toml has a dir.")
	}
	if len(service.Variables) > 0 {
		sayf("  It has these variables, whose values are not stored: %s", strings.Join(service.Variables, ", "))
	}

	const howToSend = "--replace --publish-authenticated sends them, and publishes what they show."
	switch {
	case service.NeedsConsent:
		sayf("  It cannot be reached without them, so a run will pass it over. %s", howToSend)
	case service.Anonymous:
		sayf("  It will be observed without its credentials. %s", howToSend)
	}
}

// printSettings shows a subject.toml without its comments.
func printSettings(settings string) {
	for line := range strings.Lines(settings) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			sayf("  | %s", text.Visible(line))
		}
	}
}
