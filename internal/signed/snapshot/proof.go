package snapshot

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A MerkleProof puts a receipt of a subject in a tree. It stands alone, and shows
// nothing until something else vouches for its root.
type MerkleProof struct {
	ReceiptID string `json:"receiptId"`
	Subject   string `json:"subject"`
	Index     int64  `json:"leafIndex"`
	Root
	Hashes []merkle.Hash `json:"hashes"`
}

// Check checks that the hashes lead from the receipt's leaf to the proof's own root (RFC 6962,
// section 2.1.1).
func (p MerkleProof) Check() error {
	var leaf merkle.Leaf
	leafText := fmt.Appendf(nil, "%s %x", p.ReceiptID, merkle.SubjectHash(p.Subject))
	if err := leaf.UnmarshalText(leafText); err != nil {
		return errors.New("its receiptId is not a SHA-256 hash in hex")
	}
	if err := p.Head().Includes(leaf, p.Index, p.Hashes); err != nil {
		return fmt.Errorf("its hashes do not put receipt %s at leaf %d of its tree", receipt.Short(p.ReceiptID), p.Index)
	}
	return nil
}

// CheckIn is Check for a proof that must be about one subject, and lead to one root.
func (p MerkleProof) CheckIn(subject string, root Root) error {
	if err := p.checkScope(subject, root); err != nil {
		return err
	}
	return p.Check()
}

func (p MerkleProof) checkScope(subject string, root Root) error {
	if p.Subject != subject || p.Root != root {
		return errors.New("it is about another subject, or leads to another root than the epoch's")
	}
	return nil
}

// An EventProof is one outcome, what the policy made of it, and its place in the log.
type EventProof struct {
	Receipt receipt.Envelope `json:"receipt"`
	reputation.Delta
	Proof MerkleProof `json:"merkleProof"`
}

// Open returns the receipt, once it is shown to be an outcome and the one that is proven. Its
// signatures are not yet checked.
func (p EventProof) Open() (*receipt.Receipt, error) {
	r, err := p.Receipt.Open()
	if err != nil {
		return nil, err
	}
	if r.Reported() == nil {
		return nil, fmt.Errorf("receipt %s is not an outcome", receipt.Short(r.ID))
	}
	if r.ID != p.Proof.ReceiptID || r.Subject != p.Proof.Subject {
		return nil, fmt.Errorf("receipt %s is not the one that its Merkle proof is for", receipt.Short(r.ID))
	}
	if err := p.Proof.Check(); err != nil {
		return nil, err
	}
	return r, nil
}

// OpenIn is Open for a proof that must be about one subject, and lead to one root. Its errors name
// the leaf.
func (p EventProof) OpenIn(subject string, root Root) (*receipt.Receipt, error) {
	r, err := p.Open()
	if err != nil {
		return nil, fmt.Errorf("the proof of leaf %d: %w", p.Proof.Index, err)
	}
	if err := p.Proof.checkScope(subject, root); err != nil {
		return nil, fmt.Errorf("the proof of leaf %d: %w", p.Proof.Index, err)
	}
	return r, nil
}

// EventOf returns what a policy knows of an outcome.
func EventOf(o *receipt.Outcome) reputation.Event {
	return reputation.Event{
		Signer:       o.Outcome.Signer,
		SignerOwner:  string(o.SignerOwner),
		SubjectOwner: string(o.SubjectOwner),
		Domain:       o.Outcome.Domain,
		Result:       o.Outcome.Result,
	}
}
