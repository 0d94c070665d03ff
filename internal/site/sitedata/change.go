package sitedata

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Change is the content of a [ChangeFile]. Once written, the file stays the same.
type Change struct {
	ReceiptID string `json:"receipt_id"`
	// Previous is the path of the change before this one, relative to the passport. The passport's
	// lastChange starts this chain, which ends at a move. It leaves out outages, and the releases of a
	// package that were never the current one.
	Previous canon.Optional `json:"previous_change"`
	*change.Comparison
	Receipt receipt.Envelope `json:"receipt"`

	// StoredSize is the size of the object that holds the comparison. It is not in the file.
	StoredSize int `json:"-"`
}

// ChangeFile returns the path of the JSON file of an observation that has changes.
func ChangeFile(r *receipt.Receipt) string {
	return passport.Dir(r.Subject) + passport.ChangePath(r) + ".json"
}

// A ChangeRef is an observation that has changes. The changes are read by [ChangeRef.Load].
type ChangeRef struct {
	*ledger.Entry
	Previous canon.Optional // as in [Change]

	ledger *ledger.Ledger
}

// ChangesOf returns a subject's observations that have changes, oldest first.
func ChangesOf(l *ledger.Ledger, slug string) []ChangeRef {
	var refs []ChangeRef
	var previous canon.Optional
	for _, entry := range history.Of(l, slug) {
		observation := entry.Observed()
		if observation != nil && observation.MovedFrom != nil {
			previous = "" // The changes before a move are of another target.
		}
		if observation == nil || observation.ChangesHash == "" {
			continue
		}
		refs = append(refs, ChangeRef{Entry: entry, Previous: previous, ledger: l})
		if observation.Conclusive && observation.IsCurrent() {
			previous = canon.Optional(passport.ChangePath(entry.Receipt) + ".json")
		}
	}
	return refs
}

// Load reads the comparison that the receipt signed. It does not compare the inventories again,
// since today's rules might give another result.
func (ref ChangeRef) Load() (*Change, error) {
	data, err := ref.ledger.Object(string(ref.Observed().ChangesHash))
	if err != nil {
		return nil, err
	}
	comparison := new(change.Comparison)
	if err := canon.Unmarshal(data, comparison); err != nil {
		return nil, err
	}
	return &Change{
		ReceiptID:  ref.ID,
		Previous:   ref.Previous,
		Comparison: comparison,
		Receipt:    ref.Envelope,
		StoredSize: len(data),
	}, nil
}
