package compare

import (
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/surface"
)

// A Fate is what an observation shows of an earlier part that it did not read.
type Fate int

// The fates, from the least certain to the most.
const (
	Unknown Fate = iota
	// Unfollowed means that it may still be there, but nothing that we follow leads to it.
	Unfollowed
	// Gone means that it is no longer offered.
	Gone
)

type matcher struct {
	byOldID map[string]*Pair
	entries map[string]bool // the identifiers in the current catalogs
	// Each has the protocols of the parts that might declare others, and were not read.
	// A standing one was as broken before, so it hides nothing that was seen then.
	newlyUnread, standing map[surface.ProtocolName]bool
}

func newMatcher(olds, currents []*surface.Section) *matcher {
	m := &matcher{map[string]*Pair{}, map[string]bool{}, map[surface.ProtocolName]bool{}, map[surface.ProtocolName]bool{}}
	was := map[string]surface.Status{}
	for _, s := range olds {
		was[s.ID] = s.Status
	}
	for _, s := range currents {
		switch broken := s.Name != surface.WebMCP && (s.Unread() || s.PassedOver()); {
		case s.Failed(), broken && was[s.ID] != s.Status, was[s.ID] == surface.Valid && !s.Answered() && !absent(s):
			m.newlyUnread[s.Name] = true
		case broken:
			m.standing[s.Name] = true
		case s.Name == surface.ARD:
			entries, _ := schematree.At(s.Document.Decoded(), "entries")
			list, _ := entries.([]any)
			for _, entry := range list {
				m.entries[schematree.Text(entry, "identifier")] = true
			}
		}
	}
	return m
}

// hidden reports whether something that was not read might declare a part.
func (m *matcher) hidden(s *surface.Section) bool {
	by := func(protocol surface.ProtocolName) bool {
		return m.newlyUnread[protocol] || s.Carried && m.standing[protocol]
	}
	return by(surface.WebMCP) || by(surface.ARD) || s.Name == surface.MCP && by(surface.ServerCard)
}

// decide sets each Fate. A part is gone if its well-known path says so, or if all that
// declared it were read and no longer do, or are no longer declared themselves.
func (m *matcher) decide(pairs []*Pair) {
	for _, p := range pairs {
		switch c := p.Current; {
		case p.Old == nil || p.Old.Name == surface.WebMCP:
			continue
		case c == nil, absent(c) && len(p.Old.DeclaredBy) > 0:
			p.Fate = m.undeclared(p, map[*Pair]bool{})
		case absent(c):
			p.Fate = Gone
		case c.PassedOver():
			p.Fate = Unfollowed
		default:
			p.Fate = Unknown
		}
		if p.Fate == Gone && m.hidden(p.Old) {
			p.Fate = Unknown
		}
	}
}

// absent reports whether a well-known path says that nothing is there.
func absent(s *surface.Section) bool {
	return s.Status == surface.NotFound && s.Evidence == surface.Observed && s.Location != "" && len(s.DeclaredBy) == 0
}

// undeclared returns the least certain fate that follows from what declared a part.
func (m *matcher) undeclared(p *Pair, seen map[*Pair]bool) Fate {
	fate := Gone
	if seen[p] = true; len(p.Old.DeclaredBy) == 0 {
		return Unknown
	} else if slices.ContainsFunc(p.Old.DeclaredAs, func(id string) bool { return m.entries[id] }) {
		fate = Unfollowed
	}
	for _, id := range p.Old.DeclaredBy {
		switch by := m.byOldID[id]; {
		case by == nil:
			return Unknown
		case by.Current == nil && seen[by]:
		case by.Current == nil:
			fate = min(fate, m.undeclared(by, seen))
		case absent(by.Current), by.Current.PassedOver():
			fate = min(fate, Unfollowed)
		case !by.Current.Answered():
			return Unknown
		// An entry that has become unusable may be the one for p.
		case slices.ContainsFunc(by.Current.Skipped, func(digest string) bool { return !slices.Contains(by.Old.Skipped, digest) }):
			return Unknown
		}
	}
	return fate
}
