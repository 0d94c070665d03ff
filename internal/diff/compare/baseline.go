package compare

import (
	"slices"

	"github.com/passport/passport/internal/model/surface"
)

// Baseline returns what was last known of a service, given its observations from the oldest to the
// newest. It returns nil if none of them was conclusive.
//
// Each part comes from the newest observation that shows it. So an outage, a demand to log in or a
// list that was cut short neither hides a change nor has one reported twice. The result is only for
// comparing, since it may mix what was seen at different times.
func Baseline(history []*surface.Observation) *surface.Observation {
	var baseline *surface.Observation
	for _, observation := range history {
		if !observation.Conclusive {
			continue
		}
		if baseline == nil || !HasSameAccess(observation.Observer, baseline.Observer) {
			baseline = observation
			continue
		}
		baseline = advanceBaseline(baseline, observation)
	}
	return baseline
}

// HasSameAccess reports whether two observers were alike in having credentials, and in their scopes.
func HasSameAccess(a, b surface.Observer) bool {
	return a.Authenticated == b.Authenticated && slices.Equal(a.Scopes, b.Scopes)
}

// WithPublished returns a baseline with what its endpoints have since published about signing in, as a later
// baseline of another observer has it. That is the same for everyone, and its changes have been reported.
func WithPublished(baseline, later *surface.Observation) *surface.Observation {
	isForAnyone := func(a *surface.Authorization) bool { return a != nil && a.Metadata != surface.MetadataElsewhere }
	merged := *baseline
	merged.Parts = slices.Clone(baseline.Parts)
	for i, part := range merged.Parts {
		for _, laterPart := range later.Parts {
			if laterPart.ID == part.ID && isForAnyone(part.Authorization) && isForAnyone(laterPart.Authorization) {
				merged.Parts[i].Authorization = lastKnownAuthorization(part.Authorization, laterPart.Authorization)
			}
		}
	}
	return &merged
}

// advanceBaseline returns a newer observation, with its gaps filled from the baseline before it.
func advanceBaseline(baseline, newer *surface.Observation) *surface.Observation {
	merged := *newer
	merged.Inventory = surface.Inventory{}

	keptParts := map[string]bool{}
	for _, pair := range pairParts(baseline, newer) {
		section := lastKnown(pair)
		if section == nil || keptParts[section.ID] {
			continue
		}
		keptParts[section.ID] = true
		merged.Parts = append(merged.Parts, section.Part)
		merged.Capabilities = append(merged.Capabilities, section.Capabilities...)
	}

	// Each check keeps its newest decided finding.
	keptFindings := map[string]bool{}
	for _, finding := range slices.Concat(newer.Consistency.Findings, baseline.Consistency.Findings) {
		if !finding.Decided() || !keptParts[finding.Part] || keptFindings[finding.Key()] {
			continue
		}
		keptFindings[finding.Key()] = true
		merged.Consistency.Findings = append(merged.Consistency.Findings, finding)
	}
	return &merged
}

// lastKnown returns what a baseline keeps of a pair, or nil if it keeps nothing.
func lastKnown(pair partPair) *surface.Section {
	old := pair.old
	current := pair.current
	switch {
	case old == nil || pair.removal == removed:
		return current
	case current == nil:
		if old.HasEvidence() || len(old.DeclaredBy) > 0 {
			return carryOver(old)
		}
		return nil
	case current.Answered():
		return fillIncompleteLists(current, old)
	case current.Access != "":
		return withRefusal(old, current)
	case old.HasEvidence() || current.Failed():
		return carryOver(old)
	default:
		return current
	}
}

// carryOver returns a copy of a section, marked as one that the newest observation did not show.
func carryOver(section *surface.Section) *surface.Section {
	carried := *section
	carried.Carried = true
	return &carried
}

// withRefusal returns what an endpoint last showed, under the status with which it now refuses us.
// When the endpoint opens again, it is compared with what it showed.
func withRefusal(old, refusing *surface.Section) *surface.Section {
	merged := *old
	merged.Protocol = refusing.Protocol
	merged.Authorization = lastKnownAuthorization(old.Authorization, refusing.Authorization)
	merged.Revision = old.Revision
	merged.DeclaredBy = refusing.DeclaredBy
	merged.Carried = false
	return &merged
}

// fillIncompleteLists completes each list that was cut short from an earlier one that was whole.
func fillIncompleteLists(current, earlier *surface.Section) *surface.Section {
	merged := &surface.Section{Part: current.Part}
	merged.Lists = nil
	for _, list := range current.Lists {
		items := current.Of(list.Kind)
		earlierList := earlier.List(list.Kind)
		if list.Status == surface.Incomplete && earlierList.Complete && current.ID == earlier.ID {
			list = earlierList
			items = appendMissing(items, earlier.Of(list.Kind))
		}
		merged.Lists = append(merged.Lists, list)
		merged.Capabilities = append(merged.Capabilities, items...)
	}
	merged.Finalize()
	return merged
}

// appendMissing appends the earlier capabilities whose keys a list lacks.
func appendMissing(items, earlier []surface.Capability) []surface.Capability {
	listed := map[string]bool{}
	for _, item := range items {
		listed[item.Key] = true
	}
	for _, item := range earlier {
		if !listed[item.Key] {
			items = append(items, item)
		}
	}
	return items
}
