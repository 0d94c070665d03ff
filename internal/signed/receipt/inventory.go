package receipt

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/delta"
)

// MaxObjectSize bounds one object as it is stored, and an inventory that deltas make.
const MaxObjectSize = 96 << 20

// MaxInventoryObjects bounds [Observation.InventoryObjects], and so the requests that a reader of a
// live site needs for one state.
const MaxInventoryObjects = 6

// An ObjectReader returns the canonical bytes of the object that has a hash.
type ObjectReader func(hash string) ([]byte, error)

// InventoryChain returns the hashes of the objects that hold the inventory: a whole inventory, and
// then any deltas. It is empty if no inventory is stored.
func (o *Observation) InventoryChain() []string {
	if o.InventoryObjects != nil || o.InventoryHash == "" {
		return o.InventoryObjects
	}
	return []string{string(o.InventoryHash)}
}

// ReadInventory returns the canonical bytes of the inventory, which the observation must have. The
// objects need not be trusted, since the result is checked against the signed hash.
func (o *Observation) ReadInventory(read ObjectReader) ([]byte, error) {
	chain := o.InventoryChain()
	inventory, err := read(chain[0])
	if err != nil {
		return nil, err
	}
	for _, hash := range chain[1:] {
		object, err := read(hash)
		if err != nil {
			return nil, err
		}
		inventory, err = delta.Apply(inventory, object, MaxObjectSize)
		if err != nil {
			return nil, fmt.Errorf("%w: delta %s: %w", ErrInventory, Short(hash), err)
		}
	}
	return inventory, o.CheckInventory(inventory)
}

// ErrInventory marks an inventory that is not the one that was signed.
var ErrInventory = errors.New("the inventory is not as it was signed")

// CheckInventory checks canonical bytes against the signed inventory_hash.
func (o *Observation) CheckInventory(inventory []byte) error {
	hash := canon.Hash(inventory)
	if hash != string(o.InventoryHash) {
		return fmt.Errorf("%w: it hashes to %s, but the signed inventory_hash is %s",
			ErrInventory, Short(hash), Short(string(o.InventoryHash)))
	}
	return nil
}
