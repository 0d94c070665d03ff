package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/delta"
	"github.com/passport/passport/internal/signed/receipt"
)

// addInventory stores the canonical inventory of a task's observation as cheaply as it can, or signs that
// the service has no room left for it.
func (d *draft) addInventory(log *ledger.Ledger, t *task, inventory []byte) error {
	if !t.observation.HasInventory() {
		return nil
	}
	if d.comparison.State != change.Baseline && d.payload.IsNews() {
		spent, err := t.hasSpentAllowance(log)
		if err != nil {
			return err
		}
		if spent {
			d.payload.Bounded = &t.allowance
			return nil
		}
	}

	d.payload.InventoryHash = canon.Optional(canon.Hash(inventory))
	var newest *receipt.Observation // of those that have an inventory
	for _, entry := range history.AllObservations(log, t.Slug) {
		earlier := entry.Observed()
		if earlier.InventoryHash == d.payload.InventoryHash {
			d.payload.InventoryObjects = earlier.InventoryObjects
			return nil
		}
		if earlier.HasInventory() {
			newest = earlier
		}
	}
	if newest == nil {
		d.objects = append(d.objects, inventory)
		return nil
	}
	return d.addDelta(log, newest, inventory)
}

// addDelta stores an inventory as its difference from an earlier one. If that would save less than half,
// it stores the whole inventory, and so begins a new chain.
func (d *draft) addDelta(log *ledger.Ledger, earlier *receipt.Observation, inventory []byte) error {
	chain := earlier.InventoryChain()
	var base []byte
	var err error
	if len(chain) == receipt.MaxInventoryObjects {
		// A full chain is begun again from its whole inventory, with one delta for all that came since.
		chain = chain[:1]
		base, err = log.Object(chain[0])
	} else {
		base, err = log.Inventory(earlier)
	}
	if err != nil {
		return err
	}

	difference, err := delta.Make(base, inventory)
	if err != nil {
		return err
	}
	if len(difference) > len(inventory)/2 {
		d.objects = append(d.objects, inventory)
		return nil
	}
	d.payload.InventoryObjects = append(slices.Clone(chain), canon.Hash(difference))
	d.objects = append(d.objects, difference)
	return nil
}
