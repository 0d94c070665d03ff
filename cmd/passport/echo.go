package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/gate"
	"github.com/passport/passport/internal/observe"
)

// commandAllowingEcho returns this program's own command line, with --allow-echo for one more variable.
func commandAllowingEcho(variable string) []string {
	command := append([]string{"passport"}, os.Args[1:]...)
	endOfFlags := slices.Index(command, "--")
	if endOfFlags < 0 {
		endOfFlags = len(command)
	}
	return slices.Insert(command, endOfFlags, "--allow-echo", variable)
}

// hintLockAgain tells the user of "passport lock" how to allow each value that a server repeated.
func hintLockAgain(servers []*gate.Server) {
	for _, server := range servers {
		if server.Echoed != "" {
			server.Hint = observe.EchoHint(commandAllowingEcho(server.Echoed)...)
		}
	}
}

// hintLockAfterCheck does the same for "passport check", whose flags the hinted command inherits.
func hintLockAfterCheck(check *cobra.Command, servers []*gate.Server) {
	lock := []string{"passport", "lock"}
	for _, name := range []string{"directory", "lockfile", "allow-exec", "allow-network", "allow-private", "timeout"} {
		flag := check.Flag(name)
		switch {
		case !flag.Changed:
		case flag.Value.String() == flag.NoOptDefVal:
			lock = append(lock, "--"+name)
		default:
			lock = append(lock, "--"+name+"="+flag.Value.String())
		}
	}
	for _, server := range servers {
		if server.Echoed != "" {
			command := slices.Concat(lock, []string{server.Name, "--allow-echo", server.Echoed})
			server.Hint = observe.EchoHint(command...)
		}
	}
}

// hintInspectAgain gives the verdict on a server that repeated a value the command that allows it.
// It leaves the verdict as it is if the command line may hold a secret, which must not be printed.
func hintInspectAgain(verdict error, source target.Source, variable string) error {
	if _, err := source.CheckPublic(); err != nil {
		return verdict
	}
	return problem.Unknownf("%w", verdict).Hintf("%s", observe.EchoHint(commandAllowingEcho(variable)...))
}
