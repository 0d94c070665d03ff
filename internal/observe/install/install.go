// Package install lists, resolves and installs packages with the user's own npm or uv, and the index that
// it is configured for. Those steps have the network, and run no code of any package: no install script,
// and no build of a source distribution.
//
// [Installer.List] gives a package's releases. [Installer.ResolvePublished] and [Installer.ResolveToday]
// give the lock of one. [Installer.Install] turns a lock, whether new or recorded, into a folder in the
// cache, and [Installed.Command] says how to run its program.
//
// Only the user's and the machine's settings count. A project's .npmrc or uv.toml is not read, since the
// working folder may be a stranger's clone.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/model/release"
)

// An Installer serves one command. It asks npm, uv and their indexes each thing only once, and may be
// used from several goroutines.
type Installer struct {
	now      func() time.Time
	cache    *cache
	managers map[release.Ecosystem]manager
	listings memo[release.Name, *Listing]
	stamps   memo[release.Name, string]
	runtimes memo[release.Ecosystem, *Runtime]
}

// A manager is npm or uv. Where a method takes a folder, that is empty and its own.
type manager interface {
	// list need not give the times of publication if brief is set.
	list(ctx context.Context, name release.Name, brief bool) (*Listing, error)
	runtime(ctx context.Context) (*Runtime, error)
	// resolve takes only what was published before the cutoff, unless that is zero.
	resolve(ctx context.Context, dir string, name release.Name, runtime *Runtime, cutoff time.Time) ([]release.Locked, error)
	install(ctx context.Context, dir string, lock *release.Lock, runtime *Runtime) error
	// programs returns the programs of an installed release, each with its slash-separated path in dir.
	programs(dir string, name release.Name) (map[string]string, error)
	// interpret returns how the runtime runs a script, given the paths of the installation and the script.
	interpret(dir, script string) []string
}

// New returns an installer. It starts and contacts nothing.
func New(environment env.Env, now func() time.Time) (*Installer, error) {
	c, err := openCache(environment)
	if err != nil {
		return nil, err
	}
	t := &tools{env: environment, cache: c}
	managers := map[release.Ecosystem]manager{release.NPM: &npm{tools: t}, release.PyPI: &uv{tools: t}}
	return &Installer{now: now, cache: c, managers: managers}, nil
}

// An UnfitError says that a release cannot be installed or run in the way that this package allows. Unlike
// a failure of the network, it would happen again.
type UnfitError struct {
	// Reason is in our own words, so it may be published.
	Reason string
	// Detail is what npm or uv said. It may name the index or a local path.
	Detail string
}

func (e *UnfitError) Error() string {
	return e.Reason
}

const (
	reasonUnresolved = "its dependencies cannot be resolved from the index"
	reasonOutside    = "it depends on something that is not a package of the index"
)

// Installed is a release in the cache. It is not evicted until it is closed.
type Installed struct {
	Lock    *release.Lock
	Runtime *Runtime
	Dir     string

	manager manager
	unlock  func()
}

// Close lets the cache evict the installation.
func (i *Installed) Close() {
	i.unlock()
}

// Install installs exactly what a lock names, and checks each file against its digest. If the cache has
// that already, it starts no installer. The caller closes the result.
func (in *Installer) Install(ctx context.Context, lock *release.Lock) (*Installed, error) {
	if err := lock.Check(); err != nil {
		return nil, fmt.Errorf("the lock: %w", err)
	}
	ecosystem := lock.Name().Ecosystem
	runtime, err := in.Runtime(ctx, ecosystem)
	if err != nil {
		return nil, err
	}

	m := in.managers[ecosystem]
	fill := func(dir string) error { return m.install(ctx, dir, lock, runtime) }
	dir, unlock, err := in.cache.installation(ctx, keyOf(lock.Hash(), runtime.String()), fill)
	if err != nil {
		return nil, err
	}
	return &Installed{Lock: lock, Runtime: runtime, Dir: dir, manager: m, unlock: unlock}, nil
}

// CacheDir returns the folder of the cache.
func (in *Installer) CacheDir() string {
	return in.cache.dir
}

// Scratch makes an empty folder in the cache, and returns it with the function that removes it.
func (in *Installer) Scratch() (dir string, remove func(), err error) {
	dir, err = in.cache.workFolder()
	return dir, func() { os.RemoveAll(dir) }, err
}

// Remember keeps a small fact in the cache, under a key of several words. It may be lost at any time.
func (in *Installer) Remember(value string, key ...string) {
	in.cache.writeNote(keyOf(key...), value)
}

// Recall returns what [Installer.Remember] kept, or "".
func (in *Installer) Recall(key ...string) string {
	var value string
	in.cache.readNote(keyOf(key...), &value)
	return value
}

// IsUnresolved reports whether a release's dependencies were not all to be had from the index.
func IsUnresolved(err error) bool {
	return isUnfit(err, reasonUnresolved)
}

func isUnfit(err error, reason string) bool {
	unfit, ok := errors.AsType[*UnfitError](err)
	return ok && unfit.Reason == reason
}
