package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
)

// usualConfigs are where clients keep a project's servers.
var usualConfigs = []string{".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", "mcp.json"}

// usualConfig returns the first of the usual configs that the project has, or "".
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
	l.AllowEcho = sortedSet(l.AllowEcho, allowEcho)
	if file == "" {
		l.Config = cmp.Or(l.Config, l.usualConfig())
		return nil
	}
	from, err := filepath.Abs(l.dir())
	if err != nil {
		return err
	}
	to, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return err
	}
	l.Config = filepath.ToSlash(relative)
	return nil
}

// configured returns the project's servers as they are now, by name.
func (l *Lockfile) configured() (map[string]target.Server, error) {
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
	listed, err := l.configured()
	if err != nil {
		return err
	}
	for _, name := range exclude {
		if _, isListed := listed[name]; !isListed && !slices.Contains(l.Excluded, name) {
			return problem.Usagef("--exclude: there is no server %s", text.Quote(name))
		}
		delete(l.Servers, name)
	}
	l.Excluded = sortedSet(l.Excluded, exclude)
	return l.Write()
}

// Add makes a server of its own part of the project. It is written once it is locked.
func (l *Lockfile) Add(name string, s target.Source) error {
	if key, err := s.CheckPublic(); err != nil {
		return problem.Usagef("%s: %w", key, err)
	}
	if _, err := known.OfType(s.Type); err != nil {
		return problem.Usagef("type: %w", err)
	}
	if l.Servers[name] == nil {
		l.Servers[name] = new(Locked)
	}
	l.Servers[name].Source = &s
	return nil
}

// checkPublic refuses a server whose stored source has what may be a secret.
func (l *Lockfile) checkPublic(name string) error {
	locked := l.Servers[name]
	if locked == nil || locked.Source == nil {
		return nil
	}
	if key, err := locked.Source.CheckPublic(); err != nil {
		return problem.Usagef("%s.%s: %w", canon.Path("servers", name, "source"), key, err).
			Hintf("%s, with its --url or command, replaces it; change any secret that was committed",
				text.ShellWords("passport", "lock", name))
	}
	return nil
}
