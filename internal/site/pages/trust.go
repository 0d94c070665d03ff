package pages

import (
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/sitedata"
)

// maxShownInTrust limits both the outcomes and the earlier snapshots that a page lists.
const maxShownInTrust = 10

// A trustView is a subject's reputation, from its snapshots. Its template is trust.html.
type trustView struct {
	// Snapshot is the newest snapshot, or nil if there is none.
	*snapshot.Snapshot
	// Current is false while the subject has receipts that are not sealed.
	Current bool
	Events  []outcomeView      // the newest few outcomes, newest first
	Earlier []*ledger.Snapshot // the newest few of the other snapshots, newest first
	Pages   int                // how many files of proofs there are
	// Capped counts the outcomes that moved the score by less than their points, and Uncapped is what
	// the score would be without that.
	Capped   int
	Uncapped int64
}

// An outcomeView is an outcome, with the points that it has before the cap on its signer's owner.
type outcomeView struct {
	snapshot.Event
	Points int64
}

// IsCapped reports whether the outcome moved the score by less than its points.
func (o outcomeView) IsCapped() bool {
	return o.Overall != o.Points
}

// outcomeViewOf finds an outcome's points by counting it alone, since no cap is less than one outcome.
func outcomeViewOf(event snapshot.Event, policies reputation.Policies) outcomeView {
	alone := reputation.NewTally(policies).Add(snapshot.EventOf(event.Reported()))
	return outcomeView{Event: event, Points: alone.Overall}
}

func (r *Renderer) trustViewOf(subject *sitedata.Subject) (trustView, error) {
	composer := subject.Composer
	newest := composer.Newest()
	if newest == nil {
		return trustView{}, nil
	}
	composed, err := composer.Compose(newest)
	if err != nil {
		return trustView{}, err
	}

	events := composer.Events(newest)
	snapshots := r.ledger.Snapshots(subject.Slug)
	current, _ := composer.Current() // The error only says why no snapshot is current.
	outcomes := make([]outcomeView, len(events))
	for i, event := range events {
		outcomes[i] = outcomeViewOf(event, composed.Policies)
	}
	trust := trustView{
		Snapshot: composed,
		Current:  current != nil,
		Events:   newestFirst(outcomes, maxShownInTrust),
		Earlier:  newestFirst(snapshots[:len(snapshots)-1], maxShownInTrust),
		Pages:    (len(events) + snapshot.PageSize - 1) / snapshot.PageSize,
	}
	for _, outcome := range outcomes {
		trust.Uncapped += outcome.Points
		if outcome.IsCapped() {
			trust.Capped++
		}
	}
	return trust, nil
}
