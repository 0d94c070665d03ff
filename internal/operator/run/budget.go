package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/surface"
)

const pastBudget = "keeping all of it would add over ten times its size to the site"

// withinBudget returns as much of an observation as may be published. Lists of very many
// tiny items are cut short, and say so. Whatever else is too large is not kept at all.
func withinBudget(seen *surface.Observation) *surface.Observation {
	for seen.HasInventory() {
		stored, err := canon.MarshalExact(seen.Inventory)
		if err != nil {
			return notKept(seen, cannotBeStored)
		}
		if budget.Fits(&seen.Inventory, len(stored)) {
			break
		}
		sections := seen.Sections()
		if !halveLongestList(sections) {
			return notKept(seen, pastBudget)
		}
		seen = withSections(seen, sections...)
	}
	return seen
}

// halveLongestList drops the second half of the longest list of any MCP server. It
// reports whether there was one long enough to be the cause of the size.
func halveLongestList(sections []*surface.Section) bool {
	const shortList = 500
	var owner *surface.Section
	var longest surface.List
	for _, section := range sections {
		for _, list := range section.Lists {
			if section.Name == surface.MCP && list.Count > longest.Count {
				owner = section
				longest = list
			}
		}
	}
	if longest.Count <= shortList {
		return false
	}
	whole := *owner
	owner.Reason = pastBudget
	owner.Lists = nil
	owner.Capabilities = nil
	for _, list := range whole.Lists {
		items := whole.Of(list.Kind)
		if list.Kind == longest.Kind {
			items = slices.Clip(items[:len(items)/2])
			list.Status = surface.Incomplete
			list.TruncatedReason = "byte_limit"
			list.Notes = []string{pastBudget}
		}
		owner.Add(list, items)
	}
	return true
}

// notKept returns an inconclusive observation in place of one that cannot be published.
func notKept(seen *surface.Observation, reason string) *surface.Observation {
	attempt := surface.Protocol{Name: seen.Parts[0].Name, Status: surface.Truncated, Reason: reason}
	return withSections(seen, &surface.Section{Part: surface.Part{Protocol: attempt}})
}

func withSections(seen *surface.Observation, sections ...*surface.Section) *surface.Observation {
	changed := known.Protocols.New(seen.Subject, seen.Observer, sections...)
	changed.InspectedAt = seen.InspectedAt
	changed.Consistency = consistency.Of(changed)
	return changed
}

const cannotBeStored = "what it sent cannot be stored in a form that readers accept"
