package compare

import (
	"slices"

	"github.com/passport/passport/internal/model/surface"
)

// Baseline returns what was last known of a service, given its observations from
// the oldest to the newest, or nil if none was conclusive. Each part is from the
// newest that shows it, so an outage, a login wall or a list that was cut short
// neither hides a change nor reports one twice.
func Baseline(history []*surface.Observation) *surface.Observation {
	var last *surface.Observation
	for _, o := range history {
		switch {
		case !o.Conclusive:
		case last == nil || o.Observer.Authenticated != last.Observer.Authenticated:
			last = o
		default:
			last = completeObservation(o, last)
		}
	}
	return last
}

// completeObservation completes an observation from what was known before it. The result is only
// for comparing: a part behind a wall keeps what it last showed.
func completeObservation(o, last *surface.Observation) *surface.Observation {
	merged, kept := new(*o), map[string]bool{}
	merged.Inventory = surface.Inventory{}
	for _, p := range Pairs(last, o) {
		s := p.Current
		switch {
		case p.Old == nil || p.Fate == Gone:
		case s == nil && (p.Old.Known() || len(p.Old.DeclaredBy) > 0):
			s = carried(p.Old)
		case s == nil:
		case s.Answered():
			s = completeLists(s, p.Old)
		case s.Access != "":
			s = &surface.Section{Part: p.Old.Part, Capabilities: p.Old.Capabilities}
			s.Protocol, s.DeclaredBy, s.Carried = p.Current.Protocol, p.Current.DeclaredBy, false
			s.Revision = p.Old.Revision
		case p.Old.Known() || s.Failed():
			s = carried(p.Old)
		}
		if s != nil && !kept[s.ID] {
			kept[s.ID], merged.Parts, merged.Capabilities = true, append(merged.Parts, s.Part), append(merged.Capabilities, s.Capabilities...)
		}
	}
	decided := map[string]bool{}
	for _, f := range slices.Concat(o.Consistency.Findings, last.Consistency.Findings) {
		if f.Decided() && kept[f.Part] && !decided[f.Key()] {
			decided[f.Key()], merged.Consistency.Findings = true, append(merged.Consistency.Findings, f)
		}
	}
	return merged
}

func carried(s *surface.Section) *surface.Section {
	c := new(*s)
	c.Carried = true
	return c
}

// completeLists completes each list that is not whole from an earlier one that was.
func completeLists(s, earlier *surface.Section) *surface.Section {
	merged := &surface.Section{Part: s.Part}
	merged.Lists = nil
	for _, l := range s.Lists {
		items := s.Of(l.Kind)
		if old := earlier.List(l.Kind); l.Status == surface.Incomplete && old.Complete && s.ID == earlier.ID {
			seen := map[string]bool{}
			for _, c := range items {
				seen[c.Key] = true
			}
			l, items = old, append(items, slices.DeleteFunc(earlier.Of(l.Kind), func(c surface.Capability) bool { return seen[c.Key] })...)
		}
		merged.Lists, merged.Capabilities = append(merged.Lists, l), append(merged.Capabilities, items...)
	}
	merged.Settle()
	return merged
}
