// Package gate pins the interfaces of a project's MCP servers in a lockfile, and
// judges later observations against it. It needs no registry and no key.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// The usual names of the two files.
const (
	LockfileName = "passport.lock.json"
	PolicyName   = "passport.policy.toml"
)

// MaxLockfileSize bounds a lockfile.
const MaxLockfileSize = 256 << 20

// usualConfigs are where clients keep a project's servers.
var usualConfigs = []string{".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", "mcp.json"}

// A Lockfile is the reviewed state of each server. It holds no time, so locking
// again changes it only if a server changed.
type Lockfile struct {
	Version int `json:"lockfile_version"`
	// Config is the client's file that lists the servers, relative to the lockfile.
	// It is read again each time, so that a check sees a new command or version.
	Config string `json:"config,omitempty"`
	// Excluded are servers of the config that are neither locked nor checked.
	Excluded []string `json:"excluded,omitempty"`
	// AllowEcho is [target.Source.AllowEcho] for the servers of the config.
	AllowEcho []string           `json:"allow_echo,omitempty"`
	Servers   map[string]*Locked `json:"servers"`

	file string
}

// Locked is one server.
type Locked struct {
	// Source is set for a server that is not in the config.
	Source      *target.Source       `json:"source,omitzero"`
	Observation *surface.Observation `json:"observation"`
}

// Read reads a lockfile. With orNew, one that does not exist yet is empty.
func Read(file string, orNew bool) (*Lockfile, error) {
	l := &Lockfile{Version: 1, Servers: map[string]*Locked{}, file: file}
	data, err := text.ReadFile(file, MaxLockfileSize)
	if errors.Is(err, fs.ErrNotExist) && orNew {
		return l, nil
	} else if err != nil {
		return nil, problem.Usagef("%w", err).Hintf(`"passport lock" writes a lockfile`)
	}
	if err := l.parse(data); err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(file), err).Hintf(`restore it from git, or remove it and run "passport lock"`)
	}
	return l, nil
}

func (l *Lockfile) parse(data []byte) (err error) {
	if l.Version = 0; canon.Extract(data, l) == nil && l.Version != 1 {
		return errors.New("$.lockfile_version: this release reads version 1")
	}
	if err := canon.Unmarshal(data, l); err != nil {
		return err
	}
	if l.Servers == nil {
		l.Servers = map[string]*Locked{}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Servers)) {
		locked, at := l.Servers[name], canon.Path("servers", name)
		if locked == nil || locked.Observation == nil {
			return fmt.Errorf("%s: there is no observation", at)
		}
		if locked.Observation, err = known.Protocols.Rederive(locked.Observation); err != nil {
			return fmt.Errorf("%s.observation: %w", at, err)
		}
		if locked.Source == nil {
			continue
		}
		if key, err := locked.Source.Check(); err != nil {
			return fmt.Errorf("%s.source.%s: %w", at, key, err)
		}
		// Release 0.1.0 sent these settings, and recorded them as no credentials.
		if o := locked.Observation; !o.Observer.Authenticated && locked.Source.HasHiddenSettings() {
			o.Observer.Authenticated = true
			o.Fingerprints.Passport = o.Fingerprint()
		}
	}
	return nil
}

// Write replaces the lockfile.
func (l *Lockfile) Write() error {
	data, err := canon.Format(l)
	if err != nil {
		return err
	}
	if len(data) > MaxLockfileSize {
		return problem.Usagef("the lockfile would be larger than %d MiB", MaxLockfileSize>>20).Hintf("use several, with --lockfile")
	}
	// Invisible characters are spelt out, since this file is there to be reviewed.
	return disk.WriteFile(l.file, []byte(text.VisibleJSON(string(data))))
}

func (l *Lockfile) dir() string { return filepath.Dir(l.file) }

func (l *Lockfile) usualConfig() string {
	for _, name := range usualConfigs {
		if _, err := os.Stat(filepath.Join(l.dir(), name)); err == nil {
			return name
		}
	}
	return ""
}

// UseConfig names the client's file. With "", a lockfile that has none takes the usual one.
// From then on, its servers may also repeat the values of the variables in allowEcho.
func (l *Lockfile) UseConfig(file string, allowEcho []string) error {
	for _, name := range allowEcho {
		if err := target.CheckEnv(name); err != nil {
			return problem.Usagef("--allow-echo: %w", err)
		}
	}
	l.AllowEcho = slices.Compact(slices.Sorted(slices.Values(append(l.AllowEcho, allowEcho...))))
	if file == "" {
		l.Config = cmp.Or(l.Config, l.usualConfig())
		return nil
	}
	from, err1 := filepath.Abs(l.dir())
	to, err2 := filepath.Abs(file)
	relative, err3 := filepath.Rel(from, to)
	l.Config = filepath.ToSlash(relative)
	return errors.Join(err1, err2, err3)
}

// servers returns the project's servers as they are now, by name.
func (l *Lockfile) servers() (map[string]target.Server, error) {
	all := map[string]target.Server{}
	if l.Config != "" {
		listed, err := target.ReadConfig(filepath.Join(l.dir(), filepath.FromSlash(l.Config)), false)
		if err != nil {
			return nil, err
		}
		for _, s := range listed {
			if s.Skipped != target.Disabled && !slices.Contains(l.Excluded, s.Name) {
				s.Source.AllowEcho = l.AllowEcho
				all[s.Name] = s
			}
		}
	}
	for name, locked := range l.Servers {
		if locked.Source != nil {
			all[name] = target.Server{Name: name, Source: *locked.Source}
		}
	}
	return all, nil
}

// Choose leaves some servers out from now on, and takes others in again.
func (l *Lockfile) Choose(exclude, include []string) error {
	l.Excluded = slices.DeleteFunc(l.Excluded, func(name string) bool { return slices.Contains(include, name) })
	if len(exclude) == 0 {
		return nil
	}
	listed, err := l.servers()
	if err != nil {
		return err
	}
	for _, name := range exclude {
		if _, known := listed[name]; !known && !slices.Contains(l.Excluded, name) {
			return problem.Usagef("--exclude: there is no server %s", text.Quote(name))
		}
		delete(l.Servers, name)
	}
	l.Excluded = slices.Compact(slices.Sorted(slices.Values(append(l.Excluded, exclude...))))
	return l.Write()
}
