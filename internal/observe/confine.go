package observe

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/observe/sandbox"
)

// FromLock installs exactly what a lock names, and observes it. The observation has no Package.
func (p *Package) FromLock(ctx context.Context, lock *release.Lock) (*surface.Observation, error) {
	installed, err := p.installer.Install(ctx, lock)
	if err != nil {
		return nil, err
	}
	defer installed.Close()

	spec, err := installed.Command(p.source.Bin, p.sandbox != nil)
	if err != nil {
		return nil, err
	}
	spec.Args = append(spec.Args, p.source.Args...)
	spec.Env = append(spec.Env, p.source.Environment...)
	spec.Folders = namedFolders(p.source.Args)
	spec.Network = p.source.Network
	spec.Limits = sandbox.DefaultLimits

	run := p.runConfined
	if p.sandbox == nil {
		run = p.runUnconfined
	}
	started := time.Now()
	observation, err := run(ctx, spec)
	if err != nil || observation.Status != surface.Unreachable {
		return observation, err
	}

	// A program on this machine is always within reach, so it has failed or has never answered.
	if time.Since(started) >= p.job.endpoint.Timeout {
		return p.notStarted(reasonNoAnswer, observation.Stderr), nil
	}
	return p.notStarted(observation.Reason, observation.Stderr), nil
}

const reasonNoAnswer = "it did not answer in time"

// namedFolders returns the folders that a package finds, empty, in the one where it starts. Many servers
// take a folder as an argument, and end at once if it is missing.
func namedFolders(args []string) []string {
	folders := []string{target.Placeholder}
	for _, arg := range args {
		if strings.HasPrefix(arg, "./") && filepath.IsLocal(arg) && path.Ext(arg) == "" {
			folders = append(folders, path.Clean(arg))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// runConfined observes a program in the sandbox, and ends it if it passes a limit.
func (p *Package) runConfined(ctx context.Context, spec sandbox.Spec) (*surface.Observation, error) {
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watch := func(pid int) {
		if excess := sandbox.Watch(watched, pid, spec.Limits); excess != nil {
			stop(excess)
		}
	}

	job := p.job
	for _, mount := range spec.Mounts {
		job.hidden.AddText("PATH", mount.From)
	}
	job.program = mcp.Program{Args: p.sandbox.Command(spec), Dir: "/", Timeout: job.endpoint.Timeout}
	job.program.Started = func(pid int) { go watch(pid) }
	observation, err := job.Run(watched)
	if ctx.Err() == nil && watched.Err() != nil {
		return p.notStarted(context.Cause(watched).Error(), ""), nil
	}
	return observation, err
}

// runUnconfined observes a program that has the user's rights. It still gets an empty home and folder,
// and none of the user's variables, so that it lists what it would in a sandbox.
func (p *Package) runUnconfined(ctx context.Context, spec sandbox.Spec) (*surface.Observation, error) {
	dir, remove, err := p.installer.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	for _, folder := range spec.Folders {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			return nil, err
		}
	}

	job := p.job
	variables := append([]string{"HOME=" + dir, "USERPROFILE=" + dir, "TMPDIR=" + dir}, spec.Env...)
	job.program = mcp.Program{Args: spec.Args, Env: variables, Dir: dir, Timeout: job.endpoint.Timeout}
	return job.Run(ctx)
}
