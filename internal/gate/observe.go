package gate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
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

// observe looks at the servers, and compares each with what is locked.
func (l *Lockfile) observe(ctx context.Context, opts Options) ([]*Server, error) {
	configured, err := l.configured()
	if err != nil {
		return nil, err
	}
	names, err := l.chooseNames(configured, opts.Names)
	if err != nil {
		return nil, err
	}

	opts.Observe.Dir = l.dir()
	servers := make([]*Server, len(names))
	jobs := make([]*observe.Job, len(names))
	for i, name := range names {
		servers[i] = &Server{Name: name, Status: removed}
		if entry, present := configured[name]; present {
			jobs[i] = servers[i].prepare(entry, opts.Observe)
		}
	}
	observe.Many(ctx, jobs, func(i int, result observe.Result) {
		if result.Err != nil {
			servers[i].markNotTried(result.Err)
		} else {
			servers[i].markObserved(result.Observation)
		}
		opts.Progress(servers[i].Name, result.Done, result.Of)
	})
	for _, server := range servers {
		server.compareWith(l.Servers[server.Name], opts.Compare)
	}
	return servers, ctx.Err()
}

// chooseNames returns the servers that were asked for, or else all that are configured or locked.
func (l *Lockfile) chooseNames(configured map[string]target.Server, asked []string) ([]string, error) {
	names := sortedSet(slices.Collect(maps.Keys(configured)), slices.Collect(maps.Keys(l.Servers)))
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

// prepare returns the job that observes a server, or nil after noting why it cannot be tried.
func (s *Server) prepare(entry target.Server, opts observe.Options) *observe.Job {
	if entry.Skipped != "" {
		s.markNotTried(errors.New(entry.Skipped))
		return nil
	}
	s.source = entry.Source
	job, err := observe.Prepare(entry.Source, entry.Withheld, opts)
	if err != nil {
		s.markNotTried(err)
		return nil
	}
	return job
}

// sortedSet returns each name of some lists once, in order.
func sortedSet(lists ...[]string) []string {
	names := slices.Concat(lists...)
	slices.Sort(names)
	return slices.Compact(names)
}
