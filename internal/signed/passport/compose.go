package passport

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/merkle"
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
	// Head is the head of that checkpoint, or nil.
	Head *Head
	// Rounds returns the rounds that confirm an observation in History, in the log's order. It may
	// be nil.
	Rounds func(observation *receipt.Receipt) []*receipt.Receipt
	// ListInclusion returns the proof that one of those rounds lists the observation.
	ListInclusion func(round, observation *receipt.Receipt) merkle.Proof
	// Proofs returns the proofs of a receipt in History, or of a round. Their Status is ignored.
	Proofs func(*receipt.Receipt) Proofs
	// Manifest and Inventory return canonical bytes. They need not be trusted, since hashes are checked.
	Manifest  receipt.ObjectReader
	Inventory func(*receipt.Observation) ([]byte, error)
}

// Compose makes a passport.
func Compose(in Inputs) (*Passport, error) {
	s := standing.Of(in.History, in.KeyRevoked)
	if len(s.Receipts) == 0 {
		return nil, errors.New("no receipt records a manifest, an observation, a registration or a withdrawal")
	}
	if in.Rounds != nil {
		s.Confirm(in.Rounds)
	}
	p := &Passport{
		Version:    versionOf(s, in),
		Head:       in.Head,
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

// versionOf returns the least passport_version that can hold all that a passport carries.
func versionOf(s *standing.Standing, in Inputs) int {
	if in.Head != nil || s.LatestRound != nil || s.AnsweredRound != nil {
		return Version
	}
	for _, r := range slices.Concat(in.KeyEvents, s.Receipts) {
		if !r.InFormat1() {
			return Version
		}
	}
	return 1
}

// evidence returns some receipts with their proofs.
func (in Inputs) evidence(receipts []*receipt.Receipt) []Evidence {
	var all []Evidence
	for _, r := range receipts {
		all = append(all, in.evidenceOf(r))
	}
	return all
}

func (in Inputs) evidenceOf(r *receipt.Receipt) Evidence {
	return Evidence{ReceiptID: r.ID, Receipt: r.Envelope, Proofs: in.Proofs(r).withStatus()}
}
