package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/surface"
)

// A Pair is one part in two observations. Either side may be nil.
type Pair struct {
	Old, Current *surface.Section
	// Fate is what became of an old part that was not read this time.
	Fate Fate
}

// Part returns the newer side that there is.
func (p Pair) Part() surface.Part { return cmp.Or(p.Current, p.Old).Part }

// Pairs matches the parts of two observations, by their ids where it can.
func Pairs(old, current *surface.Observation) []Pair {
	olds, currents := old.Sections(), current.Sections()
	m := newMatcher(olds, currents)
	var all []*Pair
	for _, name := range protocolOrder(slices.Concat(olds, currents)) {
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
		joinAliases(pairs, old.Subject.Origin, current.Subject.Origin)
		m.decide(pairs)
		followMove(pairs)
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

// protocolOrder returns the protocol of every section, once. Those that declare other
// parts come first, since they decide what became of those.
func protocolOrder(sections []*surface.Section) []surface.ProtocolName {
	first := []surface.ProtocolName{surface.WebMCP, surface.ARD, surface.ServerCard, surface.MCP}
	var rest []surface.ProtocolName
	for _, section := range sections {
		if !slices.Contains(first, section.Name) {
			rest = append(rest, section.Name)
		}
	}
	slices.Sort(rest)
	return append(first, slices.Compact(rest)...)
}

var variable = regexp.MustCompile(`\{[^{}]*\}`)

// aliases returns what else a part is known by: its entries, and its whole address.
func aliases(p surface.Part, origin string) []string {
	if !strings.HasPrefix(p.Location, "/") {
		origin = ""
	}
	return append(slices.Clip(p.DeclaredAs), " "+origin+variable.ReplaceAllString(p.Location, "{}"))
}

// joinAliases finds each old part that is now declared under another id.
func joinAliases(pairs []*Pair, oldOrigin, origin string) {
	byAlias := map[string]*Pair{}
	for _, p := range slices.Backward(pairs) {
		if p.Current != nil {
			for _, alias := range aliases(p.Current.Part, origin) {
				byAlias[alias] = p
			}
		}
	}
	for _, from := range pairs {
		if from.Old == nil || from.Current != nil {
			continue
		}
		for _, alias := range aliases(from.Old.Part, oldOrigin) {
			if to := byAlias[alias]; to != nil && to.Current != nil {
				if from.Current = to.Current; to.Old == nil || !to.Old.Known() {
					*to = Pair{}
				}
				break
			}
		}
	}
}

// followMove joins the one document that went with the one that came. An endpoint's
// address is what callers rely on, so that is joined only if the user named it.
func followMove(pairs []*Pair) {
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
	if (from.Old.Location == "") != (to.Current.Location == "") && from.Current == nil || from.Fate == Gone && from.Old.Name != surface.MCP {
		from.Current, to.Current = to.Current, from.Current
		*to = Pair{Current: to.Current}
	}
}
