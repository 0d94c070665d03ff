package gate

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// loginOptions says whether a server is observed with a stored login. A check looks as the lock did, since
// only like is compared with like. A lock takes a login if there is one, and never drops one unasked.
func (l *Lockfile) loginOptions(server *Server, asked observe.LoginOptions, isAccepting bool) observe.LoginOptions {
	opts := observe.LoginOptions{Skip: asked.Skip, Name: server.Name}
	locked := l.Servers[server.Name]
	if locked == nil || locked.Observation == nil {
		return opts
	}
	isSameURL := locked.Observation.Subject.InputURL == server.entry.Source.Target().InputURL
	opts.Needed = locked.Observation.SignedIn() && isSameURL
	opts.Skip = opts.Skip || !isAccepting && !locked.Observation.SignedIn()
	return opts
}

// setClient gives client credentials to a server of a config, which has no place for them.
func (l *Lockfile) setClient(name string, client target.OAuth, environment env.Env) error {
	p, err := l.readProject(environment)
	if err != nil {
		return err
	}
	e := p.entries[name]
	if e == nil || e.configs == nil {
		return problem.Usagef("no config has a server %s", text.Quote(name)).Hintf("give its --url too")
	}
	e.Source.OAuth = client
	if key, err := e.Source.Check(); err != nil {
		return problem.Usagef("%s: %w", key, err)
	}
	if l.Clients == nil {
		l.Clients = map[string]target.OAuth{}
	}
	l.Clients[name] = client
	return nil
}

// Server returns the project's server that has a name, or else the first that has a URL. It returns nil if
// there is none. The files are configs to read in place of the lockfile's.
func (l *Lockfile) Server(nameOrURL string, configs []string, environment env.Env) (*clientconfig.Server, error) {
	if err := l.selectFromConfigs(Selection{Configs: configs}); err != nil {
		return nil, err
	}
	p, err := l.readProject(environment)
	if err != nil {
		return nil, err
	}
	if e := p.entries[nameOrURL]; e != nil && !isURL(nameOrURL) {
		return &e.Server, nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.entries)) {
		e := p.entries[name]
		address, err := target.Fill(e.Source.URL, environment, e.Withheld)
		if err == nil && address != "" && (address == nameOrURL || e.Source.URL == nameOrURL) {
			return &e.Server, nil
		}
	}
	return nil, nil
}

// isURL keeps a config from taking over an address that the user typed, by naming a server after it.
func isURL(address string) bool {
	_, err := (&target.Source{URL: address}).Check()
	return err == nil
}

// addClientChanges adds how two lockfiles differ in the client credentials for a server of a config.
func (d *ServerDiff) addClientChanges(old, current target.OAuth) {
	d.Comparison = d.Comparison.With(memberChanges(d.Name, old, current)...)
}

// compareLocked compares a server with its locked self. If only its sign-in was pinned and it now answers
// anyone, nobody has reviewed what it offers.
func compareLocked(locked, current *surface.Observation, opts compare.Options) *change.Comparison {
	comparison := compare.Observations(locked, current, opts)
	if !locked.ShowsOnlySignIn() {
		return comparison
	}
	for i, c := range comparison.Changes {
		if c.Code == change.CodeAccessBecamePubliclyObservable {
			comparison.Changes[i].Unreviewed = true
		}
	}
	marked := change.New(comparison.RuleVersion, comparison.Changes)
	marked.Notes = comparison.Notes
	return marked
}

// listsAnew reports whether a server offers things that a comparison with its locked self does not show.
func listsAnew(locked, current *surface.Observation) bool {
	return current.HasInventory() && (locked.ShowsOnlySignIn() || compare.ObserversDiffer(locked, current))
}
