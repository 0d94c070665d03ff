// Package gate pins the interfaces of a project's MCP servers in a lockfile, and
// judges later observations against it. It needs no registry and no key.
//
// [Lockfile.Lock] observes the servers of a client's config and stores what they offer.
// [Lockfile.Check] observes them again, compares, and asks a [Policy] which changes fail.
// A server that could not be observed is unknown: it neither passes nor counts as removed.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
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

const lockfileVersion = 1

// MaxLockfileSize bounds a lockfile.
const MaxLockfileSize = 256 << 20

// A Lockfile is the reviewed state of each server. It holds no time, so locking
// again changes it only if a server changed.
type Lockfile struct {
	Version int `json:"lockfile_version"`
	// Config is the client's file that lists the servers, relative to the lockfile.
	// It is read again each time, so that a check sees a new command or version.
	Config string `json:"config,omitempty"`
	// Excluded are servers of the config that are neither locked nor checked.
	Excluded []string `json:"excluded,omitempty"`
	// AllowEcho is [target.Source.AllowEcho] for every server.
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
	l := &Lockfile{Version: lockfileVersion, Servers: map[string]*Locked{}, file: file}
	data, err := text.ReadFile(file, MaxLockfileSize)
	if errors.Is(err, fs.ErrNotExist) && orNew {
		return l, nil
	}
	if err != nil {
		return nil, problem.Usagef("%w", err).Hintf(`"passport lock" writes a lockfile`)
	}
	if err := l.parse(data); err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(file), err).
			Hintf(`restore it from git, or remove it and run "passport lock"`)
	}
	return l, nil
}

func (l *Lockfile) parse(data []byte) error {
	// The version comes first, so that a later release's file is not blamed for its new members.
	var head struct {
		Version int `json:"lockfile_version"`
	}
	if err := canon.Extract(data, &head); err == nil && head.Version != lockfileVersion {
		return errors.New("$.lockfile_version: this release reads version 1")
	}
	if err := canon.Unmarshal(data, l); err != nil {
		return err
	}
	if l.Servers == nil {
		l.Servers = map[string]*Locked{}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Servers)) {
		if err := checkEntry(l.Servers[name], canon.Path("servers", name)); err != nil {
			return err
		}
	}
	return nil
}

// checkEntry checks one server of a lockfile, and derives its digests anew, since the file
// can be edited. Errors begin with the entry's path.
func checkEntry(locked *Locked, path string) error {
	if locked == nil || locked.Observation == nil {
		return fmt.Errorf("%s: there is no observation", path)
	}
	observation, err := known.Protocols.Rederive(locked.Observation)
	if err != nil {
		return fmt.Errorf("%s.observation: %w", path, err)
	}
	locked.Observation = observation
	if locked.Source == nil {
		return nil
	}
	if key, err := locked.Source.Check(); err != nil {
		return fmt.Errorf("%s.source.%s: %w", path, key, err)
	}
	if _, err := known.OfType(locked.Source.Type); err != nil {
		return fmt.Errorf("%s.source.type: %w", path, err)
	}
	// Release 0.1.0 sent these settings, and recorded them as no credentials.
	if !observation.Observer.Authenticated && locked.Source.HasHiddenSettings() {
		observation.Observer.Authenticated = true
		observation.Fingerprints.Passport = observation.Fingerprint()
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
