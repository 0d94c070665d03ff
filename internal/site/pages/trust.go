package pages

import (
	"github.com/passport/passport/internal/log/ledger"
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
	Events  []snapshot.Event   // the newest few outcomes, newest first
	Earlier []*ledger.Snapshot // the newest few of the other snapshots, newest first
	Pages   int                // how many files of proofs there are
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
	return trustView{
		Snapshot: composed,
		Current:  current != nil,
		Events:   newestFirst(events, maxShownInTrust),
		Earlier:  newestFirst(snapshots[:len(snapshots)-1], maxShownInTrust),
		Pages:    (len(events) + snapshot.PageSize - 1) / snapshot.PageSize,
	}, nil
}
