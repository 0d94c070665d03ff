package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/observe"
)

// Options is how the servers are observed and compared.
type Options struct {
	Observe observe.Options
	Compare compare.Options
	Names   []string // empty for all
	// Progress is told of each server as it ends.
	Progress func(name string, done, of int)
}

// A survey is what a lock or a check found out about a project.
type survey struct {
	// Configs are the files that list the servers.
	Configs  []string  `json:"configs"`
	Servers  []*Server `json:"servers"`
	Warnings []string  `json:"warnings"`
}

// survey looks at the servers, and compares each with what is locked. Without isAccepting, a server
// that is not launched as the lockfile says is neither started nor contacted.
func (l *Lockfile) survey(ctx context.Context, opts Options, isAccepting bool) (*survey, error) {
	p, err := l.readProject(opts.Observe.Env)
	if err != nil {
		return nil, err
	}
	names, err := l.chooseNames(p, opts.Names)
	if err != nil {
		return nil, err
	}

	opts.Observe.Dir = l.dir()
	s := &survey{Configs: p.configs}
	jobs := make([]*observe.Job, len(names))
	for i, name := range names {
		e := p.entries[name]
		server := &Server{Name: name, entry: e, configChanges: l.configChanges(name, e)}
		s.Servers = append(s.Servers, server)
		switch {
		case e == nil:
			server.Status = removed
			continue
		case e.excluded:
			server.Status = excluded
		case e.Disabled:
			server.Status = disabled
		case len(server.configChanges) > 0 && !isAccepting:
			server.Status = notStarted
		default:
			server.prepare(opts.Observe)
			jobs[i] = server.job
		}
		server.Configs = e.configs
		for _, note := range e.Notes {
			s.warnf("%s: %s", text.Visible(name), text.Visible(note))
		}
	}
	observe.Many(ctx, jobs, func(i int, result observe.Result) {
		if result.Err != nil {
			s.Servers[i].markNotTried(result.Err)
		} else {
			s.Servers[i].markObserved(result.Observation)
		}
		opts.Progress(s.Servers[i].Name, result.Done, result.Of)
	})
	for _, server := range s.Servers {
		server.compareWith(l.Servers[server.Name], opts.Compare)
	}
	for _, file := range l.uncheckedConfigs(opts.Observe.Env) {
		s.warnf("the servers of %s are not checked; %s takes them in", file, l.commandTakingIn())
	}
	return s, ctx.Err()
}

// commandTakingIn returns the command that makes the lockfile read every config of the project.
func (l *Lockfile) commandTakingIn() string {
	words := []string{"passport", "lock"}
	if len(l.Configs) > 0 {
		for _, file := range sortedSet(l.Configs, clientconfig.Find(l.dir())) {
			words = append(words, "--config", filepath.Join(l.dir(), file))
		}
	}
	return `"` + text.ShellWords(words...) + `"`
}

func (s *survey) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// chooseNames returns the servers that were asked for, or else all that are configured or locked.
func (l *Lockfile) chooseNames(p *project, asked []string) ([]string, error) {
	names := sortedSet(slices.Collect(maps.Keys(p.entries)), slices.Collect(maps.Keys(l.Servers)))
	if len(names) == 0 {
		return nil, problem.Usagef("there are no servers").
			Hintf(`name a client's file with --config, or one server with "passport lock NAME --url URL"`)
	}
	for _, name := range asked {
		if !slices.Contains(names, name) {
			return nil, problem.Usagef("there is no server %s", text.Quote(name)).
				Hintf("the servers are %s", text.ShellWords(names...))
		}
	}
	if len(asked) > 0 {
		return sortedSet(asked), nil
	}
	return names, nil
}

// prepare sets the job that observes a server, or notes why it cannot be tried.
func (s *Server) prepare(opts observe.Options) {
	if s.entry.Skipped != "" {
		s.markNotTried(errors.New(s.entry.Skipped))
		return
	}
	job, err := observe.Prepare(s.entry.Source, s.entry.Withheld, opts)
	if err != nil {
		s.markNotTried(err)
		return
	}
	s.job = job
}

// sortedSet returns each name of some lists once, in order.
func sortedSet(lists ...[]string) []string {
	names := slices.Concat(lists...)
	slices.Sort(names)
	return slices.Compact(names)
}
