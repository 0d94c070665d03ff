package pages

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// maxKeptObjects is how many bytes of objects an [inventoryReader] keeps.
const maxKeptObjects = 16 << 20

// An inventoryReader reads the inventories of one service. It keeps their objects, because several
// pages need the same state, and states that are stored as deltas share a base.
type inventoryReader struct {
	ledger  *ledger.Ledger
	objects map[string][]byte // by hash
	size    int
}

func newInventoryReader(l *ledger.Ledger) *inventoryReader {
	return &inventoryReader{ledger: l, objects: map[string][]byte{}}
}

func (r *inventoryReader) read(observation *receipt.Observation) ([]byte, error) {
	return observation.ReadInventory(r.object)
}

func (r *inventoryReader) object(hash string) ([]byte, error) {
	if data, ok := r.objects[hash]; ok {
		return data, nil
	}
	data, err := r.ledger.Object(hash)
	if err != nil {
		return nil, err
	}
	if r.size+len(data) > maxKeptObjects {
		clear(r.objects)
		r.size = 0
	}
	r.objects[hash] = data
	r.size += len(data)
	return data, nil
}

// An itemDigest is all that it takes to tell whether a capability has changed.
type itemDigest struct {
	itemKey
	Digest string `json:"digest"`
}

func (r *inventoryReader) digests(observation *receipt.Observation) ([]itemDigest, error) {
	stored, err := r.read(observation)
	if err != nil {
		return nil, err
	}
	var inventory struct {
		Capabilities []itemDigest `json:"capabilities"`
	}
	if err := canon.Extract(stored, &inventory); err != nil {
		return nil, err
	}
	return inventory.Capabilities, nil
}

// An itemFinder finds the capabilities of one inventory.
type itemFinder struct {
	byKey     map[itemKey]surface.Capability
	documents map[string]any // by the id of their part
}

func (r *inventoryReader) finder(observation *receipt.Observation) (*itemFinder, error) {
	stored, err := r.read(observation)
	if err != nil {
		return nil, err
	}
	var inventory surface.Inventory
	if err := canon.Extract(stored, &inventory); err != nil {
		return nil, err
	}
	finder := &itemFinder{byKey: map[itemKey]surface.Capability{}, documents: map[string]any{}}
	for _, capability := range inventory.Capabilities {
		finder.byKey[keyOf(capability)] = capability
	}
	for _, part := range inventory.Parts {
		finder.documents[part.ID] = part.Document.Decoded()
	}
	return finder, nil
}

func (f *itemFinder) view(key itemKey) (item itemView, found bool) {
	capability, found := f.byKey[key]
	if !found {
		return itemView{}, false
	}
	return itemViewOf(capability, f.documents[key.Part]), true
}
