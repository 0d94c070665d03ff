package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/gate"
)

// gateFlags are the flags that lock and check share.
type gateFlags struct {
	lockfile  string
	allowExec bool
	timeout   time.Duration
	compare   compare.Options
	style     report.Style
}

func (f *gateFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.lockfile, "lockfile", gate.LockfileName, "the lockfile's `path`; commands run in its folder")
	allowExecFlag(cmd, &f.allowExec)
	timeoutFlag(cmd, &f.timeout)
	strictFlag(cmd, &f.compare)
	allFlag(cmd, &f.style.All)
}

func (a *app) gateOptions(f *gateFlags, names []string, allowPrivate, allowNetwork bool) gate.Options {
	observing := a.observeOptions(f.timeout)
	observing.AllowExec = f.allowExec
	observing.AllowPrivate = allowPrivate
	observing.AllowNetwork = allowNetwork
	return gate.Options{
		Observe: observing,
		Compare: f.compare,
		Names:   names,
		Progress: func(name string, done, total int) {
			notef("[%d/%d] %s", done, total, report.Plain(name))
		},
	}
}

func warnOfServers(servers []*gate.Server) {
	for _, server := range servers {
		if server.Unknown != "" {
			warnf("%s: %s", report.Plain(server.Name), report.Plain(server.Unknown))
		}
		printStderr(server.Name, server.Stderr)
		if server.Hint != "" {
			notef("hint: %s", server.Hint)
		}
	}
}

type lockFlags struct {
	gate    gateFlags
	server  sourceFlags
	configs []string
	exclude []string
}

func (a *app) lockCommand() *cobra.Command {
	var f lockFlags
	cmd := &cobra.Command{
		Use:   "lock [NAME...]",
		Short: "Write the interfaces of a project's MCP servers to a lockfile",
		Long: `Lock observes a project's servers and writes what they expose to a file that is
meant to be committed and reviewed. It also pins how each is launched. The
servers are those of every client's config in the project, such as .mcp.json,
and any that you name with --url or a command. No secret is written.

A command that runs a package with npx or uvx needs no --allow-exec. Its release
and digest are pinned, and it is observed in a sandbox, with placeholders for its
variables. If it lists nothing there, it gets what your flags grant: the network
under --allow-network, and then your own rights under --allow-exec.

Run it again to accept changes. A server that cannot be observed in full keeps
its old entry, and the command exits 3. Of one that asks for an OAuth sign-in, the
issuers and scopes are pinned, and with a login or client credentials the rest.`,
		Example: `  passport lock --allow-exec
  passport lock --config tools/mcp.json
  passport lock weather --url https://weather.example/mcp
  passport lock files -- node server.js`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.lock(cmd, args, &f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.configs, "config", nil, "a client's config `file` to read from now on, in place of the project's")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "a `server` to leave out from now on; \"lock NAME\" takes it in again")
	f.server.registerStored(cmd)
	f.gate.register(cmd)
	return cmd
}

func (a *app) lock(cmd *cobra.Command, args []string, f *lockFlags) error {
	if err := f.server.checkNames(a.env); err != nil {
		return err
	}
	lockfile, err := gate.Read(f.gate.lockfile, true)
	if err != nil {
		return err
	}
	policy, err := lockfile.ReadPolicy("", "")
	if err != nil {
		return err
	}
	names, command := splitAtDashes(cmd, args)
	source := f.server.source(command)
	allowNetwork := source.Network
	source.Network = false // The lockfile asks for the network only once the package is seen to need it.
	selection := gate.Selection{Names: names, Configs: f.configs, Exclude: f.exclude, Source: source}
	if err := lockfile.Select(selection, a.env); err != nil {
		return err
	}

	opts := a.gateOptions(&f.gate, names, source.AllowPrivate, allowNetwork)
	if len(source.Command) > 0 {
		// The only server to be observed is the one that the user has just typed.
		opts.Observe.AllowExec = true
	}
	opts.Observe.Login.Skip = source.NoLogin
	accepted, err := lockfile.Lock(cmd.Context(), policy, opts)
	if err != nil {
		return err
	}

	hintLockAgain(accepted.Servers)
	warnOfServers(accepted.Servers)
	printWarnings(accepted.Warnings)
	return a.resultWithVerdict(accepted.Err(), accepted, func() {
		fmt.Print(accepted.Report(lockfile, f.gate.style))
		if accepted.Err() == nil {
			sayf(`Wrote %s. Commit it, and run "passport check" in CI.`, f.gate.lockfile)
		}
	})
}
