package reputation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/passport/passport/internal/model/agent"
)

// MaxListed bounds the domains and the value sources that a summary lists.
const MaxListed = 50

// A Coverage says how much of a list is there.
type Coverage struct {
	Included int64 `json:"included"`
	Total    int64 `json:"total"`
	Complete bool  `json:"complete"`
}

// NewCoverage describes a list that has some of total items.
func NewCoverage(included, total int) Coverage {
	return Coverage{int64(included), int64(total), included == total}
}

// A Score is the sum of some deltas, and what it rests on.
type Score struct {
	Score     int64 `json:"score"`
	Samples   int64 `json:"samples"`
	Successes int64 `json:"successes"`
	Partials  int64 `json:"partials"`
	Failures  int64 `json:"failures"`
	// SameOwner counts the samples from the subject's own owner, which move nothing.
	SameOwner int64 `json:"sameOwnerSamples"`
	// Owners counts the known owners, other than the subject's, that gave a sample.
	Owners int64 `json:"knownOwners"`
}

// A Domain is the score in one field of work.
type Domain struct {
	Domain string `json:"domain"`
	Score
}

// A Reputation is a subject's scores.
type Reputation struct {
	Policy  string `json:"policyVersion"`
	Overall Score  `json:"overall"`
	// Domains has those with the most samples, and then by name.
	Domains        []Domain `json:"domains"`
	DomainCoverage Coverage `json:"domainCoverage"`
}

// A Source is the value that one signer reported, under one owner.
type Source struct {
	Signer        string `json:"signer"`
	Owner         string `json:"owner,omitempty"`
	Independent   bool   `json:"independent"`
	Contributions int64  `json:"contributions"`
	Value         int64  `json:"value"`
}

// A NetworkValue is how much use others report having had from a subject. It has
// no cap, and is no measure of quality.
type NetworkValue struct {
	Policy                   string `json:"policyVersion"`
	Value                    int64  `json:"value"`
	IndependentValue         int64  `json:"independentValue"`
	Contributions            int64  `json:"contributions"`
	IndependentContributions int64  `json:"independentContributions"`
	// Sources has those of the most value, and then by signer.
	Sources        []Source `json:"sources"`
	SourceCoverage Coverage `json:"sourceCoverage"`
}

// A Tally adds up one subject's events.
type Tally struct {
	policies Policies
	overall  account
	domains  map[string]*account
	sources  map[Source]*Source // by all but its counts
}

// An account is a score with the uncapped sum of each owner's points.
type account struct {
	Score
	sums map[string]int64
}

// NewTally begins with no events. The policies must pass [Policies.Check].
func NewTally(p Policies) *Tally {
	return &Tally{policies: p, domains: map[string]*account{}, sources: map[Source]*Source{}}
}

// Add counts an event.
func (t *Tally) Add(e Event) Delta {
	value := valuePolicies[t.policies.NetworkValue]
	if units := value.units[e.Result]; units > 0 {
		key := Source{Signer: e.Signer, Owner: e.SignerOwner, Independent: value.independent(e.SignerOwner, e.SubjectOwner)}
		source := cmp.Or(t.sources[key], new(key))
		source.Contributions, source.Value, t.sources[key] = source.Contributions+1, source.Value+units, source
	}
	policy, domain := scorePolicies[t.policies.Reputation], cmp.Or(t.domains[e.Domain], new(account))
	t.domains[e.Domain] = domain
	return Delta{t.overall.add(policy, e), domain.add(policy, e)}
}

// add returns how far the event moved its owner's capped sum.
func (a *account) add(p scorePolicy, e Event) (delta int64) {
	a.Samples++
	switch e.Result {
	case agent.Success:
		a.Successes++
	case agent.Partial:
		a.Partials++
	case agent.Failure:
		a.Failures++
	}
	if sameOwner(e.SignerOwner, e.SubjectOwner) {
		a.SameOwner++
		return 0
	}
	if a.sums == nil {
		a.sums = map[string]int64{}
	}
	before, seen := a.sums[e.SignerOwner]
	if !seen && e.SignerOwner != "" {
		a.Owners++
	}
	after := before + p.pointsFor(e)
	capped := func(sum int64) int64 { return max(-p.ownerCap, min(p.ownerCap, sum)) }
	a.sums[e.SignerOwner], delta = after, capped(after)-capped(before)
	a.Score.Score += delta
	return delta
}

// Reputation returns the scores so far.
func (t *Tally) Reputation() Reputation {
	var domains []Domain
	for name, a := range t.domains {
		domains = append(domains, Domain{name, a.Score})
	}
	slices.SortFunc(domains, func(a, b Domain) int {
		return cmp.Or(cmp.Compare(b.Samples, a.Samples), cmp.Compare(a.Domain, b.Domain))
	})
	listed := min(len(domains), MaxListed)
	return Reputation{t.policies.Reputation, t.overall.Score, domains[:listed], NewCoverage(listed, len(domains))}
}

// NetworkValue returns the value so far.
func (t *Tally) NetworkValue() NetworkValue {
	v := NetworkValue{Policy: t.policies.NetworkValue}
	for s := range maps.Values(t.sources) {
		v.Sources, v.Value, v.Contributions = append(v.Sources, *s), v.Value+s.Value, v.Contributions+s.Contributions
		if s.Independent {
			v.IndependentValue, v.IndependentContributions = v.IndependentValue+s.Value, v.IndependentContributions+s.Contributions
		}
	}
	rank := map[bool]int{false: 1}
	slices.SortFunc(v.Sources, func(a, b Source) int {
		return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Signer, b.Signer), cmp.Compare(a.Owner, b.Owner), rank[a.Independent]-rank[b.Independent])
	})
	listed := min(len(v.Sources), MaxListed)
	v.Sources, v.SourceCoverage = v.Sources[:listed], NewCoverage(listed, len(v.Sources))
	return v
}
