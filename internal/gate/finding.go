package gate

import (
	"slices"

	"github.com/passport/passport/internal/gate/uses"
	"github.com/passport/passport/internal/model/change"
)

// An Outcome is what a policy makes of a change.
type Outcome string

// The outcomes.
const (
	Failed  Outcome = "failed"
	Waived  Outcome = "waived"
	Allowed Outcome = "allowed"
)

// A Finding is a change and its outcome.
type Finding struct {
	Server string `json:"server"`
	change.Change
	Outcome Outcome `json:"outcome"`
	// Content is the digest by which a waiver names exactly this change.
	Content string `json:"content"`
	// Volatile means that the policy allows the change since it comes at every listing.
	Volatile bool `json:"volatile,omitzero"`
	// The waiver is one that applies, or else one that would but has expired.
	WaiverReason  string `json:"waiverReason,omitempty"`
	WaiverExpires string `json:"waiverExpires,omitempty"`
	// Mentions are the places in the project that name a tool which is gone or broken.
	Mentions []uses.Mention `json:"mentions,omitempty"`

	// toolHints are those that the tool declares, if the change is to one.
	toolHints map[string]bool
}

// reaches reports whether a change fails at a threshold. What is unreviewed needs review, whatever its class.
func reaches(c change.Change, threshold change.Class) bool {
	return c.Class.AtLeast(threshold) || c.Unreviewed && change.Indeterminate.AtLeast(threshold)
}

func needsReview(c change.Change) bool {
	return reaches(c, change.Indeterminate)
}

// judge decides the outcome of a finding on a day, which is written as 2026-12-25.
func (p *Policy) judge(f Finding, today string) Finding {
	f.Content = contentOf(f.Change)
	f.Outcome = Failed
	if f.Code == change.CodeLaunchChanged {
		return f // Only a lock accepts it, since nothing is known of what it would offer.
	}
	f.Volatile = p.isVolatile(f.Server, f.Change)
	if f.Volatile || f.Code != change.CodeToolForbidden && !p.refuses(f) {
		f.Outcome = Allowed
		return f
	}

	// The waiver that counts is the one that ends first, of those that last longest for each entity.
	for i, entity := range f.entities() {
		var longest Waiver
		for _, waiver := range p.Waivers {
			if waiver.covers(f, entity) && waiver.lastDay > longest.lastDay {
				longest = waiver
			}
		}
		if i == 0 || longest.lastDay < f.WaiverExpires {
			f.WaiverReason = longest.Reason
			f.WaiverExpires = longest.lastDay
		}
	}
	if f.WaiverExpires >= today {
		f.Outcome = Waived
	}
	return f
}

// entities returns what a policy may call the things that a change is to. A change to a component is one
// to each of its operations, and passes only if it passes for all. Those that are not listed have no name.
func (f Finding) entities() []string {
	switch {
	case f.Operations == nil:
		return []string{f.EntityID}
	case f.MoreOperations > 0:
		return append(slices.Clone(f.Operations), "")
	}
	return f.Operations
}

func (p *Policy) refuses(f Finding) bool {
	return slices.ContainsFunc(f.entities(), func(entity string) bool {
		threshold := p.threshold
		for _, rule := range p.Rules {
			isForEntity := rule.Entity == "" || rule.Entity == entity || rule.Entity == f.EntityID
			if !rule.Forbid && isForEntity && rule.matches(f) {
				threshold = rule.threshold
			}
		}
		return reaches(f.Change, threshold)
	})
}
