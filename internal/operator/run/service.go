package run

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// lookBack is how many different states a comparison may go back for what a part last
// showed. Observations that repeat a state are not counted, so it makes no difference
// how long a state lasted, or whether the ledger has folded them.
const lookBack = 30

// prepare makes a service ready to be observed, or notes why it cannot be.
func prepare(w *workspace.Workspace, t *task, opts Options) {
	t.job, t.failure = observe.Prepare(t.Source, nil, observe.Options{Env: w.Env, Now: w.Now, Anonymous: !t.PublishAuthenticated, AllowPrivate: opts.AllowPrivate, AllowExec: opts.AllowExec, Dir: w.Dir, Timeout: opts.Timeout})
	t.untried = t.failure != nil
	if !t.untried && t.HasCredentials() && !t.PublishAuthenticated {
		w.Warnf("%s is observed without its credentials; publish_authenticated = true in %s sends them, and publishes what they show", t.Slug, content.SubjectFile(t.Slug))
	}
}

// recordService signs what was seen. If readers would refuse that, it signs that the service
// could not be recorded, so that the passport does not go on showing an older state as the last.
func recordService(w *workspace.Workspace, t *task, again bool) (Report, error) {
	report, err := recordObservation(w, t, again)
	if errors.Is(err, workspace.ErrUnreadable) && t.observation.HasInventory() {
		w.Warnf("%s: %v", t.Slug, err)
		t.observation = notKept(t.observation, cannotBeStored)
		return recordObservation(w, t, again)
	}
	return report, err
}

// recordObservation signs what was seen, unless the last receipt says the same
// and is recent.
func recordObservation(w *workspace.Workspace, t *task, again bool) (Report, error) {
	seen := t.observation
	report := t.report()
	payload := &receipt.Observation{
		Header:      receipt.Header{ObservedAt: seen.InspectedAt},
		Target:      seen.Subject,
		Outline:     seen.Outline,
		Fingerprint: seen.Fingerprints.Passport,
	}

	history := observations(w, t.Slug)
	repeat, err := repeats(w, history, seen)
	if err != nil {
		return report, fmt.Errorf("%w: %w", workspace.ErrUnreadable, err)
	}
	var objects [][]byte
	if repeat {
		last := history[len(history)-1]
		report.Comparison = change.New(t.ruleVersion(), nil)
		if !again && stillStands(w, last, payload) {
			return report, nil
		}
		payload.InventoryHash = last.Observed().InventoryHash
		payload.ComparedWith = canon.Optional(last.ID)
	} else {
		objects, report.Comparison, err = compareWithBaseline(w, t, history, payload)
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

// stillStands reports whether the last receipt is recent enough to speak for an
// observation that saw the same.
func stillStands(w *workspace.Workspace, last *receipt.Receipt, next *receipt.Observation) bool {
	target := last.Observed().Target
	moved := !slices.Equal(target.Command, next.Target.Command) || target.InputURL != next.Target.InputURL
	if moved || w.Ledger.Standing(last.Subject).KeyRevoked {
		return false
	}
	age := next.Time().Sub(last.Time())
	return age >= 0 && age < w.Config.Observe.Interval()
}

// observations returns those that count, oldest first.
func observations(w *workspace.Workspace, slug string) (all []*receipt.Receipt) {
	for _, e := range w.Ledger.History(slug) {
		if e.Observed() != nil && !w.Ledger.KeyRevoked(e.KeyID) {
			all = append(all, e.Receipt)
		}
	}
	return all
}

// repeats reports whether seen is what the last observation saw. A fingerprint from
// another recipe is derived again, since a new recipe is no change in the service.
func repeats(w *workspace.Workspace, history []*receipt.Receipt, seen *surface.Observation) (bool, error) {
	if len(history) == 0 {
		return false, nil
	}
	last := history[len(history)-1].Observed()
	if last.Fingerprint.ProjectionVersion == surface.ProjectionVersion {
		return last.Fingerprint.Value == seen.Fingerprints.Passport.Value, nil
	}
	old, err := restore(w, last)
	return err == nil && old.Fingerprints.Passport.Value == seen.Fingerprints.Passport.Value, err
}

func restore(w *workspace.Workspace, signed *receipt.Observation) (*surface.Observation, error) {
	o, err := passport.Restore(signed, w.Ledger.Object)
	if err != nil {
		return nil, err
	}
	return known.Protocols.Rederive(o)
}

// baseline returns what was last known of a service, and the newest receipt that shows it.
func baseline(w *workspace.Workspace, t *task, history []*receipt.Receipt) (*surface.Observation, canon.Optional, error) {
	var states []*surface.Observation // newest first
	var newest canon.Optional
	var laterFingerprint string
	for _, signed := range slices.Backward(history) {
		observation := signed.Observed()
		if !observation.Conclusive || observation.Fingerprint.Value == laterFingerprint {
			continue
		}
		restored, err := restore(w, observation)
		if err != nil {
			return nil, "", err
		}
		if t.startsAnew(observation, restored, t.observation) {
			break
		}
		if newest == "" {
			newest = canon.Optional(signed.ID)
		}
		states = append(states, restored)
		laterFingerprint = observation.Fingerprint.Value
		// Among several parts, one may be missing unnoticed, so only a lone part ends the search.
		if len(states) == lookBack || observation.Fingerprint.Complete && len(restored.Parts) == 1 {
			break
		}
	}
	slices.Reverse(states)
	return compare.Baseline(states), newest, nil
}

// compare completes a payload, and returns the objects that it names.
func compareWithBaseline(w *workspace.Workspace, t *task, history []*receipt.Receipt, payload *receipt.Observation) ([][]byte, *change.Comparison, error) {
	seen := t.observation
	baseline, comparedWith, err := baseline(w, t, history)
	if err != nil {
		return nil, nil, err
	}
	payload.ComparedWith = comparedWith
	comparison := compare.Observations(baseline, seen, compare.Options{})
	comparison.RuleVersion = t.ruleVersion()

	var objects [][]byte
	inventory, err := canon.MarshalExact(seen.Inventory)
	if err != nil {
		return nil, nil, err
	}
	if seen.HasInventory() {
		payload.InventoryHash = canon.Optional(canon.Hash(inventory))
		objects = append(objects, inventory)
	}
	if comparison.State != change.Changed {
		return objects, comparison, nil
	}

	// Saying that much was removed is paid for by the page that listed it.
	earlier, err := canon.MarshalExact(baseline.Inventory)
	if err != nil {
		return nil, nil, err
	}
	limit := max(budget.Of(&seen.Inventory, len(inventory)).Comparison, budget.Of(&baseline.Inventory, len(earlier)).Comparison)
	changes, err := canon.MarshalExact(comparison.Storable(limit))
	if err != nil {
		return nil, nil, err
	}
	payload.ChangesHash = canon.Optional(canon.Hash(changes))
	return append(objects, changes), comparison, nil
}
