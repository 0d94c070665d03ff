package passport

import (
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Inputs is all that a passport is a function of.
type Inputs struct {
	// History is the receipts of one subject, in the log's order.
	History []*receipt.Receipt
	// KeyEvents is all the log's key events, in order.
	KeyEvents []*receipt.Receipt
	// KeyRevoked reports whether one of the issuer's keys is revoked.
	KeyRevoked func(id string) bool
	// Checkpoint is the log's newest, or empty.
	Checkpoint string
	// Proofs returns the proofs of a receipt in History. Their Status is ignored.
	Proofs func(*receipt.Receipt) Proofs
	// Object returns a manifest or an inventory. It need not be trusted, since the hash is checked.
	Object func(hash string) ([]byte, error)
}

// Compose makes a passport.
func Compose(in Inputs) (*Passport, error) {
	s := standing.Of(in.History, in.KeyRevoked)
	if len(s.Receipts) == 0 {
		return nil, errors.New("no receipt records a manifest, an observation, a registration or a withdrawal")
	}
	p := &Passport{
		Version:    Version,
		Kind:       s.Kind(),
		Issuer:     s.Receipts[0].Issuer,
		Subject:    Subject{Slug: s.Receipts[0].Subject},
		Notice:     Notice,
		Checkpoint: canon.Optional(in.Checkpoint),
	}
	for _, event := range in.KeyEvents {
		p.KeyEvents = append(p.KeyEvents, event.Envelope)
	}
	for _, r := range s.Receipts {
		p.LogOrder = append(p.LogOrder, r.ID)
	}

	var err error
	switch p.Kind {
	case kind.Agent:
		p.addAgent(s, in)
	case kind.Service:
		err = p.addService(s, in)
	case kind.Withdrawn:
		p.Engine = engineWithoutResults(s, in)
	default:
		err = p.addEngine(s, in)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// evidence returns some receipts with their proofs.
func (in Inputs) evidence(receipts []*receipt.Receipt) []Evidence {
	var all []Evidence
	for _, r := range receipts {
		all = append(all, Evidence{ReceiptID: r.ID, Receipt: r.Envelope, Proofs: in.Proofs(r).withStatus()})
	}
	return all
}
