package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/surface"
)

// These are the reasons that a receipt gives for keeping less than a service sent.
const (
	reasonOverBudget = "keeping all of it would add over ten times its size to the site"
	reasonUnstorable = "what it sent cannot be stored in a form that readers accept"
)

// withinBudget returns as much of an observation as may be published. A list of very many tiny items
// is cut short, and says so. An observation that is too large for any other reason is not kept at all.
func withinBudget(seen *surface.Observation) *surface.Observation {
	for seen.HasInventory() {
		stored, err := canon.MarshalExact(seen.Inventory)
		if err != nil {
			return inconclusive(seen, reasonUnstorable)
		}
		if budget.Fits(&seen.Inventory, len(stored)) {
			break
		}

		sections := seen.Sections()
		if !halveLongestList(sections) {
			return inconclusive(seen, reasonOverBudget)
		}
		seen = withSections(seen, sections...)
	}
	return seen
}

// halveLongestList drops the second half of the longest list that any MCP server has. It reports
// whether there was a list long enough to be the cause of the size.
func halveLongestList(sections []*surface.Section) bool {
	const shortList = 500

	section, longest := longestList(sections)
	if longest.Count <= shortList {
		return false
	}

	whole := *section
	section.Reason = reasonOverBudget
	section.Lists = nil
	section.Capabilities = nil
	for _, list := range whole.Lists {
		items := whole.Of(list.Kind)
		if list.Kind == longest.Kind {
			items = slices.Clip(items[:len(items)/2])
			list.Status = surface.Incomplete
			list.TruncatedReason = "byte_limit"
			list.Notes = []string{reasonOverBudget}
		}
		section.Add(list, items)
	}
	return true
}

// longestList returns the longest list among the MCP sections, with the section that has it.
func longestList(sections []*surface.Section) (owner *surface.Section, longest surface.List) {
	for _, section := range sections {
		if section.Name != surface.MCP {
			continue
		}
		for _, list := range section.Lists {
			if list.Count > longest.Count {
				owner = section
				longest = list
			}
		}
	}
	return owner, longest
}

// inconclusive returns the observation that stands in for one that cannot be published.
func inconclusive(seen *surface.Observation, reason string) *surface.Observation {
	attempt := surface.Protocol{Name: seen.Parts[0].Name, Status: surface.Truncated, Reason: reason}
	return withSections(seen, &surface.Section{Part: surface.Part{Protocol: attempt}})
}

// withSections returns an observation of the same subject at the same time, with other content.
func withSections(seen *surface.Observation, sections ...*surface.Section) *surface.Observation {
	changed := known.Protocols.New(seen.Subject, seen.Observer, sections...)
	changed.InspectedAt = seen.InspectedAt
	changed.Package = seen.Package
	changed.Consistency = consistency.Of(changed)
	return changed
}
