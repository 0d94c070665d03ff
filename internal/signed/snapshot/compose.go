package snapshot

import (
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// A Log is what a snapshot needs from outside its subject.
type Log struct {
	Issuer string
	Epoch  Epoch
	// EpochStart is the index of the epoch's first leaf.
	EpochStart int64
	Tree       *merkle.Tree
}

// Prove returns the proofs that some events are in the epoch.
func (l Log) Prove(events []Event) []EventProof {
	proofs := make([]EventProof, len(events))
	for i, event := range events {
		proofs[i] = EventProof{
			Receipt: event.Envelope,
			Delta:   event.Delta,
			Proof:   l.proveReceipt(event.Receipt, event.Index),
		}
	}
	return proofs
}

func (l Log) proveReceipt(r *receipt.Receipt, index int64) MerkleProof {
	return MerkleProof{
		ReceiptID: r.ID,
		Subject:   r.Subject,
		Index:     index,
		Root:      l.Epoch.Root,
		Hashes:    l.Tree.Prove(index, l.Epoch.TreeSize),
	}
}

// Snapshot composes a snapshot. The state must be [State.Ready], and must have been given exactly
// the subject's receipts below the log's epoch.
func (s *State) Snapshot(issue Issue, log Log) (*Snapshot, error) {
	name, err := canon.Marshal([]any{log.Issuer, issue, log.Epoch.Root})
	if err != nil {
		return nil, err
	}
	// The passport in brief must follow from the receipts that the snapshot names, and no others.
	stated := summary{Set: s.required.OfOwnItems()}
	events := s.embeddedEvents(issue.Version, log.EpochStart)
	snapshot := &Snapshot{
		Context:         Context,
		ID:              canon.Hash(name)[:IDLength],
		Issuer:          log.Issuer,
		Issue:           issue,
		PassportVersion: PassportVersion,
		EvidenceAsOf:    s.changedAt,
		Epoch:           log.Epoch,
		Passport:        stated.passport(issue.Subject),
		Evidence:        evidenceOf(stated.Items(), log),
		Reputation:      s.tally.Reputation(),
		Proofs:          Proofs{Events: log.Prove(events), Coverage: reputation.NewCoverage(len(events), len(s.Events))},
		NetworkValue:    s.tally.NetworkValue(),
	}
	if err := snapshot.commitWithinLimit(); err != nil {
		return nil, err
	}
	return snapshot, nil
}

// embeddedEvents returns the outcomes whose proofs a snapshot holds. That is all of them if they fit.
//
// If they do not, the snapshot cannot be added up without the pages of proofs anyway. Version 1 then
// holds the newest that fit, and so repeats most of them at every seal. Version 2 holds only those of
// its own epoch, or else the newest one.
func (s *State) embeddedEvents(version int, epochStart int64) []Event {
	events := newest(s.Events, MaxProofs)
	if version == 1 || len(s.Events) <= MaxProofs {
		return events
	}
	for len(events) > 1 && events[0].Index < epochStart {
		events = events[1:]
	}
	return events
}

// evidenceOf names and proves the newest of the receipts that the passport follows from.
func evidenceOf(items []*required.Item, log Log) Evidence {
	var references []Reference
	for _, e := range newest(items, maxReferences) {
		references = append(references, Reference{
			Type:       e.Type,
			ObservedAt: e.ObservedAt,
			KeyID:      e.KeyID,
			KeyRevoked: e.KeyRevoked,
			Proof:      log.proveReceipt(e.Receipt, e.Index),
		})
	}
	return Evidence{Receipts: references, Coverage: reputation.NewCoverage(len(references), len(items))}
}

// newest returns the last limit items of a list, or all of a shorter one.
func newest[T any](all []T, limit int) []T {
	return all[max(0, len(all)-limit):]
}

// commitWithinLimit sets the commitments and the canonical form. While that form is too large, it
// drops the oldest proof. That happens only in a log of billions of leaves, with every name as long
// as it may be.
func (s *Snapshot) commitWithinLimit() error {
	for {
		canonical, err := s.setCommitments()
		if err != nil {
			return err
		}
		if len(canonical) <= MaxSize {
			s.canonical = canonical
			return nil
		}
		if len(s.Proofs.Events) == 0 {
			return errors.New("the snapshot is too large even without its proofs")
		}
		s.Proofs.Events = s.Proofs.Events[1:]
		s.Proofs.Coverage = reputation.NewCoverage(len(s.Proofs.Events), int(s.Proofs.Coverage.Total))
	}
}
