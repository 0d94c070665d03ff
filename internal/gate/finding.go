package gate

import "github.com/passport/passport/internal/model/change"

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
	// The waiver is one that applies, or else one that would but has expired.
	WaiverReason  string `json:"waiverReason,omitempty"`
	WaiverExpires string `json:"waiverExpires,omitempty"`
}

// judge decides the outcome of a change on a day, which is written as 2026-12-25.
func (p *Policy) judge(server string, c change.Change, today string) Finding {
	threshold := p.threshold
	for _, rule := range p.Rules {
		if rule.matches(server, c) {
			threshold = rule.threshold
		}
	}
	if !c.Class.AtLeast(threshold) {
		return Finding{Server: server, Change: c, Outcome: Allowed}
	}

	finding := Finding{Server: server, Change: c, Outcome: Failed}
	for _, waiver := range p.Waivers {
		// Of several waivers, the one that lasts longest counts.
		if waiver.matches(server, c) && waiver.lastDay > finding.WaiverExpires {
			finding.WaiverReason = waiver.Reason
			finding.WaiverExpires = waiver.lastDay
		}
	}
	if finding.WaiverExpires >= today {
		finding.Outcome = Waived
	}
	return finding
}
