// Package reputation adds up outcomes under a named policy.
//
// Policies use integers only, and a published one never changes: snapshots name
// theirs, and are verified under it for ever. Totals do not depend on the order
// of the outcomes, so whoever seals them cannot steer a score. docs/reference/reputation.md
// states each policy for people.
package reputation

import (
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/agent"
)

// UnknownPolicy is the code for a policy that this release does not have. Its results are never guessed.
const UnknownPolicy problem.Code = "UNKNOWN_POLICY"

// The names of the policies.
const (
	ScoreV1 = "passport-reputation-v1"
	ValueV1 = "passport-network-value-v1"
	ValueV2 = "passport-network-value-v2"
)

// Policies names one policy of each kind.
type Policies struct {
	Reputation   string `json:"reputation" toml:"reputation"`
	NetworkValue string `json:"networkValue" toml:"network_value"`
}

// Default is what a registry uses unless it names others.
var Default = Policies{Reputation: ScoreV1, NetworkValue: ValueV2}

// A scorePolicy says how outcomes move a score.
type scorePolicy struct {
	points map[agent.Result]int64
	// ownerCap bounds, in both directions, what one owner's outcomes add up to:
	// overall, and in each domain. All unknown owners count as one.
	ownerCap int64
}

// A valuePolicy says what an outcome adds to a network value, and when its signer is independent.
type valuePolicy struct {
	units       map[agent.Result]int64
	independent func(signerOwner, subjectOwner string) bool
}

var scorePolicies = map[string]scorePolicy{
	ScoreV1: {
		points:   map[agent.Result]int64{agent.Success: 10, agent.Partial: 3, agent.Failure: -10},
		ownerCap: 100,
	},
}

var unitsV1 = map[agent.Result]int64{agent.Success: 2, agent.Partial: 1}

var valuePolicies = map[string]valuePolicy{
	ValueV1: {units: unitsV1, independent: notKnownToBeSame},
	ValueV2: {units: unitsV1, independent: knownToDiffer},
}

// sameOwner reports whether two owners are known, and are the same.
func sameOwner(a, b string) bool { return a != "" && a == b }

func notKnownToBeSame(a, b string) bool { return !sameOwner(a, b) }

func knownToDiffer(a, b string) bool { return a != "" && b != "" && a != b }

// Check refuses a policy that this release does not know.
func (p Policies) Check() error {
	if err := checkKnown(scorePolicies, p.Reputation); err != nil {
		return err
	}
	return checkKnown(valuePolicies, p.NetworkValue)
}

func checkKnown[T any](policies map[string]T, name string) error {
	if _, ok := policies[name]; ok {
		return nil
	}
	names := strings.Join(slices.Sorted(maps.Keys(policies)), " and ")
	return UnknownPolicy.Errorf("this release does not know the policy %s; it knows %s", text.Quote(name), names)
}

// An Event is all that a policy knows of an outcome. An unknown owner is empty.
type Event struct {
	Signer       string
	SignerOwner  string
	SubjectOwner string
	Domain       string
	Result       agent.Result
}

// A Delta is how far one event moved the scores.
type Delta struct {
	Overall int64 `json:"delta"`
	Domain  int64 `json:"domainDelta"`
}

// Possible reports whether some history could give an event this delta. The cap on an owner can
// shrink an event's points to nothing, but it never enlarges them or changes their sign.
func (p Policies) Possible(event Event, delta Delta) bool {
	points := scorePolicies[p.Reputation].pointsFor(event)
	inRange := func(moved int64) bool { return min(0, points) <= moved && moved <= max(0, points) }
	return inRange(delta.Overall) && inRange(delta.Domain)
}

func (p scorePolicy) pointsFor(e Event) int64 {
	if sameOwner(e.SignerOwner, e.SubjectOwner) {
		return 0
	}
	return p.points[e.Result]
}

// capped returns how much of the sum of one owner's points counts.
func (p scorePolicy) capped(sum int64) int64 {
	return max(-p.ownerCap, min(p.ownerCap, sum))
}
