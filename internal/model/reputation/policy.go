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

// UnknownPolicy is the refusal to guess what a policy would say.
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
var Default = Policies{ScoreV1, ValueV2}

type scorePolicy struct {
	points map[agent.Result]int64
	// ownerCap bounds, in both directions, what one owner's outcomes add up to:
	// overall, and in each domain. All unknown owners count as one.
	ownerCap int64
}

type valuePolicy struct {
	units       map[agent.Result]int64
	independent func(signerOwner, subjectOwner string) bool
}

var scorePolicies = map[string]scorePolicy{
	ScoreV1: {map[agent.Result]int64{agent.Success: 10, agent.Partial: 3, agent.Failure: -10}, 100},
}

var unitsV1 = map[agent.Result]int64{agent.Success: 2, agent.Partial: 1}

var valuePolicies = map[string]valuePolicy{
	ValueV1: {unitsV1, func(a, b string) bool { return !sameOwner(a, b) }},
	ValueV2: {unitsV1, func(a, b string) bool { return a != "" && b != "" && a != b }},
}

func sameOwner(a, b string) bool { return a != "" && a == b }

// Check refuses a policy that this release does not know.
func (p Policies) Check() error {
	if err := known(scorePolicies, p.Reputation); err != nil {
		return err
	}
	return known(valuePolicies, p.NetworkValue)
}

func known[T any](policies map[string]T, name string) error {
	if _, ok := policies[name]; !ok {
		return UnknownPolicy.Errorf("this release does not know the policy %s; it knows %s", text.Quote(name), strings.Join(slices.Sorted(maps.Keys(policies)), " and "))
	}
	return nil
}

// An Event is all that a policy knows of an outcome. An unknown owner is empty.
type Event struct {
	Signer, SignerOwner, SubjectOwner string
	Domain                            string
	Result                            agent.Result
}

// A Delta is how far one event moved the scores.
type Delta struct {
	Overall int64 `json:"delta"`
	Domain  int64 `json:"domainDelta"`
}

// Possible reports whether an event could have had this delta, after any history.
func (p Policies) Possible(e Event, d Delta) bool {
	points := scorePolicies[p.Reputation].pointsFor(e)
	within := func(n int64) bool { return min(0, points) <= n && n <= max(0, points) }
	return within(d.Overall) && within(d.Domain)
}

func (p scorePolicy) pointsFor(e Event) int64 {
	if sameOwner(e.SignerOwner, e.SubjectOwner) {
		return 0
	}
	return p.points[e.Result]
}
