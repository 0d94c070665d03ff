package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// maxBaselineStates is how many different states a comparison may go back to find what a part of a
// service last showed. Observations that repeat a state are not counted, so it makes no difference
// how long a state lasted, or whether the ledger has folded its receipts.
const maxBaselineStates = 30

// compareWithBaseline compares a task's observation with what was last known of the service. It
// completes the payload with the hashes of the inventory and the changes, and returns those objects.
func compareWithBaseline(
	log *ledger.Ledger, t *task, earlier []*receipt.Receipt, payload *receipt.Observation,
) (*change.Comparison, [][]byte, error) {
	seen := t.observation
	baseline, baselineID, err := findBaseline(log, t, earlier)
	if err != nil {
		return nil, nil, err
	}
	payload.ComparedWith = canon.Optional(baselineID)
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
		return comparison, objects, nil
	}

	// The changes may take the room that the larger of the two inventories allows. A service that has
	// removed much has little left, and the list of removals must still fit.
	oldInventory, err := canon.MarshalExact(baseline.Inventory)
	if err != nil {
		return nil, nil, err
	}
	limit := max(
		budget.Of(&seen.Inventory, len(inventory)).Comparison,
		budget.Of(&baseline.Inventory, len(oldInventory)).Comparison,
	)
	changes, err := canon.MarshalExact(comparison.Storable(limit))
	if err != nil {
		return nil, nil, err
	}
	payload.ChangesHash = canon.Optional(canon.Hash(changes))
	return comparison, append(objects, changes), nil
}

// findBaseline returns what was last known of a service, and the id of the newest receipt that shows
// any of it. One observation may lack a part that an older one has, so it joins several states.
func findBaseline(log *ledger.Ledger, t *task, earlier []*receipt.Receipt) (*surface.Observation, string, error) {
	var states []*surface.Observation // newest first
	var newestID string
	var laterFingerprint string
	for _, signed := range slices.Backward(earlier) {
		observation := signed.Observed()
		if !observation.Conclusive || observation.Fingerprint.Value == laterFingerprint {
			continue
		}
		state, err := restoreObservation(log, observation)
		if err != nil {
			return nil, "", err
		}
		if t.startsNewBaseline(observation, state) {
			break
		}

		if newestID == "" {
			newestID = signed.ID
		}
		states = append(states, state)
		laterFingerprint = observation.Fingerprint.Value

		// Among several parts, one may be missing unnoticed, so only a lone part ends the search.
		showsEverything := observation.Fingerprint.Complete && len(state.Parts) == 1
		if showsEverything || len(states) == maxBaselineStates {
			break
		}
	}
	slices.Reverse(states)
	return compare.Baseline(states), newestID, nil
}
