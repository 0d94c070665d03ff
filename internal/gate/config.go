package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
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

// A Selection is what "passport lock" was told about the project's servers.
type Selection struct {
	Names   []string // empty for all
	Config  string   // the client's file
	Exclude []string
	// Source has a URL or a command if the one named server is to be reached by that.
	// Otherwise its AllowEcho applies to every server from now on.
	Source target.Source
}

// Select brings the set of the project's servers up to a selection.
func (l *Lockfile) Select(s Selection) error {
	var err error
	switch {
	case s.Source.IsGiven() && (len(s.Names) != 1 || s.Config != ""):
		return problem.Usagef("a URL or a command needs one name for its server, and no --config")
	case s.Source.IsGiven():
		err = l.add(s.Names[0], s.Source)
	case s.Source.TokenEnv != "" || len(s.Source.Headers) > 0 || len(s.Source.Env) > 0:
		return problem.Usagef("--token-env, --header and --env go with --url or a command")
	default:
		err = l.selectFromConfig(s)
	}
	if err != nil {
		return err
	}
	return l.choose(s.Exclude, s.Names)
}

// selectFromConfig takes the usual config if the lockfile has none, unless only servers that are in
// no config are asked for.
func (l *Lockfile) selectFromConfig(s Selection) error {
	for _, name := range s.Source.AllowEcho {
		if err := target.CheckEnv(name); err != nil {
			return problem.Usagef("--allow-echo: %w", err)
		}
	}
	l.AllowEcho = sortedSet(l.AllowEcho, s.Source.AllowEcho)

	if s.Config != "" {
		return l.useConfig(s.Config)
	}
	needsConfig := func(name string) bool { return l.Servers[name] == nil || l.Servers[name].Source == nil }
	if len(s.Names) == 0 || len(s.Exclude) > 0 || slices.ContainsFunc(s.Names, needsConfig) {
		l.Config = cmp.Or(l.Config, l.usualConfig())
	}
	return nil
}

// useConfig names the client's file, by its path from the lockfile's folder.
func (l *Lockfile) useConfig(file string) error {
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
		listed, err := clientconfig.Read(filepath.Join(l.dir(), filepath.FromSlash(l.Config)),
			clientconfig.Options{ProjectDir: l.dir()})
		if err != nil {
			return nil, err
		}
		for _, s := range listed {
			if !s.Disabled && !slices.Contains(l.Excluded, s.Name) {
				s.Source.AllowEcho = l.AllowEcho
				all[s.Name] = target.Server{Name: s.Name, Source: s.Source, Withheld: s.Withheld, Skipped: s.Skipped}
			}
		}
	}
	for name, locked := range l.Servers {
		if locked.Source != nil {
			source := *locked.Source
			source.AllowEcho = slices.Concat(source.AllowEcho, l.AllowEcho)
			all[name] = target.Server{Name: name, Source: source}
		}
	}
	return all, nil
}

// choose leaves some servers out from now on, and takes others in again.
func (l *Lockfile) choose(exclude, include []string) error {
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

// add makes a server of its own part of the project. It is written once it is locked.
func (l *Lockfile) add(name string, s target.Source) error {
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
