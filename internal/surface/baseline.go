package surface

import "slices"

// Baseline returns what was last known of a service, given its observations from
// the oldest to the newest, or nil if none was conclusive. Each part is from the
// newest that shows it, so an outage, a login wall or a list that was cut short
// neither hides a change nor reports one twice.
func Baseline(history []*Observation) *Observation {
	var known *Observation
	for _, o := range history {
		p := o.MCP()
		switch {
		case p.Access == "":
		case known == nil || p.Observer.Authenticated != known.MCP().Observer.Authenticated:
			known = new(*o)
		case !p.Answered():
			p.Revision = known.MCP().Revision
			known.Protocols = []Protocol{p}
		default:
			known = New(o.Subject, p, o.over(known.Inventory))
		}
	}
	return known
}

// over completes each list that is not whole from an earlier one that was.
func (inv *Inventory) over(earlier Inventory) Inventory {
	merged := Inventory{Server: inv.Server}
	for _, l := range inv.Lists {
		items := inv.Of(l.Kind)
		if old := earlier.List(l.Kind); l.Status == Incomplete && old.Complete {
			seen := map[string]bool{}
			for _, c := range items {
				seen[c.Key] = true
			}
			l, items = old, append(items, slices.DeleteFunc(earlier.Of(l.Kind), func(c Capability) bool { return seen[c.Key] })...)
		}
		merged.Lists, merged.Capabilities = append(merged.Lists, l), append(merged.Capabilities, items...)
	}
	return merged
}
