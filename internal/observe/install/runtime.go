package install

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/sandbox"
)

// A Runtime is the user's Node.js or Python.
type Runtime struct {
	surface.Runtime

	// executable has no link in its path.
	executable string
	// libraries is the folder that it needs beside its own, or "".
	libraries string
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// Runtime returns what would run the packages of an ecosystem.
func (in *Installer) Runtime(ctx context.Context, ecosystem release.Ecosystem) (*Runtime, error) {
	return in.runtimes.get(ecosystem, func() (*Runtime, error) { return in.managers[ecosystem].runtime(ctx) })
}

// Where a sandbox shows an installation, and a runtime that is not the system's.
const (
	appDir     = "/app"
	runtimeDir = "/runtime"
)

// Command returns how to run one of the release's programs. For "", that is the one that npx or uvx would
// choose. If confined is set, the result is for a sandbox, and otherwise it has the machine's own paths.
func (i *Installed) Command(bin string, confined bool) (sandbox.Spec, error) {
	script, err := i.program(bin)
	if err != nil {
		return sandbox.Spec{}, err
	}
	isScript, err := i.isForRuntime(script)
	if err != nil {
		return sandbox.Spec{}, &UnfitError{Reason: "the program that it declares is not among its files"}
	}

	spec := sandbox.Spec{Env: []string{"LANG=C.UTF-8", "TZ=UTC"}}
	dir := i.Dir
	executable := i.Runtime.executable
	if confined {
		dir = appDir
		spec.Mounts = []sandbox.Mount{{From: i.Dir, To: appDir}}
		executable = i.Runtime.mountIn(&spec)
	}
	searched := []string{filepath.Dir(executable), "/usr/bin", "/bin"}
	spec.Env = append(spec.Env, "PATH="+strings.Join(searched, string(filepath.ListSeparator)))

	spec.Args = []string{filepath.Join(dir, script)}
	if isScript {
		spec.Args = append([]string{executable}, i.manager.interpret(dir, spec.Args[0])...)
	}
	return spec, nil
}

// mountIn shows the runtime in a sandbox, and returns its path there.
func (r *Runtime) mountIn(spec *sandbox.Spec) string {
	if sandbox.Shows(r.executable) {
		return r.executable
	}
	inside := path.Join(runtimeDir, "bin", filepath.Base(r.executable))
	spec.Mounts = append(spec.Mounts, sandbox.Mount{From: r.executable, To: inside})
	if r.libraries != "" {
		spec.Mounts = append(spec.Mounts, sandbox.Mount{From: r.libraries, To: runtimeDir + "/lib"})
		spec.Env = append(spec.Env, "LD_LIBRARY_PATH="+runtimeDir+"/lib")
	}
	return inside
}

// program returns the path of a program within the installation.
func (i *Installed) program(bin string) (string, error) {
	name := i.Lock.Name()
	programs, err := i.manager.programs(i.Dir, name)
	if err != nil {
		return "", &UnfitError{Reason: "its description of itself cannot be read", Detail: err.Error()}
	}
	maps.DeleteFunc(programs, func(bin, file string) bool { return !release.IsBin(bin) || !filepath.IsLocal(file) })
	if len(programs) == 0 {
		return "", &UnfitError{Reason: "it declares no program"}
	}

	choices := "its programs are " + strings.Join(slices.Sorted(maps.Keys(programs)), ", ") + "; choose one with --bin"
	if bin != "" && programs[bin] == "" {
		return "", &UnfitError{Reason: "it has no program of the name that was asked for", Detail: choices}
	}
	for _, wanted := range []string{bin, path.Base(name.Package)} {
		if programs[wanted] != "" {
			return programs[wanted], nil
		}
	}
	files := slices.Compact(slices.Sorted(maps.Values(programs)))
	if len(files) > 1 {
		return "", &UnfitError{Reason: "it has several programs, and none has its own name", Detail: choices}
	}
	return files[0], nil
}

// isForRuntime reports whether a program is a script for Node.js or Python. The others are machine code,
// or scripts that name some other interpreter.
func (i *Installed) isForRuntime(script string) (bool, error) {
	file, err := os.OpenInRoot(i.Dir, script)
	if err != nil {
		return false, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil {
		return false, fmt.Errorf("reading %s: %w", script, err)
	}

	firstLine, _, _ := strings.Cut(string(start), "\n")
	// Where the path of Python is long or has a space, uv begins its scripts with a line for the shell.
	isWrapped := strings.Contains(string(start), "\n'''exec' ")
	if strings.HasPrefix(firstLine, "#!") {
		return isWrapped || strings.Contains(firstLine, i.Runtime.Name), nil
	}
	return !strings.ContainsRune(string(start), 0), nil
}
