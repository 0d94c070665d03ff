package passport

import (
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Head proves that a passport carries every receipt that it must at its checkpoint.
type Head struct {
	ReceiptID string           `json:"receipt_id"`
	Receipt   receipt.Envelope `json:"receipt"`
	// Inclusion proves that the head is the last leaf of the checkpoint's tree.
	Inclusion merkle.Proof `json:"inclusion"`
	// Entry proves that the head has the entry which the passport's log_order gives. It is null while
	// one of those receipts is not sealed.
	Entry *merkle.Proof `json:"entry"`
}
