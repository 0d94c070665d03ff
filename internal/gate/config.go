package gate

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/config/clientconfig"
)

// A project is the servers that a lockfile is about, as they are now.
type project struct {
	// configs are the files that list some, relative to the lockfile.
	configs []string
	entries map[string]*entry
}

// An entry is one server of a project.
type entry struct {
	clientconfig.Server
	// configs are the files that list the server. There are none if the lockfile has its source.
	configs  []string
	excluded bool
}

// isIdle reports whether only the server's launch is pinned, and the server is left alone.
func (e *entry) isIdle() bool {
	return e.excluded || e.Disabled
}

func (l *Lockfile) configFiles() []string {
	var files []string
	if l.ProjectConfigs {
		files = clientconfig.Find(l.dir())
	}
	for _, file := range l.Configs {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

func (l *Lockfile) readConfig(file string, environment env.Env) ([]clientconfig.Server, error) {
	return clientconfig.Read(filepath.Join(l.dir(), filepath.FromSlash(file)), clientconfig.Options{ProjectDir: l.dir(), Env: environment})
}

// readProject reads the configs. Entries of one name and one launch are one server. An entry that is
// launched otherwise than an earlier one of its name is called NAME@FILE.
func (l *Lockfile) readProject(environment env.Env) (*project, error) {
	p := &project{entries: map[string]*entry{}}
	for name, locked := range l.Servers {
		if locked.Source != nil {
			p.entries[name] = &entry{Server: clientconfig.Server{Name: name, Source: *locked.Source}}
		}
	}
	for _, file := range l.configFiles() {
		servers, err := l.readConfig(file, environment)
		if err != nil {
			return nil, err
		}
		if len(servers) > 0 {
			p.configs = append(p.configs, file)
		}
		for _, server := range servers {
			p.add(file, server)
		}
	}
	for name, e := range p.entries {
		e.excluded = e.configs != nil && slices.Contains(l.Excluded, name)
		e.Source.AllowEcho = slices.Concat(e.Source.AllowEcho, l.AllowEcho)
		if client, ok := l.Clients[name]; ok && e.configs != nil && e.Skipped == "" && !e.Disabled {
			e.Source.OAuth = client
			if key, err := e.Source.Check(); err != nil {
				e.Skipped = fmt.Sprintf("%s.%s: %v", canon.Path("clients", name), key, err)
			}
		}
	}
	return p, nil
}

func (p *project) add(file string, server clientconfig.Server) {
	name := server.Name
	for p.entries[name] != nil {
		earlier := p.entries[name]
		if earlier.configs != nil && len(earlier.Launch.Differences(server.Launch)) == 0 {
			earlier.configs = append(earlier.configs, file)
			if earlier.Disabled {
				earlier.Server = server
			}
			return
		}
		name += "@" + file
	}
	p.entries[name] = &entry{Server: server, configs: []string{file}}
}

// uncheckedConfigs returns the project's configs that have servers, and that the lockfile does not read.
func (l *Lockfile) uncheckedConfigs(environment env.Env) []string {
	read := l.configFiles()
	return slices.DeleteFunc(clientconfig.Find(l.dir()), func(file string) bool {
		if slices.Contains(read, file) {
			return true
		}
		servers, err := l.readConfig(file, environment)
		return err == nil && len(servers) == 0
	})
}
