package gate

import (
	"context"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/observe"
)

// An Acceptance is the outcome of a lock.
type Acceptance struct {
	Lockfile string `json:"lockfile"`
	*survey
	// Volatile has what differed between two listings, and is not yet marked so in the policy.
	Volatile []Volatile `json:"volatile"`
}

// Err returns nil only if every server was locked.
func (a *Acceptance) Err() error {
	return errUnobserved(a.Servers)
}

// Lock observes the servers and writes the lockfile. A server that cannot be observed in full keeps its
// old entry. A server that is asked for by name may have lost a part, as long as that is no outage.
func (l *Lockfile) Lock(ctx context.Context, policy *Policy, opts Options) (*Acceptance, error) {
	if err := l.pinIdleServers(opts); err != nil {
		return nil, err
	}
	s, err := l.survey(ctx, opts, true)
	if err != nil {
		return nil, err
	}
	a := &Acceptance{Lockfile: l.file, survey: s}
	for _, server := range s.Servers {
		if err := l.checkPublic(server.Name); err != nil {
			server.markNotTried(err)
		}
		if len(opts.Names) == 0 {
			server.markUnreadParts()
		}
	}
	a.listAgain(ctx, policy)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	changed := false
	for _, server := range s.Servers {
		if l.accept(server, opts.Compare) {
			changed = true
		}
	}
	if changed {
		err = l.Write()
	}
	return a, err
}

// pinIdleServers gives a lockfile of version 1 the launches of the servers that are excluded or
// disabled. Once it is rewritten, one that it lacks would count as new.
func (l *Lockfile) pinIdleServers(opts Options) error {
	if l.Version != 1 {
		return nil
	}
	p, err := l.readProject(opts.Observe.Env)
	if err != nil {
		return err
	}
	for name, e := range p.entries {
		if e.isIdle() && l.Servers[name] == nil {
			l.Servers[name] = &Locked{pins: pins{Launch: &e.Launch}}
		}
	}
	return nil
}

// listAgain observes each server a second time. What differs would fail every check.
func (a *Acceptance) listAgain(ctx context.Context, policy *Policy) {
	jobs := make([]*observe.Job, len(a.Servers))
	for i, server := range a.Servers {
		if server.observation != nil && server.Unknown == "" {
			jobs[i] = server.job
		}
	}
	differences := make([][]change.Change, len(jobs))
	observe.Many(ctx, jobs, func(i int, again observe.Result) {
		if again.Err == nil && again.Observation.Repeatable() {
			differences[i] = compare.Observations(a.Servers[i].observation, again.Observation, compare.Options{}).Changes
		}
	})

	for i, server := range a.Servers {
		isUnsteady := false
		for _, c := range differences[i] {
			mark, canBeMarked := volatileMark(server.Name, c)
			switch {
			case policy.isVolatile(server.Name, c), !needsReview(c):
			case !canBeMarked:
				isUnsteady = true
			case !slices.Contains(a.Volatile, mark):
				a.Volatile = append(a.Volatile, mark)
			}
		}
		if isUnsteady {
			a.warnf("%s: two listings in a row differ in more than text and resources, so a check may fail", text.Visible(server.Name))
		}
	}
}

// accept brings a server's entry up to what was observed, and reports whether it could.
func (l *Lockfile) accept(server *Server, opts compare.Options) bool {
	if server.Status == removed {
		delete(l.Servers, server.Name)
		delete(l.Clients, server.Name)
		return true
	}
	if server.Unknown != "" {
		server.Comparison = nil
		return false
	}
	locked := l.Servers[server.Name]
	if locked == nil {
		locked = new(Locked)
		l.Servers[server.Name] = locked
	}
	isNew := locked.Observation == nil && (server.observation != nil || locked.Launch == nil)
	if isNew {
		server.Comparison = compare.Observations(nil, server.observation, opts)
	}
	old := locked.pins
	locked.Observation = server.observation
	locked.Release = nil
	if server.packaged != nil {
		locked.Release = &server.packaged.pin
	}
	if server.entry.configs != nil {
		locked.Launch = &server.entry.Launch
	}
	if server.observation != nil && !isNew {
		pinned := slices.Concat(firstPins(server.Name, old, locked.pins), releaseChanges(server.Name, old.Release, locked.Release))
		server.Comparison = server.Comparison.With(pinned...)
	}
	return true
}
