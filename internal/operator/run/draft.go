package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// A draft is an observation's receipt before it is signed, with the objects that it adds.
type draft struct {
	payload *receipt.Observation
	objects [][]byte
	// comparison is whole, even if less of it is stored.
	comparison *change.Comparison
}

// draftObservation prepares the receipt of a task's observation. The service's last observation may be
// nil, and unchanged says whether the task saw the same.
func draftObservation(log *ledger.Ledger, t *task, last *ledger.Entry, unchanged bool) (*draft, error) {
	seen := t.observation
	d := &draft{payload: &receipt.Observation{
		Header:      receipt.Header{ObservedAt: seen.InspectedAt},
		Target:      seen.Subject,
		Outline:     seen.Outline,
		Fingerprint: seen.Fingerprints.Passport,
		MovedFrom:   t.movedFrom(log),
	}}
	if t.release != nil {
		if err := d.addPackage(log, t); err != nil {
			return nil, err
		}
	}
	if unchanged {
		d.setUnchanged(last)
		d.payload.InventoryHash = last.Observed().InventoryHash
		d.payload.InventoryObjects = last.Observed().InventoryObjects
		d.payload.Bounded = last.Observed().Bounded
		return d, nil
	}

	inventory, err := canon.MarshalExact(seen.Inventory)
	if err != nil {
		return nil, err
	}
	baseline, err := d.compare(log, t)
	if err != nil {
		return nil, err
	}
	if err := d.addInventory(log, t, inventory); err != nil {
		return nil, err
	}
	if d.comparison.State == change.Changed {
		if err := d.addChanges(seen, len(inventory), baseline); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *draft) setComparison(comparison *change.Comparison, comparedWith string) {
	d.comparison = comparison
	d.payload.Comparison = comparison.Summary
	d.payload.ComparedWith = canon.Optional(comparedWith)
}

func (d *draft) setUnchanged(last *ledger.Entry) {
	d.setComparison(change.New(compare.RuleVersion, nil), last.ID)
}

// compare compares the observation with what was last known of its target. It returns that baseline,
// or nil if there is none.
func (d *draft) compare(log *ledger.Ledger, t *task) (*surface.Observation, error) {
	if d.payload.MovedFrom != nil {
		d.setComparison(compare.Observations(nil, t.observation, compare.Options{}), "")
		return nil, nil
	}
	if t.release != nil && t.release.hasOwnBase {
		return d.compareWithBase(log, t)
	}
	last := lastConclusive(log, t)
	followsBounded := last != nil && last.Observed().Bounded != nil
	if followsBounded && last.Observed().Fingerprint == d.payload.Fingerprint {
		d.setUnchanged(last) // Its change was recorded, and only its inventory is still to be stored.
		return nil, nil
	}

	baseline, baselineID, err := findBaseline(log, t)
	if err != nil {
		return nil, err
	}
	d.setComparison(compare.Observations(baseline, t.observation, compare.Options{}), baselineID)
	if followsBounded && baseline != nil && t.observation.Conclusive {
		d.setComparison(withChangeSinceBounded(d.comparison), baselineID)
	}
	return baseline, nil
}

// compareWithBase is [draft.compare] for a release that has a base of its own.
func (d *draft) compareWithBase(log *ledger.Ledger, t *task) (*surface.Observation, error) {
	if t.release.base == nil {
		d.setComparison(compare.Observations(nil, t.observation, compare.Options{}), "")
		return nil, nil
	}
	baseline, err := restoreObservation(log, t.release.base.Observed())
	if err != nil {
		return nil, err
	}
	d.setComparison(compare.Observations(baseline, t.observation, compare.Options{}), t.release.base.ID)
	return baseline, nil
}

// lastConclusive returns the newest observation of the task's target that was no outage, or nil.
func lastConclusive(log *ledger.Ledger, t *task) *ledger.Entry {
	for _, entry := range slices.Backward(history.OfTarget(log, t.Slug, t.observation.Subject)) {
		if entry.Observed().Conclusive {
			return entry
		}
	}
	return nil
}

// withChangeSinceBounded adds what a comparison with the last stored inventory cannot show. The service
// has had another state in between, of which only the fingerprint is known, and anything that was new in
// that state may be gone again.
func withChangeSinceBounded(comparison *change.Comparison) *change.Comparison {
	unknown := change.Change{
		Code:       change.CodeUnclassifiedSemanticChange,
		Class:      change.Indeterminate,
		EntityKind: change.EntityService,
		EntityID:   "service",
		Reason:     change.ReasonFingerprintChanged,
		Message:    "it differs from its last listing, which was not stored; other changes are since the last that was",
	}
	return comparison.With(unknown)
}

// addChanges stores as much of the comparison as there is room for.
func (d *draft) addChanges(seen *surface.Observation, inventorySize int, baseline *surface.Observation) error {
	// The changes may take the room that the larger of the two inventories allows. A service that has
	// removed much has little left, and the list of removals must still fit.
	oldInventory, err := canon.MarshalExact(baseline.Inventory)
	if err != nil {
		return err
	}
	limit := max(
		budget.Of(&seen.Inventory, inventorySize).Comparison,
		budget.Of(&baseline.Inventory, len(oldInventory)).Comparison,
	)
	if d.payload.Bounded != nil {
		limit = boundedChangesSize
	}

	changes, err := canon.MarshalExact(d.comparison.Storable(limit))
	if err != nil {
		return err
	}
	d.payload.ChangesHash = canon.Optional(canon.Hash(changes))
	d.objects = append(d.objects, changes)
	return nil
}
