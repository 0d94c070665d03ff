package snapshot

import (
	"cmp"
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

// Check does the arithmetic.
func (p MerkleProof) Check() error {
	var leaf merkle.Leaf
	if leaf.UnmarshalText(fmt.Appendf(nil, "%s %x", p.ReceiptID, merkle.SubjectHash(p.Subject))) != nil {
		return errors.New("its receiptId is not a SHA-256 hash in hex")
	}
	if p.Head().Includes(leaf, p.Index, p.Hashes) != nil {
		return fmt.Errorf("its hashes do not put receipt %s at leaf %d of its tree", receipt.Short(p.ReceiptID), p.Index)
	}
	return nil
}

// CheckIn is Check for a proof that must be about one subject, and lead to one root.
func (p MerkleProof) CheckIn(subject string, root Root) error {
	if p.Subject != subject || p.Root != root {
		return errors.New("it is about another subject, or leads to another root than the epoch's")
	}
	return p.Check()
}

// An EventProof is one outcome, what the policy made of it, and its place in the log.
type EventProof struct {
	Receipt receipt.Envelope `json:"receipt"`
	reputation.Delta
	Proof MerkleProof `json:"merkleProof"`
}

// Open returns the receipt, once it is shown to be an outcome and the one that is
// proven. Its signatures are not yet checked.
func (p EventProof) Open() (*receipt.Receipt, error) {
	r, err := p.Receipt.Open()
	switch {
	case err != nil:
		return nil, err
	case r.Reported() == nil:
		return nil, fmt.Errorf("receipt %s is not an outcome", receipt.Short(r.ID))
	case r.ID != p.Proof.ReceiptID || r.Subject != p.Proof.Subject:
		return nil, fmt.Errorf("receipt %s is not the one that its Merkle proof is for", receipt.Short(r.ID))
	}
	return r, p.Proof.Check()
}

// EventOf returns what a policy knows of an outcome.
func EventOf(o *receipt.Outcome) reputation.Event {
	return reputation.Event{
		Signer: o.Outcome.Signer, SignerOwner: string(o.SignerOwner), SubjectOwner: string(o.SubjectOwner), Domain: o.Outcome.Domain, Result: o.Outcome.Result,
	}
}

// PageContext names the format of a [Page].
const PageContext = "PASSPORT_REPUTATION_PROOFS_V1"

// PageSize is how many proofs a site puts in one file.
const PageSize = 100

// A Page is some of the outcomes that a snapshot counts, oldest first. Nothing
// signs it: its proofs lead to the snapshot's epoch.
type Page struct {
	Context    string              `json:"context"`
	Subject    string              `json:"agentPublicId"`
	SnapshotID string              `json:"snapshotId"`
	Policies   reputation.Policies `json:"policyVersions"`
	Epoch      Epoch               `json:"epoch"`
	Offset     int64               `json:"offset"`
	Total      int64               `json:"total"`
	Events     []EventProof        `json:"proofs"`
}

// Check does all that can be done with one page: each proof leads to its epoch, in
// order, with deltas that some history could give.
func (page *Page) Check() error {
	if err := page.Policies.Check(); err != nil {
		return err
	}
	for i, p := range page.Events {
		r, err := p.Open()
		switch err = cmp.Or(err, p.Proof.CheckIn(page.Subject, page.Epoch.Root)); {
		case err != nil:
			return fmt.Errorf("the proof of leaf %d: %w", p.Proof.Index, err)
		case i > 0 && p.Proof.Index <= page.Events[i-1].Proof.Index, !page.Policies.Possible(EventOf(r.Reported()), p.Delta):
			return fmt.Errorf("the outcome at leaf %d is out of order, or has deltas that %s never gives", p.Proof.Index, page.Policies.Reputation)
		}
	}
	return nil
}
