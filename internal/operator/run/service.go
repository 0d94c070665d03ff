package run

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format/known"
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

// recordObservation signs a task's observation. Without again, it signs nothing if the last receipt
// says the same and is recent.
func recordObservation(w *workspace.Workspace, t *task, again bool) (Report, error) {
	seen := t.observation
	report := t.report()
	payload := &receipt.Observation{
		Header:      receipt.Header{ObservedAt: seen.InspectedAt},
		Target:      seen.Subject,
		Outline:     seen.Outline,
		Fingerprint: seen.Fingerprints.Passport,
	}

	earlier := trustedObservations(w.Ledger, t.Slug)
	unchanged, err := repeatsLast(w.Ledger, earlier, seen)
	if err != nil {
		return report, fmt.Errorf("%w: %w", workspace.ErrUnreadable, err)
	}

	var objects [][]byte
	if unchanged {
		last := earlier[len(earlier)-1]
		report.Comparison = change.New(t.ruleVersion(), nil)
		if !again && stillStands(w, last, payload) {
			return report, nil
		}
		payload.InventoryHash = last.Observed().InventoryHash
		payload.ComparedWith = canon.Optional(last.ID)
	} else {
		report.Comparison, objects, err = compareWithBaseline(w.Ledger, t, earlier, payload)
		if err != nil {
			return report, fmt.Errorf("%w: %w", workspace.ErrUnreadable, err)
		}
	}
	payload.Comparison = report.Comparison.Summary

	signed, err := w.Record(w.Key, receipt.TypeObservation, t.Slug, payload, objects...)
	if err != nil {
		return report, err
	}
	report.ReceiptID = signed.ID
	return report, nil
}

// stillStands reports whether the last receipt can speak for a later observation that saw the same.
// It must be of the same address, under a key that is trusted, and within the registry's interval.
func stillStands(w *workspace.Workspace, last *receipt.Receipt, next *receipt.Observation) bool {
	lastTarget := last.Observed().Target
	moved := lastTarget.InputURL != next.Target.InputURL || !slices.Equal(lastTarget.Command, next.Target.Command)
	if moved || w.Ledger.Standing(last.Subject).KeyRevoked {
		return false
	}
	age := next.Time().Sub(last.Time())
	return age >= 0 && age < w.Config.Observe.Interval()
}

// trustedObservations returns a service's observations, oldest first, except those that a revoked
// key signed.
func trustedObservations(log *ledger.Ledger, slug string) []*receipt.Receipt {
	var observations []*receipt.Receipt
	for _, entry := range log.History(slug) {
		if entry.Observed() != nil && !log.KeyRevoked(entry.KeyID) {
			observations = append(observations, entry.Receipt)
		}
	}
	return observations
}

// repeatsLast reports whether seen is what the last of the earlier observations saw.
func repeatsLast(log *ledger.Ledger, earlier []*receipt.Receipt, seen *surface.Observation) (bool, error) {
	if len(earlier) == 0 {
		return false, nil
	}
	last := earlier[len(earlier)-1].Observed()
	fingerprint := seen.Fingerprints.Passport.Value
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
	stored, err := passport.Restore(signed, log.Object)
	if err != nil {
		return nil, err
	}
	return known.Protocols.Rederive(stored)
}
