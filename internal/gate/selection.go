package gate

import (
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
)

// A Selection is what "passport lock" was told about the project's servers.
type Selection struct {
	Names   []string // empty for all
	Configs []string // the clients' files, in place of those that were read so far
	Exclude []string
	// Source has a URL or a command if the one named server is to be reached by that.
	// Otherwise its AllowEcho applies to every server from now on.
	Source target.Source
}

// Select brings the set of the project's servers up to a selection.
func (l *Lockfile) Select(s Selection, environment env.Env) error {
	var err error
	switch {
	case s.Source.IsGiven() && (len(s.Names) != 1 || len(s.Configs) > 0):
		return problem.Usagef("a URL or a command needs one name for its server, and no --config")
	case s.Source.IsGiven():
		err = l.add(s.Names[0], s.Source)
	case s.Source.TokenEnv != "" || len(s.Source.Headers) > 0 || len(s.Source.Env) > 0:
		return problem.Usagef("--token-env, --header and --env go with --url or a command")
	case s.Source.HasClient() && len(s.Names) != 1:
		return problem.Usagef("client credentials need the name of one server")
	default:
		err = l.selectFromConfigs(s)
	}
	if err == nil && s.Source.HasClient() && !s.Source.IsGiven() {
		err = l.setClient(s.Names[0], s.Source.OAuth, environment)
	}
	if err != nil {
		return err
	}
	return l.choose(s.Exclude, s.Names, environment)
}

// selectFromConfigs takes the project's configs if the lockfile names none, unless only servers that
// are in no config are asked for.
func (l *Lockfile) selectFromConfigs(s Selection) error {
	for _, name := range s.Source.AllowEcho {
		if err := target.CheckEnv(name); err != nil {
			return problem.Usagef("--allow-echo: %w", err)
		}
	}
	l.AllowEcho = sortedSet(l.AllowEcho, s.Source.AllowEcho)
	if s.Source.NoLogin {
		for _, name := range s.Names {
			delete(l.Clients, name)
		}
	}

	if len(s.Configs) > 0 {
		return l.useConfigs(s.Configs)
	}
	needsConfig := func(name string) bool { return l.Servers[name] == nil || l.Servers[name].Source == nil }
	if len(l.Configs) == 0 && (len(s.Names) == 0 || len(s.Exclude) > 0 || slices.ContainsFunc(s.Names, needsConfig)) {
		l.ProjectConfigs = true
	}
	return nil
}

// useConfigs names the clients' files, by their paths from the lockfile's folder.
func (l *Lockfile) useConfigs(files []string) error {
	from, err := filepath.Abs(l.dir())
	if err != nil {
		return err
	}
	l.Configs = nil
	for _, file := range files {
		to, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		relative, err := filepath.Rel(from, to)
		if err != nil {
			return err
		}
		l.Configs = append(l.Configs, filepath.ToSlash(relative))
	}

	// Naming every config that the project has is a way back to reading all that it will have.
	found := clientconfig.Find(l.dir())
	l.ProjectConfigs = len(found) > 0 && !slices.ContainsFunc(found, func(file string) bool { return !slices.Contains(l.Configs, file) })
	return nil
}

// choose leaves some servers out from now on, and takes others in again.
func (l *Lockfile) choose(exclude, include []string, environment env.Env) error {
	l.Excluded = slices.DeleteFunc(l.Excluded, func(name string) bool { return slices.Contains(include, name) })
	if len(exclude) == 0 {
		return nil
	}
	p, err := l.readProject(environment)
	if err != nil {
		return err
	}
	for _, name := range exclude {
		e := p.entries[name]
		if e == nil && !slices.Contains(l.Excluded, name) {
			return problem.Usagef("--exclude: there is no server %s", text.Quote(name))
		}
		delete(l.Servers, name)
		if e != nil && e.configs != nil {
			l.Servers[name] = &Locked{pins: pins{Launch: &e.Launch}}
		}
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
	l.Servers[name].Launch = nil
	delete(l.Clients, name)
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
