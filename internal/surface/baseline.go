package surface

import "slices"

// Baseline returns what was last known of a service, given its observations from
// the oldest to the newest, or nil if none was conclusive. Each part is from the
// newest that shows it, so an outage, a login wall or a list that was cut short
// neither hides a change nor reports one twice.
func Baseline(history []*Observation) *Observation {
	var known *Observation
	for _, o := range history {
		switch {
		case !o.Conclusive:
		case known == nil || o.Observer.Authenticated != known.Observer.Authenticated:
			known = o
		default:
			known = o.over(known)
		}
	}
	return known
}

// Known reports whether the part showed anything that could be lost.
func (p Part) Known() bool {
	return p.Access != "" && (p.Status != NotDetected || p.Document.Value != nil)
}

// over completes an observation from what was known before it. The result is only
// for comparing: a part behind a wall keeps what it last showed.
func (o *Observation) over(known *Observation) *Observation {
	merged, kept := new(*o), map[string]bool{}
	merged.Inventory = Inventory{}
	for _, p := range Pairs(known, o) {
		s := p.Current
		switch {
		case p.Old == nil || p.Fate == Gone:
		case s == nil && (p.Old.Known() || len(p.Old.DeclaredBy) > 0):
			s = p.Old.carried()
		case s == nil:
		case s.Answered():
			s = s.over(p.Old)
		case s.Access != "":
			s = &Section{p.Old.Part, p.Old.Capabilities}
			s.Protocol, s.DeclaredBy, s.Carried = p.Current.Protocol, p.Current.DeclaredBy, false
			s.Revision = p.Old.Revision
		case p.Old.Known() || s.Failed():
			s = p.Old.carried()
		}
		if s != nil && !kept[s.ID] {
			kept[s.ID], merged.Parts, merged.Capabilities = true, append(merged.Parts, s.Part), append(merged.Capabilities, s.Capabilities...)
		}
	}
	decided := map[string]bool{}
	for _, f := range slices.Concat(o.Consistency.Findings, known.Consistency.Findings) {
		if f.Decided() && kept[f.Part] && !decided[f.Key()] {
			decided[f.Key()], merged.Consistency.Findings = true, append(merged.Consistency.Findings, f)
		}
	}
	return merged
}

func (s *Section) carried() *Section {
	c := new(*s)
	c.Carried = true
	return c
}

// over completes each list that is not whole from an earlier one that was.
func (s *Section) over(earlier *Section) *Section {
	merged := &Section{Part: s.Part}
	merged.Lists = nil
	for _, l := range s.Lists {
		items := s.Of(l.Kind)
		if old := earlier.List(l.Kind); l.Status == Incomplete && old.Complete && s.ID == earlier.ID {
			seen := map[string]bool{}
			for _, c := range items {
				seen[c.Key] = true
			}
			l, items = old, append(items, slices.DeleteFunc(earlier.Of(l.Kind), func(c Capability) bool { return seen[c.Key] })...)
		}
		merged.Lists, merged.Capabilities = append(merged.Lists, l), append(merged.Capabilities, items...)
	}
	merged.settle()
	return merged
}
