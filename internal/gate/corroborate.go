package gate

// A lockfile shows that a server lists what it did before. It cannot show that the server lists the same
// to everyone. A public log is a second observer, and so a server that singles out one user stands out.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

// An Agreement says whether a public log has seen what this machine sees.
type Agreement string

// The agreements.
const (
	// Seen means that the log saw the same when it last read the server, or this release of it.
	Seen Agreement = "seen"
	// SeenEarlier means that the log saw the same, and has since seen something else.
	SeenEarlier Agreement = "seen_earlier"
	// NotSeen means that the log has read the server in the same way, and never saw this.
	NotSeen Agreement = "not_seen"
	// NotCompared means that nothing is known either way.
	NotCompared Agreement = "not_compared"
)

// A Corroboration is what a public log has to say of one server.
type Corroboration struct {
	Agreement Agreement `json:"agreement"`
	// Reason says why the server was not compared.
	Reason string `json:"reason,omitempty"`
	// State is the log's that is the same, or else its newest. It is null if there was no comparison.
	State *reader.State `json:"state"`
	// Comparison is from that state to what this machine sees. It is absent unless they differ.
	Comparison *change.Comparison `json:"comparison,omitzero"`
}

func notCompared(reason string) *Corroboration {
	return &Corroboration{Agreement: NotCompared, Reason: reason}
}

// corroborate compares each server with a log, and adds a finding for each that the log never saw so.
func (r *Result) corroborate(log *reader.Log, policy *Policy) error {
	r.Log = &log.Basis
	for _, server := range r.Servers {
		var err error
		server.Registry, err = server.corroborate(log, policy)
		if err != nil {
			return err
		}
		if server.Registry.Agreement == NotSeen {
			r.Findings = append(r.Findings, policy.judge(Finding{Server: server.Name, Change: server.notSeenChange()}, r.day()))
		}
	}
	return nil
}

func (s *Server) corroborate(log *reader.Log, policy *Policy) (*Corroboration, error) {
	if s.observation == nil || !s.observation.Repeatable() {
		return notCompared("it was not read in full here"), nil
	}
	states, whyNone := s.statesIn(log)
	if len(states) == 0 {
		return notCompared(whyNone), nil
	}
	isSame := func(state *reader.State) bool {
		return state.Outline().Fingerprints == s.observation.Fingerprints && s.hasDigestOf(state)
	}
	newest := states[len(states)-1]
	for _, state := range slices.Backward(states) {
		if !isSame(state) {
			continue
		}
		if state == newest {
			return &Corroboration{Agreement: Seen, State: state}, nil
		}
		return &Corroboration{Agreement: SeenEarlier, State: state}, nil
	}

	if !slices.ContainsFunc(states, s.hasDigestOf) {
		return &Corroboration{Agreement: NotSeen, State: newest}, nil
	}
	var whyNot string
	for _, state := range slices.Backward(states) {
		reason := s.whyNotComparable(state)
		if reason == "" {
			result, err := s.compareWithState(state, policy)
			if err != nil || result.Agreement != NotCompared {
				return result, err
			}
			reason = result.Reason // An earlier state may have been read in full.
		}
		whyNot = cmp.Or(whyNot, reason)
	}
	return notCompared(whyNot), nil
}

// statesIn returns the states in which a log has read the server, the last seen last.
func (s *Server) statesIn(log *reader.Log) (states []*reader.State, whyNone string) {
	address := addressOf(s.observation.Subject)
	if s.packaged != nil {
		name, _ := release.Parse(s.packaged.pin.PURL) // The pin was made from a name.
		address = name.At("").PURL()
	}
	if address == "" {
		return nil, "it is a command, which may run another program on each machine"
	}
	states = log.StatesAt(func(target surface.Target) bool { return addressOf(target) == address })
	if len(states) == 0 {
		return nil, "the log does not follow it"
	}

	if s.packaged != nil {
		isOtherRelease := func(state *reader.State) bool { return state.Package().PURL != s.packaged.pin.PURL }
		states = slices.DeleteFunc(states, isOtherRelease)
		if len(states) == 0 {
			return nil, "the log has not observed this release"
		}
	} else {
		states = slices.DeleteFunc(states, func(state *reader.State) bool { return !s.isEvidence(state) })
	}
	slices.SortStableFunc(states, func(a, b *reader.State) int { return cmp.Compare(a.LastSeen, b.LastSeen) })
	return states, "the log has never been able to read it"
}

// isEvidence reports whether a state has something to compare: a listing, or how to sign in if that is all
// that this machine sees.
func (s *Server) isEvidence(state *reader.State) bool {
	recorded := state.Outline()
	return recorded.HasInventory() || recorded.ShowsOnlySignIn() && s.observation.ShowsOnlySignIn()
}

// addressOf returns one spelling of a target's URL, or "" for a command.
func addressOf(target surface.Target) string {
	_, afterScheme, isURL := strings.Cut(target.InputURL, "://")
	if !isURL || target.Hostname == "" {
		return target.InputURL
	}
	_, path, _ := strings.Cut(afterScheme, "/")
	return fmt.Sprintf("%s://%s:%d/%s", target.Scheme, target.Hostname, target.EffectivePort, strings.TrimSuffix(path, "/"))
}

// hasDigestOf reports whether this machine is offered the file that a state was observed from. It is true
// of a server that is no package, and of a state that has no digest to differ.
func (s *Server) hasDigestOf(state *reader.State) bool {
	if s.packaged == nil || state.Package().Integrity == "" {
		return true
	}
	return slices.Contains(strings.Fields(s.packaged.pin.Integrity), string(state.Package().Integrity))
}

// whyNotComparable names what would make an honest server list something else here, or returns "".
func (s *Server) whyNotComparable(state *reader.State) string {
	recorded := state.Outline()
	switch {
	case !s.isEvidence(state):
		return "the log could not read it"
	case s.packaged != nil && !s.packaged.isStartedAs(recorded.Subject):
		return "the log started it with other arguments, variables or rights"
	case s.packaged == nil && strings.Contains(s.entry.Source.URL, "?"):
		return "its URL has a query, which a log does not record"
	case compare.ObserversDiffer(recorded, s.observation):
		return "only one of this machine and the log had credentials"
	case recorded.Observer.Authenticated && s.packaged == nil:
		return "this machine and the log each had credentials, which may open different things"
	}
	return ""
}

func (p *packaged) isStartedAs(theirs surface.Target) bool {
	ours := p.source.Target()
	hasSameRights := p.pin.Needs != needsExec && theirs.Network == (p.pin.Needs == needsNetwork)
	return hasSameRights && ours.Bin == theirs.Bin && slices.Equal(ours.Args, theirs.Args) && maps.Equal(ours.Env, theirs.Env)
}

func (s *Server) compareWithState(state *reader.State, policy *Policy) (*Corroboration, error) {
	if !state.IsStored() {
		return &Corroboration{Agreement: NotSeen, State: state}, nil
	}
	recorded, err := state.Comparable()
	if err != nil {
		return nil, err
	}
	if !recorded.Repeatable() {
		return notCompared("the log did not read it in full"), nil
	}
	comparison := compare.Observations(recorded, s.observation, compare.Options{})
	counts := func(c change.Change) bool { return !policy.isVolatile(s.Name, c) }
	if !slices.ContainsFunc(comparison.Changes, counts) {
		return &Corroboration{Agreement: Seen, State: state}, nil
	}
	return &Corroboration{Agreement: NotSeen, State: state, Comparison: comparison}, nil
}

// notSeenChange returns the change that a policy judges. It has the fingerprint or the digest that this
// machine saw, so that a waiver of its content covers nothing else.
func (s *Server) notSeenChange() change.Change {
	c := change.Change{
		Code:       change.CodeNotSeenByRegistry,
		Class:      change.Indeterminate,
		EntityKind: change.EntityEndpoint,
		EntityID:   s.Name,
		Reason:     change.ReasonOtherListing,
		Message:    "the registry has never seen it list this; it has changed since the registry's last look, or shows you something else",
		After:      canon.Encode(s.observation.Fingerprints.Passport.Value),
	}
	switch {
	case !s.hasDigestOf(s.Registry.State):
		c.Reason = change.ReasonDigestChanged
		c.Message = "the registry was given another file for this release"
		c.After = canon.Encode(s.packaged.pin.Integrity)
	case s.packaged != nil:
		c.Message = "the registry has never seen this release list this; its dependencies may be newer here"
	}
	return c
}

func (p *page) corroboration(c *Corroboration) {
	if c == nil {
		return
	}
	switch c.Agreement {
	case Seen:
		p.line("The registry saw the same: %s, %s.", c.State.Ref, c.State.Span())
	case SeenEarlier:
		p.line("The registry saw the same, and has SINCE seen something else: %s, %s.", c.State.Ref, c.State.Span())
	case NotSeen:
		p.line("The registry saw something ELSE: %s, %s.", c.State.Ref, c.State.Span())
	case NotCompared:
		p.line("Not compared with the registry: %s.", c.Reason)
	}
	if c.Comparison != nil {
		p.line("From that to what this machine sees:")
		style := p.style
		style.Minor = true
		p.WriteString(style.Changes(c.Comparison.Changes, nil))
	}
}
