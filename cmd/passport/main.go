// Passport publishes signed evidence about MCP servers and AI engines as a static site, and checks
// such evidence offline.
//
// This package only parses flags and prints. Each decision belongs to a stage under internal/.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/operator/workspace"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Once the signals are no longer caught, a second one ends the program at once.
	context.AfterFunc(ctx, stop)

	program := &app{env: os.LookupEnv}
	os.Exit(program.execute(ctx))
}

// An app is one run of the program.
type app struct {
	env env.Env

	// These are the global flags.
	dir     string
	keyFile string
	json    bool

	// accepted is set once the command line has been parsed and checked.
	accepted bool
	// printed is set once a result is on standard output.
	printed bool
}

// execute runs the command line, and returns the exit status.
func (a *app) execute(ctx context.Context) int {
	cmd, err := a.rootCommand().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !a.accepted:
		// Parsing may have stopped before it came to --json.
		a.json = slices.Contains(os.Args, "--json")
		oneLine := strings.Join(strings.Fields(err.Error()), " ")
		err = problem.Usagef("%s", oneLine).Hintf(`see "%s --help"`, cmd.CommandPath())
	case ctx.Err() != nil:
		err = problem.Unknownf("interrupted").Hintf("running the command again finishes what it began")
	}
	a.fail(err)
	return int(problem.KindOf(err))
}

func (a *app) workspaceOptions() workspace.Options {
	return workspace.Options{
		Env:     a.env,
		Now:     time.Now,
		KeyFile: a.keyFile,
		Notef:   notef,
		Warnf:   warnf,
	}
}

func (a *app) observeOptions(timeout time.Duration) observe.Options {
	return observe.Options{Env: a.env, Now: time.Now, Timeout: timeout, Packages: observe.NewPackages(a.env, time.Now)}
}

// openRegistry opens the registry that the current folder is in. The caller must close it.
func (a *app) openRegistry(ctx context.Context, access workspace.Access) (*workspace.Workspace, error) {
	return workspace.Open(ctx, ".", access, a.workspaceOptions())
}

// A registryFunc is the body of a command that works on an open registry.
type registryFunc func(ctx context.Context, w *workspace.Workspace, args []string) error

// inRegistry returns a command's RunE, which keeps the registry open while body runs.
func (a *app) inRegistry(access workspace.Access, body registryFunc) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		w, err := a.openRegistry(cmd.Context(), access)
		if err != nil {
			return err
		}
		defer w.Close()
		return body(cmd.Context(), w, args)
	}
}
