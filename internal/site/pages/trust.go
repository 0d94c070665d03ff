package pages

import (
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/sitedata"
)

// A trustView is a subject's snapshots, as its page shows them.
type trustView struct {
	// Snapshot is the newest, or nil. Unless Current is set, receipts await a seal.
	*snapshot.Snapshot
	Current bool
	Events  []snapshot.Event   // the newest few, newest first
	Earlier []*ledger.Snapshot // likewise
	Pages   int                // of proofs
}

func trustOf(subject *sitedata.Subject) (v trustView, err error) {
	d := subject.Composer
	const shown = 10
	newest := d.Newest()
	if newest == nil {
		return v, nil
	}
	if v.Snapshot, err = d.Compose(newest); err != nil {
		return v, err
	}
	events, all := d.Events(newest), d.Snapshots(subject.Slug)
	v.Events, v.Earlier = newestFirst(events, shown), newestFirst(all[:len(all)-1], shown)
	v.Pages = (len(events) + snapshot.PageSize - 1) / snapshot.PageSize
	current, _ := d.Current()
	v.Current = current != nil
	return v, nil
}

func newestFirst[T any](all []T, most int) []T {
	some := slices.Clone(all[max(0, len(all)-most):])
	slices.Reverse(some)
	return some
}
