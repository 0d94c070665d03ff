// Package pending finds the anchors and cosignatures that a registry still owes, and since when.
//
// An outage of Rekor or of a witness stops no publication, so by itself it would go unnoticed for ever.
// A [Backlog] follows from a registry's files alone. A site can therefore state it, and whoever has a
// clock can tell whether it is overdue.
package pending

import (
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/witness"
)

// Grace is how long an anchor or a quorum of cosignatures may stay pending.
const Grace = 24 * time.Hour

// A Backlog has the claimed times of the oldest seals that still lack something. A time is zero if
// nothing is lacking.
type Backlog struct {
	AnchorsSince      time.Time `json:"anchors_since,omitzero"`
	CosignaturesSince time.Time `json:"cosignatures_since,omitzero"`
}

// Of returns the backlog of the registry in fsys. One that is not set to anchor owes no anchors, and one
// without a witness policy owes no cosignatures.
func Of(fsys fs.FS, l *ledger.Ledger, anchors bool) (Backlog, error) {
	var backlog Backlog
	if anchors {
		var epochs []*ledger.Epoch
		for _, artifact := range Anchors(fsys, l) {
			if artifact.sealedIn != nil {
				epochs = append(epochs, artifact.sealedIn)
			}
		}
		backlog.AnchorsSince = earliestSeal(l, epochs)
	}

	policy, err := store.WitnessPolicy(fsys)
	if err != nil {
		return Backlog{}, err
	}
	if policy != nil {
		backlog.CosignaturesSince = earliestSeal(l, unwitnessed(l, policy))
	}
	return backlog, nil
}

// unwitnessed returns the epochs after the last one that met a policy. Witnesses are asked only about the
// newest checkpoint, so an earlier one counts only if it has the line that asking leaves.
func unwitnessed(l *ledger.Ledger, policy *witness.Policy) []*ledger.Epoch {
	var epochs []*ledger.Epoch
	for _, epoch := range slices.Backward(l.Epochs) {
		if epoch != l.Latest() && len(epoch.Cosignatures) == 0 {
			continue
		}
		if _, err := policy.Check(epoch.Cosigned()); err == nil {
			break
		}
		epochs = append(epochs, epoch)
	}
	return epochs
}

// earliestSeal passes over an epoch of format 1 whose last leaf was withdrawn, since nothing dates it.
func earliestSeal(l *ledger.Ledger, epochs []*ledger.Epoch) time.Time {
	var earliest time.Time
	for _, epoch := range epochs {
		last := l.LastEntryOf(epoch)
		if last != nil && (earliest.IsZero() || last.Time().Before(earliest)) {
			earliest = last.Time()
		}
	}
	return earliest
}

// Overdue says, in one sentence for each, what has been pending for longer than a grace period.
func (b Backlog) Overdue(now time.Time, grace time.Duration) []string {
	var overdue []string
	check := func(what string, since time.Time) {
		if !since.IsZero() && now.Sub(since) > grace {
			const format = "%s have been pending since %s, which is over %v ago"
			overdue = append(overdue, fmt.Sprintf(format, what, since.UTC().Format(time.RFC3339), grace))
		}
	}
	check("anchors", b.AnchorsSince)
	check("cosignatures", b.CosignaturesSince)
	return overdue
}
