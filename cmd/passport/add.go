package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

type addFlags struct {
	sourceFlags
	service subjects.ServiceOptions

	// These describe an engine.
	manifestFile string
	endpointEnv  string

	// These describe an agent.
	isAgent  bool
	profile  agent.Profile
	keyFiles []string
}

var (
	agentOnlyFlags = []string{"name", "owner", "domain", "public-key"}
	nonAgentFlags  = []string{
		"type", "token-env", "header", "env", "allow-private", "allow-literal", "allow-echo", "publish-authenticated",
		"bin", "allow-network", "no-login",
	}
)

func (a *app) addCommand() *cobra.Command {
	var f addFlags
	cmd := &cobra.Command{
		Use:   "add (SLUG --url URL | SLUG --package PACKAGE [-- ARGS...] | SLUG -- COMMAND... | SLUG --agent | --manifest FILE)",
		Short: "Register a service, an agent or an engine",
		Long: `Add registers a subject and commits its settings. It contacts nothing.

A service is an origin, an MCP endpoint or command, or one document, as for
inspect. Its URL or command is public, so write ${VARIABLE} in place of a secret.
A run sends no variable unless you give --publish-authenticated. A slug with
--allow-echo alone changes only that setting of a registered service.

A package is followed release by release, in a sandbox. A version or a range
after its name narrows the releases. It gets none of your variables: for a server
that wants a key to start, --env NAME gives it a placeholder.

An engine's manifest is checked against every rule and copied in; its URL is
never stored. Nor is any token, only the name of the variable that holds it.

An agent has an owner, domains and public keys. Its registration is a receipt,
which is signed now if the signing key is here, and otherwise by the next run.`,
		Example: `  passport add weather --url https://weather.example/mcp
  passport add shop --url https://shop.example
  passport add search --url 'https://search.example/mcp?key=${SEARCH_KEY}' --publish-authenticated
  passport add browser --package npm:@playwright/mcp -- --headless
  passport add files --env FILES_TOKEN --publish-authenticated -- node files-server.js ./docs
  passport add reviewer --agent --owner example.com --domain code-review --public-key reviewer.key.pub
  passport add --manifest manifest.json`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.add(cmd, args, &f) },
	}
	f.registerStored(cmd)
	serviceFlags(cmd, &f.service)

	flags := cmd.Flags()
	flags.StringVar(&f.manifestFile, "manifest", "", "an engine's manifest `file`")
	flags.StringVar(&f.endpointEnv, "endpoint-env", "",
		"the `variable` that holds an engine's URL (default: PASSPORT_ENDPOINT_SLUG)")

	flags.BoolVar(&f.isAgent, "agent", false, "register an agent, which can sign outcomes about other subjects")
	flags.StringVar(&f.profile.Name, "name", "", "an agent's display `name`")
	flags.StringVar(&f.profile.Owner, "owner", "",
		"the `id` of whoever runs an agent; give all of one owner's agents the same (default: not known)")
	flags.StringSliceVar(&f.profile.Domains, "domain", nil,
		"a `field` that an agent works in, such as code-review; may be repeated")
	flags.StringArrayVar(&f.keyFiles, "public-key", nil,
		"a `file` with an agent's public key, as JWK or PEM; may be repeated")
	return cmd
}

func serviceFlags(cmd *cobra.Command, opts *subjects.ServiceOptions) {
	flags := cmd.Flags()
	flags.BoolVar(&opts.PublishAuthenticated, "publish-authenticated", false,
		"send a server's credentials, which are all of its variables, and publish what it shows them")
	flags.BoolVar(&opts.Replace, "replace", false, "replace the settings or manifest of a subject that is registered")
}

// add tells from the flags which form of the command is meant.
func (a *app) add(cmd *cobra.Command, args []string, f *addFlags) error {
	if err := f.checkNames(a.env); err != nil {
		return err
	}
	if err := target.CheckTypedNames(a.env, f.endpointEnv); err != nil {
		return problem.Usagef("--endpoint-env: %w", err)
	}

	ctx := cmd.Context()
	w, err := a.openRegistry(ctx, workspace.Extend)
	if err != nil {
		return err
	}
	defer w.Close()

	args, command := splitAtDashes(cmd, args)
	source := f.source(command)
	hasSlug := len(args) == 1
	describesEngine := f.manifestFile != "" || f.endpointEnv != ""
	describesService := source.IsGiven() || source.Type != "" ||
		len(source.Headers) > 0 || len(source.Env) > 0 || len(source.AllowEcho) > 0 || source.Bin != "" || source.Network ||
		source.HasClient() || source.NoLogin

	switch {
	case f.isAgent && hasSlug && !describesEngine && !describesService && !hasAnyFlag(cmd, nonAgentFlags...):
		return a.addAgent(ctx, w, args[0], f)
	case f.isAgent || hasAnyFlag(cmd, agentOnlyFlags...):
		return problem.Usagef("an agent takes a slug with --agent, " +
			"and then only --name, --owner, --domain, --public-key and --replace")
	case f.manifestFile != "" && len(args) == 0 && !describesService:
		return a.addEngine(ctx, w, subjects.EngineOptions{
			ManifestFile: f.manifestFile,
			EndpointEnv:  f.endpointEnv,
			TokenEnv:     source.TokenEnv,
			AllowPrivate: source.AllowPrivate,
			Replace:      f.service.Replace,
		})
	case hasSlug && source.IsGiven() && !describesEngine:
		return a.addService(ctx, w, args[0], source, f.service)
	case hasSlug && hasOnlyFlag(cmd, "allow-echo"):
		return a.allowEcho(ctx, w, args[0], source.AllowEcho)
	}
	return problem.Usagef("add takes a slug with --url URL, --package PACKAGE or -- COMMAND, or --manifest FILE alone").
		Hintf(`see "passport add --help"`)
}

func (a *app) addService(
	ctx context.Context, w *workspace.Workspace, slug string, source target.Source, opts subjects.ServiceOptions,
) error {
	registered, err := subjects.AddService(ctx, w, slug, source, opts)
	if err != nil {
		return err
	}
	return a.result(registered, func() { printServices(registered) })
}

func (a *app) allowEcho(ctx context.Context, w *workspace.Workspace, slug string, variables []string) error {
	if err := subjects.AllowEcho(ctx, w, slug, variables); err != nil {
		return err
	}
	return a.result(map[string]any{"subject": slug, "allow_echo": variables}, func() {
		sayf("From its next run, %s may repeat the value of: %s", slug, strings.Join(variables, ", "))
	})
}

func (a *app) addEngine(ctx context.Context, w *workspace.Workspace, opts subjects.EngineOptions) error {
	engine, err := subjects.AddEngine(ctx, w, opts)
	if err != nil {
		return err
	}
	added := map[string]any{
		"subject":       engine.Slug,
		"manifest_hash": engine.Manifest.Hash(),
		"endpoint_env":  engine.EndpointVariable(),
		"token_env":     canon.Optional(engine.TokenVariable()),
	}
	return a.result(added, func() {
		sayf("Registered %s %s", engine.Slug, engine.Manifest.Engine.Version)
		if engine.TokenVariable() != "" {
			sayf("Its bearer token is read from $%s.", engine.TokenVariable())
		}
		sayf(`Next: "passport run %s --endpoint URL", or set $%s`, engine.Slug, engine.EndpointVariable())
	})
}

func (a *app) addAgent(ctx context.Context, w *workspace.Workspace, slug string, f *addFlags) error {
	profile := f.profile
	for _, file := range f.keyFiles {
		key, err := userfile.Parse(file, agent.MaxKeySize, agent.ParseKey)
		if err != nil {
			return problem.Usagef("--public-key: %w", err)
		}
		profile.Keys = append(profile.Keys, key)
	}
	registered, err := subjects.AddAgent(ctx, w, slug, profile, f.service.Replace)
	if err != nil {
		return err
	}
	return a.result(registered, func() { printAgent(registered) })
}
