// Package gate pins a project's MCP servers in a lockfile, and judges later observations against it.
// It needs no registry and no key.
//
// [Lockfile.Lock] observes the servers of the clients' configs, and stores how each is launched and
// what it offers. [Lockfile.Check] observes them again, compares, and asks a [Policy] which changes
// fail. It starts nothing that the lockfile does not pin. A server that could not be observed is
// unknown: it neither passes nor counts as removed.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// The usual names of the two files.
const (
	LockfileName = "passport.lock.json"
	PolicyName   = "passport.policy.toml"
)

const lockfileVersion = 2

// MaxLockfileSize bounds a lockfile.
const MaxLockfileSize = 256 << 20

// A Lockfile is the reviewed state of each server. It holds no time, so locking
// again changes it only if a server changed.
type Lockfile struct {
	settings
	Servers map[string]*Locked

	file string
	// data is the file as it was read.
	data []byte
}

type settings struct {
	Version int `json:"lockfile_version"`
	// ProjectConfigs means that every config of the project lists servers, whenever it appears.
	ProjectConfigs bool `json:"project_configs,omitzero"`
	// Configs are the files that the user has named, relative to the lockfile.
	Configs []string `json:"configs,omitempty"`
	// Excluded are servers of the configs that are never started or contacted.
	Excluded []string `json:"excluded,omitempty"`
	// AllowEcho is [target.Source.AllowEcho] for every server.
	AllowEcho []string `json:"allow_echo,omitempty"`
	// Clients has the client credentials for servers of the configs, by name.
	Clients map[string]target.OAuth `json:"clients,omitempty"`
}

// Locked is one server.
type Locked struct {
	pins
	// Observation is nil for a server that is excluded or disabled.
	Observation *surface.Observation
}

// The pins of a server say what is launched. One from a lockfile of version 1 may have none.
type pins struct {
	// Source is set for a server that is in no config, and Launch for one that is.
	Source *target.Source       `json:"source,omitzero"`
	Launch *clientconfig.Launch `json:"launch,omitzero"`
	// Release is set for a server that is a package.
	Release *ReleasePin `json:"package,omitzero"`
}

// Read reads a lockfile. With orNew, one that does not exist yet is empty.
func Read(file string, orNew bool) (*Lockfile, error) {
	data, err := text.ReadFile(file, MaxLockfileSize)
	if errors.Is(err, fs.ErrNotExist) && orNew {
		return &Lockfile{settings: settings{Version: lockfileVersion}, Servers: map[string]*Locked{}, file: file}, nil
	}
	if err != nil {
		return nil, problem.Usagef("%w", err).Hintf(`"passport lock" writes a lockfile`)
	}
	return Parse(file, data)
}

// versionOf returns the lockfile_version of a file, or 0 if it is no lockfile.
func versionOf(data []byte) int {
	var head struct {
		Version int `json:"lockfile_version"`
	}
	_ = canon.ExtractLoosely(data, &head) // What is no JSON object is no lockfile.
	return head.Version
}

// Parse reads the content of a lockfile.
func Parse(file string, data []byte) (*Lockfile, error) {
	l := &Lockfile{Servers: map[string]*Locked{}, file: file, data: data}
	var err error
	switch version := versionOf(data); {
	case version > lockfileVersion:
		return nil, problem.Usagef("%s: $.lockfile_version: a later release wrote it", text.Visible(file)).Hintf("upgrade passport")
	case version == 1:
		err = l.parseVersion1(data)
	default:
		err = l.parse(data)
	}
	if err == nil {
		err = l.checkSources()
	}
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(file), err).
			Hintf(`restore it from git, or remove it and run "passport lock"`)
	}
	return l, nil
}

// parse derives every digest anew, since the file can be edited.
func (l *Lockfile) parse(data []byte) error {
	var stored struct {
		settings
		Servers map[string]struct {
			pins
			Rows []jsontext.Value `json:"interface"`
		} `json:"servers"`
	}
	if err := canon.CheckDepth(data, canon.MaxDepth); err != nil {
		return err
	}
	if err := canon.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version != lockfileVersion {
		return fmt.Errorf("$.lockfile_version: want 1 or %d", lockfileVersion)
	}
	l.settings = stored.settings
	for _, name := range slices.Sorted(maps.Keys(stored.Servers)) {
		entry := stored.Servers[name]
		l.Servers[name] = &Locked{pins: entry.pins}
		if len(entry.Rows) == 0 && entry.Launch != nil {
			continue
		}
		if len(entry.Rows) == 0 {
			return fmt.Errorf("%s: there is no interface", canon.Path("servers", name))
		}
		observation, err := observationOf(entry.Rows)
		if err != nil {
			return fmt.Errorf("%s%w", canon.Path("servers", name, "interface"), err)
		}
		l.Servers[name].Observation = observation
	}
	return nil
}

func (l *Lockfile) checkSources() error {
	for _, name := range slices.Sorted(maps.Keys(l.Servers)) {
		source := l.Servers[name].Source
		if source == nil {
			continue
		}
		path := canon.Path("servers", name, "source")
		if key, err := source.Check(); err != nil {
			return fmt.Errorf("%s.%s: %w", path, key, err)
		}
		if _, err := known.OfType(source.Type); err != nil {
			return fmt.Errorf("%s.type: %w", path, err)
		}
	}
	return nil
}

// Write replaces the lockfile.
func (l *Lockfile) Write() error {
	content, err := l.layOut()
	if err != nil {
		return err
	}
	if len(content) > MaxLockfileSize {
		return problem.Usagef("the lockfile would be larger than %d MiB", MaxLockfileSize>>20).Hintf("use several, with --lockfile")
	}
	// Invisible characters are spelt out, since this file is there to be reviewed.
	return disk.WriteFile(l.file, []byte(text.VisibleJSON(content)))
}

func (l *Lockfile) dir() string { return filepath.Dir(l.file) }
