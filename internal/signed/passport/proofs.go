package passport

import (
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// Evidence is a receipt with its proofs.
type Evidence struct {
	ReceiptID string           `json:"receipt_id"`
	Receipt   receipt.Envelope `json:"receipt"`
	Proofs
}

// Proofs place a receipt in the log and in time.
type Proofs struct {
	// Status repeats the other members in a fixed vocabulary, which a verifier compares.
	Status string `json:"proof_status"`
	// Inclusion is null until the receipt is sealed.
	Inclusion *Inclusion `json:"inclusion"`
	// TransparencyAnchor is the receipt's own anchor, or null.
	TransparencyAnchor *anchor.Proof `json:"transparency_anchor"`
	// CheckpointAnchor dates a receipt that has no anchor of its own, by the earliest anchored
	// checkpoint that includes it.
	CheckpointAnchor *anchor.CheckpointProof `json:"checkpoint_anchor"`
}

// An Inclusion proves that a receipt is in the passport's checkpoint.
type Inclusion struct {
	Index  int64         `json:"index"`
	Hashes []merkle.Hash `json:"hashes"`
	// FinalTreeHashes, once the receipt's key has retired, proves the same of
	// that key's final_tree.
	FinalTreeHashes []merkle.Hash `json:"final_tree_hashes,omitzero"`
}

// Facts returns what dates the receipt, or nil.
func (p Proofs) Facts() *anchor.Facts {
	switch {
	case p.TransparencyAnchor != nil:
		return &p.TransparencyAnchor.Facts
	case p.CheckpointAnchor != nil:
		return &p.CheckpointAnchor.Anchor.Facts
	}
	return nil
}

// withStatus returns the proofs with their Status set.
func (p Proofs) withStatus() Proofs {
	p.Status = "sealed"
	if p.Inclusion == nil {
		p.Status = "not yet sealed"
	}
	switch {
	case p.TransparencyAnchor != nil:
		p.Status += "; anchored"
	case p.CheckpointAnchor != nil:
		p.Status += "; anchored through a checkpoint"
	default:
		p.Status += "; not externally anchored"
	}
	return p
}
