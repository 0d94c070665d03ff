package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/gate"
)

func (a *app) lockCommand() *cobra.Command {
	var opts gate.Options
	var src sourceFlags
	var lockfile, config string
	var exclude []string
	cmd := &cobra.Command{
		Use:   "lock [NAME...]",
		Short: "Write the interfaces of a project's MCP servers to a lockfile",
		Long: `Lock observes a project's servers and writes what they expose to a file that is
meant to be committed and reviewed. The servers are those of a client's config,
by default .mcp.json, .vscode/mcp.json, .cursor/mcp.json or mcp.json, and any
that you name with --url or a command. No secret is written.

Run it again to accept changes. A server that cannot be observed in full keeps
its old entry, and the command exits 3.`,
		Example: `  passport lock --allow-exec
  passport lock --config tools/mcp.json
  passport lock weather --url https://weather.example/mcp
  passport lock files -- node server.js`,
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := gate.Read(lockfile, true)
			if err != nil {
				return err
			}
			opts.Names, opts.Observe.AllowPrivate = src.take(cmd, args), src.AllowPrivate
			opts.Observe.AllowExec = opts.Observe.AllowExec || src.IsGiven()
			selection := gate.Selection{Names: opts.Names, Config: config, Exclude: exclude, Source: src.Source}
			if err := l.Select(selection); err != nil {
				return err
			}
			servers, verdict, err := l.Lock(cmd.Context(), opts)
			if err != nil {
				return err
			}
			hintLockAgain(servers)
			warnUnknown(servers)
			return a.resultThen(verdict, map[string]any{"lockfile": lockfile, "servers": servers}, func() {
				for _, s := range servers {
					fmt.Printf("server %s: %s\n", report.Plain(s.Name), s.Summary())
					if s.Comparison != nil {
						fmt.Print(report.Terminal(s.Comparison.Changes, s.Comparison.Notes))
					}
				}
				if verdict == nil {
					sayf(`Wrote %s. Commit it, and run "passport check" in CI.`, lockfile)
				}
			})
		},
	}
	cmd.Flags().StringVar(&config, "config", "", "the client's config `file` that lists the servers")
	cmd.Flags().StringArrayVar(&exclude, "exclude", nil, "a `server` to leave out from now on; \"lock NAME\" takes it in again")
	src.registerStored(cmd)
	gateFlags(cmd, &lockfile, &opts)
	return cmd
}
