package snapshot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A State is what one subject's receipts have added up to so far. Snapshots at
// rising tree sizes can be taken from one State, so a long history is read once.
type State struct {
	Mark Mark
	// Events are the outcomes that count.
	Events []Event

	keyRevoked func(id string) bool
	annulled   func(id string) bool
	tally      *reputation.Tally
	counted    map[string]bool
	// others has every other receipt that the standing may still rest on.
	others      []*receipt.Receipt
	indexes     map[*receipt.Receipt]int64
	observation *receipt.Receipt
	asOf        string
}

// A Mark differs between two states of a subject if, and only if, a snapshot of
// one would not do for the other.
type Mark struct {
	// Changes counts the receipts that changed anything.
	Changes int
	// Void counts those that a revoked key signed.
	Void int
}

// An Event is an outcome that counts.
type Event struct {
	*receipt.Receipt
	Index int64
	reputation.Delta
}

// NewState begins with no receipts. It must be told beforehand which keys are revoked,
// and which of the receipts to come are annulled.
func NewState(p reputation.Policies, keyRevoked, annulled func(id string) bool) *State {
	return &State{keyRevoked: keyRevoked, annulled: annulled, tally: reputation.NewTally(p), counted: map[string]bool{}, indexes: map[*receipt.Receipt]int64{}}
}

// Add takes the subject's next receipt. An observation that saw what the last one
// did changes nothing, and nor does an outcome that two writers both recorded.
func (s *State) Add(r *receipt.Receipt, index int64) {
	void := s.keyRevoked(r.KeyID)
	if void {
		s.Mark.Void++
	}
	switch o := r.Reported(); {
	case o != nil && s.annulled(r.ID): // still a change, so that the mark only ever rises
	case o != nil && (void || s.counted[o.Outcome.Once()]), r.Observed() != nil && s.repeats(r):
		return
	case o != nil:
		s.counted[o.Outcome.Once()] = true
		s.Events = append(s.Events, Event{r, index, s.tally.Add(EventOf(o))})
	case r.Observed() != nil:
		s.observation = r
		fallthrough
	default:
		s.others, s.indexes[r] = append(s.others, r), index
	}
	s.Mark.Changes++
	s.asOf = r.ObservedAt
}

func (s *State) repeats(r *receipt.Receipt) bool {
	if s.observation == nil || s.keyRevoked(s.observation.KeyID) != s.keyRevoked(r.KeyID) {
		return false
	}
	last, next := s.observation.Observed(), r.Observed()
	return last.Fingerprint.Value == next.Fingerprint.Value && last.Target.InputURL == next.Target.InputURL && slices.Equal(last.Target.Command, next.Target.Command)
}

func (s *State) standing() *standing.Standing {
	standing := standing.Of(s.others, s.keyRevoked)
	s.others = standing.Receipts
	return standing
}

// Ready reports whether there is a passport to take a snapshot of.
func (s *State) Ready() bool { return len(s.standing().Receipts) > 0 }

// A Log is what a snapshot needs from outside its subject.
type Log struct {
	Issuer string
	Epoch  Epoch
	Tree   *merkle.Tree
}

func (l Log) prove(r *receipt.Receipt, index int64) MerkleProof {
	return MerkleProof{r.ID, r.Subject, index, l.Epoch.Root, l.Tree.Prove(index, l.Epoch.TreeSize)}
}

// Prove returns the proofs of some events.
func (l Log) Prove(events []Event) []EventProof {
	proofs := make([]EventProof, len(events))
	for i, e := range events {
		proofs[i] = EventProof{e.Envelope, e.Delta, l.prove(e.Receipt, e.Index)}
	}
	return proofs
}

// Snapshot composes the state, which is that at the log's epoch and is [State.Ready].
func (s *State) Snapshot(issue Issue, log Log) (*Snapshot, error) {
	standing := s.standing()
	named, err := canon.Marshal([]any{log.Issuer, issue, log.Epoch.Root})
	if err != nil {
		return nil, err
	}
	out := &Snapshot{
		Context: Context, ID: fmt.Sprintf("%.32s", canon.Hash(named)), Issuer: log.Issuer, Issue: issue, PassportVersion: PassportVersion,
		EvidenceAsOf: s.asOf, Epoch: log.Epoch, Passport: passportOf(issue.Subject, standing),
		Reputation: s.tally.Reputation(), NetworkValue: s.tally.NetworkValue(),
	}
	events := newest(s.Events, MaxProofs)
	out.Proofs = Proofs{log.Prove(events), reputation.Cover(len(events), len(s.Events))}
	for _, r := range newest(standing.Receipts, maxReferences) {
		out.Evidence.Receipts = append(out.Evidence.Receipts, Reference{r.Type, r.ObservedAt, r.KeyID, s.keyRevoked(r.KeyID), log.prove(r, s.indexes[r])})
	}
	out.Evidence.Coverage = reputation.Cover(len(out.Evidence.Receipts), len(standing.Receipts))
	return out, out.fit()
}

func newest[T any](all []T, most int) []T { return all[max(0, len(all)-most):] }

// fit commits, and drops the oldest proofs while the snapshot is too large. That takes a
// log of billions of leaves, with every name as long as it may be.
func (s *Snapshot) fit() (err error) {
	for {
		if s.canonical, err = s.commit(); err != nil || len(s.canonical) <= MaxSize {
			return err
		} else if len(s.Proofs.Events) == 0 {
			return errors.New("the snapshot is too large even without its proofs")
		}
		s.Proofs.Events = s.Proofs.Events[1:]
		s.Proofs.Coverage = reputation.Cover(len(s.Proofs.Events), int(s.Proofs.Coverage.Total))
	}
}
