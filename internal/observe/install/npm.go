package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

type npm struct {
	*tools
	configs memo[struct{}, *npmConfig]
}

// command runs npm in a folder of its own. The flags outrank any setting of the user's that would run a
// script or change the tree. An npm that is too old for the --allow flags still cannot find git.
func (n *npm) command(ctx context.Context, dir string, args ...string) ([]byte, error) {
	args = append(args,
		"--prefix="+dir, "--cache="+n.cache.path(downloadsDir, "npm"), "--global=false",
		"--ignore-scripts", "--git="+filepath.Join(dir, "no-git"),
		"--allow-git=none", "--allow-remote=none", "--allow-file=none", "--allow-directory=none",
		"--install-strategy=hoisted", "--include=optional", "--include=peer", "--legacy-peer-deps=false", "--engine-strict=false",
		"--package-lock", "--lockfile-version=3", "--omit-lockfile-registry-resolved", "--bin-links=false", "--dry-run=false",
		"--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error", "--logs-max=0", "--fetch-retry-mintimeout=500")
	return n.run(ctx, dir, "npm", args...)
}

func (n *npm) runtime(ctx context.Context) (*Runtime, error) {
	output, err := n.run(ctx, n.cache.dir, "node", "-p", `process.versions.node + "\n" + process.execPath`)
	if err != nil {
		return nil, err
	}
	version, executable, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if !release.NPM.IsVersion(version) {
		return nil, fmt.Errorf("node gives its version as %s", text.Quote(version))
	}
	runtime := &Runtime{Runtime: surface.Runtime{Name: "node", Version: version, Platform: platform}, executable: executable}

	// Most builds of Node.js are one file. Those that are not have libnode beside them.
	libraries := filepath.Join(filepath.Dir(filepath.Dir(executable)), "lib")
	if shared, _ := filepath.Glob(filepath.Join(libraries, "libnode.so*")); len(shared) > 0 {
		runtime.libraries = libraries
	}
	return runtime, nil
}

func (n *npm) resolve(ctx context.Context, dir string, name release.Name, _ *Runtime, cutoff time.Time) ([]release.Locked, error) {
	manifest := npmEntry{Dependencies: map[string]string{name.Package: name.Version}}
	if err := writeJSON(filepath.Join(dir, "package.json"), manifest); err != nil {
		return nil, err
	}
	args := []string{"install", "--package-lock-only", "--prefer-online"}
	if !cutoff.IsZero() {
		args = append(args, "--before="+cutoff.Format(time.RFC3339))
	}

	_, err := n.command(ctx, dir, args...)
	if failure, ok := errors.AsType[*toolError](err); ok {
		switch {
		case failure.mentions("code EALLOW", "code EUNSUPPORTEDPROTOCOL", "no-git"):
			return nil, &UnfitError{Reason: reasonOutside, Detail: failure.detail()}
		case failure.mentions("code ETARGET", "code ENOVERSIONS", "code ERESOLVE", "code E404"):
			return nil, &UnfitError{Reason: reasonUnresolved, Detail: failure.detail()}
		case failure.mentions("code EBADPLATFORM"):
			return nil, &UnfitError{Reason: "it is not made for this platform", Detail: failure.detail()}
		}
	}
	if err != nil {
		return nil, err
	}

	var resolved npmLockfile
	if err := readJSON(filepath.Join(dir, "package-lock.json"), &resolved); err != nil {
		return nil, err
	}
	return resolved.locked()
}

func (n *npm) install(ctx context.Context, dir string, lock *release.Lock, _ *Runtime) error {
	lockfile := npmLockfileOf(lock)
	if err := writeJSON(filepath.Join(dir, "package.json"), lockfile.Packages[""]); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(dir, "package-lock.json"), lockfile); err != nil {
		return err
	}
	if _, err := n.command(ctx, dir, "ci"); err != nil {
		return err
	}

	// npm passes over an optional package that it fails to fetch.
	for _, locked := range lock.Packages {
		_, err := os.Stat(filepath.Join(dir, locked.Place(), "package.json"))
		if err != nil && isForThisMachine(locked) {
			return fmt.Errorf("npm did not install %s@%s", locked.Name, locked.Version)
		}
	}

	// npm would do this as it links the programs, which we do not let it.
	programs, _ := n.programs(dir, lock.Name()) // The fault is reported when a program is chosen.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range programs {
		_ = root.Chmod(file, 0o755) // A missing file is reported when it is chosen.
	}
	return nil
}

func (n *npm) programs(dir string, name release.Name) (map[string]string, error) {
	folder := release.ModulesDir + name.Package
	var manifest struct {
		Bin any `json:"bin"`
	}
	if err := readJSON(filepath.Join(dir, folder, "package.json"), &manifest); err != nil {
		return nil, err
	}

	declared, isTable := manifest.Bin.(map[string]any)
	if !isTable {
		declared = map[string]any{name.Package: manifest.Bin}
	}
	programs := map[string]string{}
	for bin, value := range declared {
		if file, ok := value.(string); ok {
			programs[path.Base(bin)] = path.Join(folder, path.Clean("/"+file))
		}
	}
	return programs, nil
}

func (n *npm) interpret(_, script string) []string {
	return []string{script}
}

// maxManifestSize bounds a file in which npm, uv or a package describes packages.
const maxManifestSize = 32 << 20

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return text.Read(file, maxManifestSize)
}

func readJSON(name string, value any) error {
	data, err := readFile(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}
