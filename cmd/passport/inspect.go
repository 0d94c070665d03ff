package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/observe"
)

type inspectFlags struct {
	sourceFlags
	packages packageFlags
	timeout  time.Duration
	output   string
}

func (a *app) inspectCommand() *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect (URL | FILE | PACKAGE [-- ARGS...] | -- COMMAND...)",
		Short: "List what a service exposes",
		Long: `Inspect reads an origin's root page, ARD catalog and A2A card, and follows what they
declare on that origin: server cards, MCP endpoints and OpenAPI documents. It also
takes one of those by its URL, a local document, or the command of an MCP server.

A URL that ends in /mcp or /sse is an MCP endpoint; for any other, use --type mcp.
No tool is called, and nothing is paid. A command gets only a few harmless variables and
those of --env.

A package, as npm:NAME[@VERSION] or pypi:NAME[@VERSION], is installed with your
own npm or uv, and run in a sandbox that has no network and none of your files.

It exits 0 if all that is there was read, 1 if the named document is invalid, and
otherwise 3. With -o, any of them is saved.`,
		Example: `  passport inspect https://weather.example
  passport inspect https://weather.example/mcp -o before.json
  passport inspect https://weather.example/rpc --type mcp --token-env WEATHER_TOKEN
  passport inspect openapi.yaml
  passport inspect npm:@playwright/mcp@0.0.82 -- --headless
  passport inspect -- node server.js`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.inspect(cmd, args, &f) },
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "save the observation to this `file`, for diff")
	f.register(cmd)
	f.packages.register(cmd)
	allowLiteralFlag(cmd, &f.plain.AllowLiteral)
	timeoutFlag(cmd, &f.timeout)
	return cmd
}

func (a *app) inspect(cmd *cobra.Command, args []string, f *inspectFlags) error {
	args, command := splitAtDashes(cmd, args)
	hasOneAddress := len(args) == 1 && (len(command) == 0 || release.IsName(args[0]))
	hasOnlyCommand := len(args) == 0 && len(command) > 0
	if !hasOneAddress && !hasOnlyCommand {
		return problem.Usagef("inspect takes a URL, a file, a package, or the command of an MCP server after --").
			Hintf(`see "passport inspect --help"`)
	}
	source := f.sourceAt(optionalArg(args, ""), command)

	observation, err := observe.Inspect(cmd.Context(), source, f.packages.apply(a.observeOptions(f.timeout)))
	if err != nil {
		return err
	}
	printStderr("server", observation.Stderr)
	if f.output != "" {
		if err := userfile.WriteJSON(f.output, observation); err != nil {
			return err
		}
	}

	verdict := observe.Verdict(observation, source.URL)
	if observation.Echoed != "" {
		verdict = hintInspectAgain(verdict, source, observation.Echoed)
	}
	return a.resultWithVerdict(verdict, observation, func() { printObservation(observation, source.URL) })
}
