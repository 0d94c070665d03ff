package surface

import (
	"cmp"
	"slices"
)

// A Pair is one part in two observations. Either side may be nil.
type Pair struct {
	Old, Current *Section
	// Gone means that the newer observation shows that the old part is no longer
	// offered. If that is unset and Current was not read, nothing is known.
	Gone bool
}

// Part returns the newer side that there is.
func (p Pair) Part() Part { return cmp.Or(p.Current, p.Old).Part }

// Pairs matches the parts of two observations, by their ids where it can.
func Pairs(old, current *Observation) []Pair {
	m := matcher{byOldID: map[string]*Pair{}}
	olds, currents := old.Sections(), current.Sections()
	was := map[string]string{}
	for _, s := range olds {
		was[s.ID] = s.Status
	}
	m.unread = slices.ContainsFunc(currents, func(s *Section) bool {
		index := s.Name == ARD || s.Name == ServerCard
		// One that was broken in the same way before can hide nothing that was known.
		newlyBroken := !s.Answered() && was[s.ID] != s.Status && (len(s.DeclaredBy) > 0 || s.Status == Invalid)
		return index && newlyBroken || s.Failed() && (index || s.Name == WebMCP)
	})
	var all []*Pair
	// Those that declare others come first, since they decide what became of those.
	for _, name := range []string{WebMCP, ARD, ServerCard, MCP, A2A, OpenAPI} {
		var pairs []*Pair
		for _, s := range olds {
			if s.Name == name {
				m.byOldID[s.ID] = &Pair{Old: s}
				pairs = append(pairs, m.byOldID[s.ID])
			}
		}
		for _, s := range currents {
			if p := m.byOldID[s.ID]; s.Name == name && p != nil {
				p.Current = s
			} else if s.Name == name {
				pairs = append(pairs, &Pair{Current: s})
			}
		}
		m.decide(pairs)
		m.followMove(pairs)
		m.decide(pairs)
		all = append(all, pairs...)
	}
	var pairs []Pair
	for _, p := range all {
		if p.Old != nil || p.Current != nil {
			pairs = append(pairs, *p)
		}
	}
	return pairs
}

type matcher struct {
	byOldID map[string]*Pair
	unread  bool // something that might declare anything could not be read
}

// decide sets Gone. A part is gone if its well-known path says so, or if all that
// declared it were read and no longer do, or are no longer declared themselves.
func (m *matcher) decide(pairs []*Pair) {
	var undeclared func(p *Pair, seen map[*Pair]bool) bool
	undeclared = func(p *Pair, seen map[*Pair]bool) bool {
		seen[p] = true
		return len(p.Old.DeclaredBy) > 0 && !slices.ContainsFunc(p.Old.DeclaredBy, func(id string) bool {
			switch by := m.byOldID[id]; {
			case by == nil:
				return true
			case by.Current == nil:
				return !seen[by] && !undeclared(by, seen)
			default: // an entry that has become unusable may be the one for p
				return !by.Current.Answered() || slices.ContainsFunc(by.Current.Skipped, func(digest string) bool { return !slices.Contains(by.Old.Skipped, digest) })
			}
		})
	}
	for _, p := range pairs {
		switch c := p.Current; {
		case p.Old == nil || p.Old.Name == WebMCP || m.unread:
		case c == nil:
			p.Gone = undeclared(p, map[*Pair]bool{})
		default:
			p.Gone = c.Status == NotFound && c.Evidence == Observed && c.Location != "" && len(c.DeclaredBy) == 0 &&
				(len(p.Old.DeclaredBy) == 0 || undeclared(p, map[*Pair]bool{}))
		}
	}
}

// followMove joins the one document that went with the one that came. An endpoint's
// address is what callers rely on, so that is joined only if the user named it.
func (m *matcher) followMove(pairs []*Pair) {
	var went, came []*Pair
	for _, p := range pairs {
		if had, has := p.Old != nil && p.Old.Found(), p.Current != nil && p.Current.Found(); had && !has {
			went = append(went, p)
		} else if has && !had {
			came = append(came, p)
		}
	}
	if len(went) != 1 || len(came) != 1 {
		return
	}
	from, to := went[0], came[0]
	if (from.Old.Location == "") != (to.Current.Location == "") && from.Current == nil || from.Gone && from.Old.Name != MCP {
		from.Current, to.Current = to.Current, from.Current
		*to = Pair{Current: to.Current}
	}
}
