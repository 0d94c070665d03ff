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
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/observe"
)

// Options is how the servers are observed and compared.
type Options struct {
	Observe observe.Options
	Compare compare.Options
	Names   []string // empty for all
	// Registry is a public log for a check to compare with too, or nil.
	Registry *reader.Log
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
	opts.Observe.Patient = true
	s := &survey{Configs: p.configs}
	var toObserve []*Server
	for _, name := range names {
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
			toObserve = append(toObserve, server)
		}
		server.Configs = e.configs
		for _, note := range e.Notes {
			s.warnf("%s: %s", text.Visible(name), text.Visible(note))
		}
	}
	for _, server := range toObserve {
		if server.entry.Skipped != "" {
			server.markNotTried(errors.New(server.entry.Skipped))
		} else if !l.preparePackage(ctx, server, opts, isAccepting) {
			observing := opts.Observe
			observing.Login = l.loginOptions(server, observing.Login, isAccepting)
			server.prepare(server.entry.Source, observing)
		}
	}
	for len(toObserve) > 0 {
		observeAll(ctx, toObserve, opts)
		toObserve = slices.DeleteFunc(toObserve, func(server *Server) bool { return !server.prepareAgain(opts.Observe) })
	}

	for _, server := range s.Servers {
		if isAccepting && server.entry != nil && !server.entry.isIdle() {
			server.notes = append(server.notes, server.packageWarnings()...)
		}
		for _, note := range server.notes {
			s.warnf("%s: %s", text.Visible(server.Name), text.Visible(note))
		}
		server.compareWith(l.Servers[server.Name], opts.Compare)
	}
	for _, file := range l.uncheckedConfigs(opts.Observe.Env) {
		s.warnf("the servers of %s are not checked; %s takes them in", file, l.commandTakingIn())
	}
	return s, ctx.Err()
}

// observeAll runs the job of each server that has one.
func observeAll(ctx context.Context, servers []*Server, opts Options) {
	jobs := make([]*observe.Job, len(servers))
	for i, server := range servers {
		jobs[i] = server.job
	}
	observe.Many(ctx, jobs, func(i int, result observe.Result) {
		switch {
		case result.Err == nil:
			servers[i].markObserved(result.Observation)
		case jobs[i].Package != nil:
			servers[i].markNotInstalled(result.Err)
		default:
			servers[i].markNotTried(result.Err)
		}
		opts.Progress(servers[i].Name, result.Done, result.Of)
	})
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
func (s *Server) prepare(source target.Source, opts observe.Options) {
	job, err := observe.Prepare(source, s.entry.Withheld, opts)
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
