package reputation

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/model/agent"
)

// A Tally adds up one subject's events.
type Tally struct {
	policies Policies
	overall  *account
	domains  map[string]*account
	sources  map[sourceKey]*Source
}

// A sourceKey is what tells one [Source] from another.
type sourceKey struct {
	signer      string
	owner       string
	independent bool
}

// NewTally begins with no events. The policies must pass [Policies.Check].
func NewTally(policies Policies) *Tally {
	return &Tally{
		policies: policies,
		overall:  newAccount(),
		domains:  map[string]*account{},
		sources:  map[sourceKey]*Source{},
	}
}

// Add counts an event, and returns how far it moved the scores.
func (t *Tally) Add(event Event) Delta {
	t.addValue(event)

	domain := t.domains[event.Domain]
	if domain == nil {
		domain = newAccount()
		t.domains[event.Domain] = domain
	}
	policy := scorePolicies[t.policies.Reputation]
	return Delta{
		Overall: t.overall.add(policy, event),
		Domain:  domain.add(policy, event),
	}
}

// addValue credits an event's units to its signer.
func (t *Tally) addValue(event Event) {
	policy := valuePolicies[t.policies.NetworkValue]
	units := policy.units[event.Result]
	if units <= 0 {
		return
	}

	key := sourceKey{
		signer:      event.Signer,
		owner:       event.SignerOwner,
		independent: policy.independent(event.SignerOwner, event.SubjectOwner),
	}
	source := t.sources[key]
	if source == nil {
		source = &Source{Signer: key.signer, Owner: key.owner, Independent: key.independent}
		t.sources[key] = source
	}
	source.Contributions++
	source.Value += units
}

// An account is one score, overall or in a domain.
type account struct {
	total Score
	// ownerSums has the sum of each owner's points, before the cap. Unknown owners share the key "".
	ownerSums map[string]int64
}

func newAccount() *account {
	return &account{ownerSums: map[string]int64{}}
}

// add counts an event, and returns how far it moved its owner's capped sum.
func (a *account) add(policy scorePolicy, event Event) int64 {
	a.total.Samples++
	switch event.Result {
	case agent.Success:
		a.total.Successes++
	case agent.Partial:
		a.total.Partials++
	case agent.Failure:
		a.total.Failures++
	}
	if sameOwner(event.SignerOwner, event.SubjectOwner) {
		a.total.SameOwner++
		return 0
	}

	before, seen := a.ownerSums[event.SignerOwner]
	if !seen && event.SignerOwner != "" {
		a.total.Owners++
	}
	after := before + policy.pointsFor(event)
	a.ownerSums[event.SignerOwner] = after

	delta := policy.capped(after) - policy.capped(before)
	a.total.Score += delta
	return delta
}

// Reputation returns the scores so far.
func (t *Tally) Reputation() Reputation {
	var domains []Domain
	for name, account := range t.domains {
		domains = append(domains, Domain{Domain: name, Score: account.total})
	}
	slices.SortFunc(domains, func(a, b Domain) int {
		return cmp.Or(cmp.Compare(b.Samples, a.Samples), cmp.Compare(a.Domain, b.Domain))
	})

	listed := min(len(domains), MaxListed)
	return Reputation{
		Policy:         t.policies.Reputation,
		Overall:        t.overall.total,
		Domains:        domains[:listed],
		DomainCoverage: NewCoverage(listed, len(domains)),
	}
}

// NetworkValue returns the value so far.
func (t *Tally) NetworkValue() NetworkValue {
	value := NetworkValue{Policy: t.policies.NetworkValue}
	var sources []Source
	for _, source := range t.sources {
		sources = append(sources, *source)
		value.Value += source.Value
		value.Contributions += source.Contributions
		if source.Independent {
			value.IndependentValue += source.Value
			value.IndependentContributions += source.Contributions
		}
	}
	slices.SortFunc(sources, compareSources)

	listed := min(len(sources), MaxListed)
	value.Sources = sources[:listed]
	value.SourceCoverage = NewCoverage(listed, len(sources))
	return value
}

// compareSources puts the source of more value first. Snapshots sign the order, so no two sources tie.
func compareSources(a, b Source) int {
	order := cmp.Or(
		cmp.Compare(b.Value, a.Value),
		cmp.Compare(a.Signer, b.Signer),
		cmp.Compare(a.Owner, b.Owner),
	)
	switch {
	case order != 0 || a.Independent == b.Independent:
		return order
	case a.Independent:
		return -1
	}
	return 1
}
