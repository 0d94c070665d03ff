package receipt

import (
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// An Observation is the record of what a service showed at one time. The bulk of it is in
// objects, so observing a service that has not changed adds only a receipt.
type Observation struct {
	Header
	Target surface.Target `json:"target"`
	surface.Outline
	Fingerprint surface.Fingerprint `json:"fingerprint"`
	// InventoryHash names a [surface.Inventory]. It is null if the outline says all.
	InventoryHash canon.Optional `json:"inventory_hash"`
	// Comparison is with what was last known, under the rules of that day.
	Comparison change.Summary `json:"comparison"`
	// ComparedWith is the newest receipt that the comparison drew on.
	ComparedWith canon.Optional `json:"compared_with"`
	// ChangesHash names the whole [change.Comparison], if anything changed.
	ChangesHash canon.Optional `json:"changes_hash"`
}

// Observed returns a receipt's observation, or nil if it is of another type.
func (r *Receipt) Observed() *Observation {
	observation, _ := r.Body.(*Observation)
	return observation
}

// Objects returns the hashes of the inventory and of the changes, where there are any.
func (o *Observation) Objects() []string {
	objects := make([]string, 0, 2)
	if o.InventoryHash != "" {
		objects = append(objects, string(o.InventoryHash))
	}
	if o.ChangesHash != "" {
		objects = append(objects, string(o.ChangesHash))
	}
	return objects
}

func (o *Observation) check() error {
	switch {
	case len(o.Protocols) == 0:
		return errors.New("$.protocols: missing")
	case o.HasInventory() != (o.InventoryHash != ""):
		return errors.New("$.inventory_hash: there is one if, and only if, the service answered")
	case (o.Comparison.State == change.Changed) != (o.ChangesHash != ""):
		return errors.New("$.changes_hash: there is one if, and only if, something changed")
	}
	return nil
}
