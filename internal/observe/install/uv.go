package install

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

type uv struct {
	*tools
	indexes memo[struct{}, []*indexClient]
}

// command runs uv in a folder of its own, with the user's settings and no project's.
func (u *uv) command(ctx context.Context, dir string, args ...string) ([]byte, error) {
	// uv takes the nearest such file for the project's, and looks no further up.
	if err := os.WriteFile(filepath.Join(dir, "uv.toml"), nil, 0o644); err != nil {
		return nil, err
	}
	args = append(args, "--cache-dir="+u.cache.path(downloadsDir, "uv"), "--no-python-downloads", "--no-progress", "--color=never")
	return u.run(ctx, dir, "uv", args...)
}

const describePython = `import os, sys
print("%d.%d.%d" % sys.version_info[:3], os.path.realpath(sys.executable), os.path.realpath(sys.base_prefix), sep="\n")`

func (u *uv) runtime(ctx context.Context) (*Runtime, error) {
	dir, err := u.cache.workFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	found, err := u.command(ctx, dir, "python", "find", "--system", "--no-project")
	if err != nil {
		return nil, err
	}
	output, err := u.runProgram(ctx, dir, "python", strings.TrimSpace(string(found)), "-I", "-S", "-c", describePython)
	if err != nil {
		return nil, err
	}
	facts := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(output), "\r", "")), "\n")
	if len(facts) != 3 {
		return nil, fmt.Errorf("python describes itself as %s", text.Quote(string(output)))
	}
	return &Runtime{
		Runtime:    surface.Runtime{Name: "python", Version: facts[0], Platform: platform},
		executable: facts[1],
		libraries:  filepath.Join(facts[2], "lib"),
	}, nil
}

// A pylock is a lock in the form of PEP 751.
type pylock struct {
	Packages []struct {
		Name    string
		Version string
		Wheels  []struct {
			Hashes map[string]string
		}
	}
}

// wheelsOnly keeps uv from building a source distribution, which would run its code.
const wheelsOnly = "--only-binary=:all:"

func (u *uv) resolve(ctx context.Context, dir string, name release.Name, runtime *Runtime, cutoff time.Time) ([]release.Locked, error) {
	if err := os.WriteFile(filepath.Join(dir, "wanted.in"), []byte(name.Package+"=="+name.Version+"\n"), 0o644); err != nil {
		return nil, err
	}
	args := []string{"pip", "compile", "wanted.in", "--format=pylock.toml", "--python=" + runtime.executable, wheelsOnly, "--refresh", "--no-header"}
	if !cutoff.IsZero() {
		args = append(args, "--exclude-newer="+cutoff.Format(time.RFC3339))
	}
	output, err := u.command(ctx, dir, args...)
	if failure, ok := errors.AsType[*toolError](err); ok {
		switch {
		case failure.mentions("URL dependenc"):
			return nil, &UnfitError{Reason: reasonOutside, Detail: failure.detail()}
		case failure.mentions("No solution found") && !failure.mentions("401 Unauthorized", "403 Forbidden"):
			return nil, &UnfitError{Reason: reasonUnresolved, Detail: failure.detail()}
		}
	}
	if err != nil {
		return nil, err
	}

	var resolved pylock
	if err := toml.Unmarshal(output, &resolved); err != nil {
		return nil, fmt.Errorf("reading uv's lock: %w", err)
	}
	var packages []release.Locked
	for _, p := range resolved.Packages {
		locked := release.Locked{Name: p.Name, Version: p.Version}
		for _, wheel := range p.Wheels {
			locked.Digests = append(locked.Digests, digestOfHex("sha256", wheel.Hashes["sha256"]))
		}
		slices.Sort(locked.Digests)
		// A receipt has one digest for its release, so only that wheel may be installed.
		if p.Name == name.Package {
			locked.Version = name.Version
			locked.Digests = locked.Digests[:min(len(locked.Digests), 1)]
		}
		packages = append(packages, locked)
	}
	return packages, nil
}

// siteDir is the folder of an installation that Python imports from.
const siteDir = "site"

func (u *uv) install(ctx context.Context, dir string, lock *release.Lock, runtime *Runtime) error {
	var requirements strings.Builder
	for _, locked := range lock.Packages {
		requirements.WriteString(locked.Name + "==" + locked.Version)
		for _, digest := range locked.Digests {
			algorithm, encoded, _ := strings.Cut(digest, "-")
			sum, _ := base64.StdEncoding.DecodeString(encoded) // A digest that is garbled matches no file.
			fmt.Fprintf(&requirements, " --hash=%s:%x", algorithm, sum)
		}
		requirements.WriteString("\n")
	}
	if err := os.WriteFile(filepath.Join(dir, "locked.txt"), []byte(requirements.String()), 0o644); err != nil {
		return err
	}
	_, err := u.command(ctx, dir, "pip", "install", "--requirements=locked.txt", "--target="+siteDir, "--python="+runtime.executable,
		wheelsOnly, "--require-hashes", "--no-deps", "--link-mode=copy", "--no-compile-bytecode", "--refresh")
	return err
}

// programs reads the list of files that the installer keeps for each package.
func (u *uv) programs(dir string, name release.Name) (map[string]string, error) {
	entries, err := os.ReadDir(filepath.Join(dir, siteDir))
	if err != nil {
		return nil, err
	}
	programs := map[string]string{}
	for _, entry := range entries {
		distribution, _, _ := strings.Cut(entry.Name(), "-")
		owner, _ := release.New(release.PyPI, distribution, "") // What is no name is not this package's.
		if owner.Package != name.Package || !strings.HasSuffix(entry.Name(), ".dist-info") {
			continue
		}
		record, err := readFile(filepath.Join(dir, siteDir, entry.Name(), "RECORD"))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(record)) {
			file, _, _ := strings.Cut(line, ",")
			if bin, ok := strings.CutPrefix(file, "bin/"); ok {
				programs[bin] = siteDir + "/" + file
			}
		}
	}
	return programs, nil
}

// runScript runs a script with only the installation's packages, and none of the machine's.
const runScript = `import runpy, site, sys
site.setquit()
site.addsitedir(sys.argv[1])
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")`

func (u *uv) interpret(dir, script string) []string {
	return []string{"-I", "-S", "-B", "-c", runScript, filepath.Join(dir, siteDir), script}
}
