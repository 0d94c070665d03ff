package run

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// recordService signs what a service showed. If readers would refuse that, it signs instead that the
// service could not be recorded, so that the passport does not go on showing an older state as the
// newest.
func recordService(w *workspace.Workspace, t *task, again bool) (Report, error) {
	report, err := recordObservation(w, t, again)
	if errors.Is(err, workspace.ErrUnreadable) && t.observation.HasInventory() {
		w.Warnf("%s: %v", t.Slug, err)
		t.observation = inconclusive(t.observation, reasonUnstorable)
		return recordObservation(w, t, again)
	}
	return report, err
}

// recordObservation signs a task's observation. Without again, it signs nothing if a round is to
// confirm the last receipt, or if that receipt is recent and has the same fingerprint.
func recordObservation(w *workspace.Workspace, t *task, again bool) (Report, error) {
	report := t.report()
	last := t.predecessor(w.Ledger)
	unchanged, err := t.repeats(w.Ledger, last)
	if err != nil {
		return report, fmt.Errorf("%w: %w", workspace.ErrUnreadable, err)
	}
	if unchanged && !again && (t.confirms != nil || stillStands(w, t, last)) {
		report.Comparison = change.New(compare.RuleVersion, nil)
		return report, nil
	}

	d, err := draftObservation(w.Ledger, t, last, unchanged)
	if err != nil {
		return report, fmt.Errorf("%w: %w", workspace.ErrUnreadable, err)
	}
	signed, err := w.Record(w.Key, receipt.TypeObservation, t.Slug, d.payload, d.objects...)
	if err != nil {
		return report, err
	}
	if d.payload.Bounded != nil {
		w.Warnf("%s has added over %d MiB in %d days, so its inventory is not stored this time; "+
			"observe.allowance_mib in %s sets that limit",
			t.Slug, t.allowance.LimitBytes>>20, t.allowance.WindowDays, content.ConfigFile)
	}
	report.ReceiptID = signed.ID
	report.Comparison = d.comparison
	report.MovedFrom = d.payload.MovedFrom
	report.Bounded = d.payload.Bounded
	return report, nil
}

// stillStands reports whether the last receipt can speak for a later observation that saw the same. It
// must be what the passport shows, and have been seen within the registry's interval.
func stillStands(w *workspace.Workspace, t *task, last *ledger.Entry) bool {
	if w.Ledger.Standing(t.Slug).KeyRevoked {
		return false
	}
	age := t.observedAt().Sub(history.LastSeen(last))
	return age >= 0 && age < w.Config.Observe.Interval()
}

// lastObservation returns a service's newest observation that no revoked key signed, or nil.
func lastObservation(log *ledger.Ledger, slug string) *ledger.Entry {
	observations := history.Observations(log, slug)
	if len(observations) == 0 {
		return nil
	}
	return observations[len(observations)-1]
}

// observedAt returns when the task's service was observed, or its package's index was read.
func (t *task) observedAt() time.Time {
	claimed := ""
	if t.findings != nil {
		claimed = t.findings.ListedAt
	} else {
		claimed = t.observation.InspectedAt
	}
	at, _ := canon.ParseTime(claimed) // This program wrote the time, or has checked it.
	return at
}

// movedFrom returns the target that the service's passport has, if the task observed another.
func (t *task) movedFrom(log *ledger.Ledger) *surface.Target {
	// Release 0.1.0 recorded no move, so the last inventory may be of another target than an outage
	// that came after it.
	for _, entry := range slices.Backward(history.Observations(log, t.Slug)) {
		earlier := entry.Observed()
		if !earlier.IsOf(t.observation.Subject) {
			return &earlier.Target
		}
		if earlier.Version > 1 || earlier.HasInventory() {
			break
		}
	}
	return nil
}

// repeats reports whether the task saw what the last observation did, which may be nil. If that one's
// inventory was not stored and now can be, there is something new to record.
func (t *task) repeats(log *ledger.Ledger, entry *ledger.Entry) (bool, error) {
	if entry == nil || t.movedFrom(log) != nil {
		return false, nil
	}
	last := entry.Observed()
	fingerprint := t.observation.Fingerprints.Passport.Value
	if last.Bounded != nil {
		spent, err := t.hasSpentAllowance(log)
		return spent && last.Fingerprint.Value == fingerprint, err
	}
	if last.Fingerprint.ProjectionVersion == surface.ProjectionVersion {
		return last.Fingerprint.Value == fingerprint, nil
	}

	// A new way to compute fingerprints is no change in the service, so the old one is computed again.
	restored, err := restoreObservation(log, last)
	if err != nil {
		return false, err
	}
	return restored.Fingerprints.Passport.Value == fingerprint, nil
}

// restoreObservation rebuilds an observation from its receipt and objects, under today's rules.
func restoreObservation(log *ledger.Ledger, signed *receipt.Observation) (*surface.Observation, error) {
	stored, err := passport.Restore(signed, log.Inventory)
	if err != nil {
		return nil, err
	}
	return known.Protocols.Rederive(stored)
}
