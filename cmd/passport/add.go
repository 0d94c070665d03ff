package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

func (a *app) addCommand() *cobra.Command {
	var engine subjects.EngineOptions
	var service subjects.ServiceOptions
	var src sourceFlags
	var who agentFlags
	cmd := &cobra.Command{
		Use:   "add (SLUG --url URL | SLUG -- COMMAND... | SLUG --agent | --manifest FILE)",
		Short: "Register a service, an agent or an engine",
		Long: `Add registers a subject and commits its settings. It contacts nothing.

A service is an origin, an MCP endpoint or command, or one document, as for
inspect. Its URL or command is public, so write ${VARIABLE} in place of a secret.
A run sends no variable unless you give --publish-authenticated. A slug with
--allow-echo alone changes only that setting of a registered service.

An engine's manifest is checked against every rule and copied in; its URL is
never stored. Nor is any token, only the name of the variable that holds it.

An agent has an owner, domains and public keys. Its registration is a receipt,
which is signed now if the signing key is here, and otherwise by the next run.`,
		Example: `  passport add weather --url https://weather.example/mcp
  passport add shop --url https://shop.example
  passport add search --url 'https://search.example/mcp?key=${SEARCH_KEY}' --publish-authenticated
  passport add files --env FILES_TOKEN --publish-authenticated -- npx -y @example/files-server ./docs
  passport add reviewer --agent --owner example.com --domain code-review --public-key reviewer.key.pub
  passport add --manifest manifest.json`,
	}
	cmd.RunE = a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
		switch args = src.take(cmd, args); {
		case who.is && len(args) == 1 && engine == (subjects.EngineOptions{}) && !src.given() && !slices.ContainsFunc(notForAgents, cmd.Flags().Changed):
			return a.addAgent(ctx, r, args[0], who, service.Replace)
		case who.is || slices.ContainsFunc(agentOnly, cmd.Flags().Changed):
			return problem.Usagef("an agent takes a slug with --agent, and then only --name, --owner, --domain, --public-key and --replace")
		case engine.ManifestFile != "" && len(args)+len(src.Headers)+len(src.Env)+len(src.AllowEcho)+len(src.Type) == 0 && !src.given():
			engine.TokenEnv, engine.AllowPrivate, engine.Replace = src.TokenEnv, src.AllowPrivate, service.Replace
			return a.addEngine(ctx, r, engine)
		case len(args) == 1 && !src.given() && hasOnlyFlag(cmd, "allow-echo"):
			return a.allowEcho(ctx, r, args[0], src.AllowEcho)
		case engine.ManifestFile+engine.EndpointEnv != "" || len(args) != 1 || !src.given():
			return problem.Usagef("add takes a slug with --url URL, a slug with -- COMMAND, or --manifest FILE alone").Hintf(`see "passport add --help"`)
		}
		registered, err := subjects.AddService(ctx, r, args[0], src.Source, service)
		if err != nil {
			return err
		}
		return a.result(registered, func() { printRegistered(registered) })
	})
	src.registerStored(cmd)
	who.register(cmd)
	serviceFlags(cmd, &service)
	cmd.Flags().StringVar(&engine.ManifestFile, "manifest", "", "an engine's manifest `file`")
	cmd.Flags().StringVar(&engine.EndpointEnv, "endpoint-env", "", "the `variable` that holds an engine's URL (default: PASSPORT_ENDPOINT_SLUG)")
	return cmd
}

// hasOnlyFlag reports whether a flag was given, and no other but the global ones.
func hasOnlyFlag(cmd *cobra.Command, name string) bool {
	hasOthers := false
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != name {
			hasOthers = true
		}
	})
	return cmd.Flags().Changed(name) && !hasOthers
}

func (a *app) allowEcho(ctx context.Context, w *workspace.Workspace, slug string, variables []string) error {
	if err := subjects.AllowEcho(ctx, w, slug, variables); err != nil {
		return err
	}
	return a.result(map[string]any{"subject": slug, "allow_echo": variables}, func() {
		sayf("From its next run, %s may repeat the value of: %s", slug, strings.Join(variables, ", "))
	})
}

func serviceFlags(cmd *cobra.Command, opts *subjects.ServiceOptions) {
	cmd.Flags().BoolVar(&opts.PublishAuthenticated, "publish-authenticated", false, "send a server's credentials, which are all of its variables, and publish what it shows them")
	cmd.Flags().BoolVar(&opts.Replace, "replace", false, "replace the settings or manifest of a subject that is registered")
}

func (a *app) addEngine(ctx context.Context, r *workspace.Workspace, add subjects.EngineOptions) error {
	s, err := subjects.AddEngine(ctx, r, add)
	if err != nil {
		return err
	}
	added := map[string]any{"subject": s.Slug, "manifest_hash": s.Manifest.Hash(), "endpoint_env": s.EndpointVariable(), "token_env": canon.Optional(s.TokenVariable())}
	return a.result(added, func() {
		sayf("Registered %s %s", s.Slug, s.Manifest.Engine.Version)
		if name := s.TokenVariable(); name != "" {
			sayf("Its bearer token is read from $%s.", name)
		}
		sayf(`Next: "passport run %s --endpoint URL", or set $%s`, s.Slug, s.EndpointVariable())
	})
}

func printRegistered(all ...*subjects.RegisteredService) {
	next := ""
	for _, r := range all {
		if r.Skipped != "" {
			sayf("Skipped %s: %s", text.Quote(r.Name), r.Skipped)
			continue
		}
		if r.Name == "" || r.Name == r.Subject {
			sayf("Registered %s", r.Subject)
		} else {
			sayf("Registered %s, from %s", r.Subject, text.Quote(r.Name))
		}
		if r.Name != "" {
			printSettings(r.Settings)
		}
		if r.NeedsExec && r.Name != "" {
			sayf("  Its command runs in the registry's folder, unless its subject.toml has a dir.")
		}
		if len(r.Variables) > 0 {
			sayf("  It has these variables, whose values are not stored: %s", strings.Join(r.Variables, ", "))
		}
		if r.NeedsConsent {
			sayf("  It cannot be reached without them, so a run will pass it over. --replace --publish-authenticated sends them, and publishes what they show.")
		} else if r.Anonymous {
			sayf("  It will be observed without its credentials. --replace --publish-authenticated sends them, and publishes what they show.")
		}
		if next = cmp.Or(next, "passport run"); r.NeedsExec {
			next = "passport run --allow-exec"
		}
	}
	if next != "" {
		sayf("Next: %q", next)
	}
}

// printSettings shows a subject.toml without its comment.
func printSettings(settings string) {
	for line := range strings.Lines(settings) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			sayf("  | %s", text.Visible(line))
		}
	}
}

func (a *app) importCommand() *cobra.Command {
	var opts subjects.ServiceOptions
	var allowPrivate, allowLiteral bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Register the servers of an MCP client's config",
		Long: `Import reads an "mcpServers" file, VS Code's mcp.json or settings.json, or a
server.json of the official registry, and registers each server in one commit.

Only what is plainly public is copied: a program, package, flag, number, relative
path or ordinary word that follows no flag for a credential. All else becomes a
variable. Import shows what it commits; read that before you push.`,
		Example: "  passport import ../project/.mcp.json\n  passport import server.json", Args: cobra.ExactArgs(1),
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
			servers, err := target.ReadConfig(args[0], allowLiteral)
			if err != nil {
				return err
			}
			for i := range servers {
				servers[i].Source.AllowPrivate = allowPrivate && servers[i].Source.URL != ""
			}
			all, err := subjects.Import(ctx, r, servers, opts)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(all, func(r *subjects.RegisteredService) bool { return r.Skipped == "" }) {
				err = problem.Usagef("no server was imported")
			}
			return a.resultThen(err, map[string]any{"subjects": all}, func() { printRegistered(all...) })
		}),
	}
	serviceFlags(cmd, &opts)
	allowPrivateFlag(cmd, &allowPrivate)
	cmd.Flags().BoolVar(&allowLiteral, "allow-literal", false, "store each server's URL as it is written, with any query or password")
	return cmd
}
