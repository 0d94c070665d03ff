// Package search finds tools across all the services of a registry.
//
// It reads the newest signed inventory of every service, and uses no index of the site's. That costs a
// request for each object, and means that a host can neither add a match nor hide one.
package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/fetch"
)

// A Result is the outcome of a search.
type Result struct {
	// Matches has the best first. Total counts them before they were cut to the limit.
	Matches []Match `json:"matches"`
	Total   int     `json:"total"`
	// Searched counts the services whose inventories were read.
	Searched int `json:"services_searched"`
	// Gaps are the services that may have a tool which was not searched.
	Gaps []Gap        `json:"gaps"`
	Log  reader.Basis `json:"log"`
}

// A Match is one tool. Its name and description are the service's own text.
type Match struct {
	Slug string `json:"slug"`
	// Ref names the state that has the tool. LastSeen is the issuer's claim.
	Ref         string                 `json:"ref"`
	LastSeen    string                 `json:"last_seen"`
	Release     string                 `json:"release,omitempty"`
	Kind        surface.CapabilityKind `json:"kind"`
	Name        string                 `json:"name"`
	Description string                 `json:"description"`
	// Hints are those that the tool declares. Nothing checks that they are true.
	Hints   []string `json:"hints"`
	FoundIn []Field  `json:"found_in"`

	weight int
}

// A Gap is a service whose present tools are not all known.
type Gap struct {
	Slug   string `json:"slug"`
	Reason string `json:"reason"`
}

// A service is one to search.
type service struct {
	slug  string
	state standing.ServiceState
}

// Run searches a log, which must be of every subject. It returns at most limit matches, or all if that is 0.
func Run(ctx context.Context, log *reader.Log, query *Query, limit int) (*Result, error) {
	result := &Result{Log: log.Basis}
	byInventory := result.chooseServices(log)

	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fetch.Parallel)
	for _, services := range byInventory {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			matches, err := query.search(log, services)
			mu.Lock()
			defer mu.Unlock()
			result.Matches = append(result.Matches, matches...)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	slices.SortStableFunc(result.Matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Slug, b.Slug), cmp.Compare(a.Name, b.Name))
	})
	result.Total = len(result.Matches)
	if limit > 0 {
		result.Matches = result.Matches[:min(limit, result.Total)]
	}
	return result, nil
}

// chooseServices notes the gaps, and returns the services to search by the hashes of their inventories.
func (r *Result) chooseServices(log *reader.Log) map[string][]service {
	byInventory := map[string][]service{}
	for _, slug := range log.Ledger.Subjects() {
		subject := log.Ledger.Standing(slug)
		if subject.Kind() != kind.Service {
			continue
		}
		state := subject.ServiceState
		gap := gapOf(state)
		if gap != "" {
			r.Gaps = append(r.Gaps, Gap{Slug: slug, Reason: gap})
		}
		if state.Answered == nil || log.Ledger.KeyRevoked(state.Answered.KeyID) {
			continue
		}
		hash := string(state.Answered.Observed().InventoryHash)
		byInventory[hash] = append(byInventory[hash], service{slug: slug, state: state})
		r.Searched++
	}
	return byInventory
}

func gapOf(state standing.ServiceState) string {
	status := state.Latest.Observed().Status
	switch {
	case state.KeyRevoked:
		return "its newest observation is under a revoked key"
	case state.Answered == nil:
		return "it has no inventory (" + string(status) + ")"
	case state.Unstored != nil:
		return "its newest inventory was not stored, so an older one was searched"
	case state.Answered != state.Latest:
		return "it could not be read last time (" + string(status) + "), so an older inventory was searched"
	case status != surface.Valid && status != surface.NotDetected:
		return "it was read only in part"
	}
	return ""
}

// search returns the matches in some services that have the same inventory.
func (q *Query) search(log *reader.Log, services []service) ([]Match, error) {
	observation, err := log.Restore(services[0].state.Answered)
	if err != nil {
		return nil, err
	}
	var matches []Match
	for _, capability := range observation.Capabilities {
		if !slices.Contains(callable, capability.Kind) {
			continue
		}
		t := toolOf(capability)
		for _, s := range services {
			match, found := q.match(t, s)
			if found {
				matches = append(matches, match)
			}
		}
	}
	return matches, nil
}

func (q *Query) match(t *tool, s service) (match Match, found bool) {
	for _, wanted := range q.terms {
		field, weight := t.match(wanted)
		if weight == 0 && !wanted.isIn(stemsOf(s.slug)) {
			return Match{}, false
		}
		match.weight += weight
		field = cmp.Or(field, InSubject)
		if !slices.Contains(match.FoundIn, field) {
			match.FoundIn = append(match.FoundIn, field)
		}
	}
	match.Slug = s.slug
	match.Ref = s.slug + "@" + receipt.Short(s.state.Answered.ID)
	match.LastSeen = s.state.InventoryObservedAt()
	match.Release = s.state.Answered.Observed().ReleaseVersion()
	match.Kind = t.kind
	match.Name = t.name
	match.Description = t.description
	match.Hints = t.hints
	return match, true
}

// Err returns nil if something matched. That nothing does is known only if there is no gap.
func (r *Result) Err() error {
	switch {
	case r.Total > 0:
		return nil
	case len(r.Gaps) > 0:
		return problem.Unknownf("no tool matches, but the present tools of %s are not all known", text.Count(len(r.Gaps), "service"))
	}
	return problem.Invalidf("no tool matches")
}
