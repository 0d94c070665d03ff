package verify

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A provenEvent is an outcome that is signed, and in the snapshot's epoch.
type provenEvent struct {
	reputation.Event
	delta reputation.Delta // as stated
	index int64
	once  string
}

// checkProofs checks every proof in the snapshot.
func (v *trustVerifier) checkProofs() ([]provenEvent, error) {
	for i, ref := range v.snap.Evidence.Receipts {
		if err := ref.Proof.CheckIn(v.snap.Subject, v.snap.Epoch.Root); err != nil {
			return nil, refuse(CodeBadProof, "$.evidence.receipts[%d]: %w", i, err)
		}
		// The key was revoked after the snapshot was made, so the snapshot still counts this.
		if key := v.keys.Find(ref.KeyID); key != nil && key != v.key && key.Status == keyring.Revoked && !ref.KeyRevoked && !ref.Type.TakesBack() {
			v.restsOn(key)
		}
	}
	return v.checkEvents(v.snap.Proofs.Events)
}

// restsOn reports a revoked key, once.
func (v *trustVerifier) restsOn(key *keyring.Key) {
	if !v.revoked() {
		v.holds(errRevoked(key))
	}
}

func (v *trustVerifier) revoked() bool {
	return slices.ContainsFunc(v.Errors, func(f Finding) bool { return f.Code == CodeKeyRevoked })
}

func (v *trustVerifier) checkEvents(proofs []snapshot.EventProof) (events []provenEvent, err error) {
	for _, p := range proofs {
		r, err := p.Open()
		if err = cmp.Or(err, p.Proof.CheckIn(v.snap.Subject, v.snap.Epoch.Root)); err != nil {
			return nil, refuse(CodeBadProof, "the proof of leaf %d: %w", p.Proof.Index, err)
		}
		key := v.keys.Find(r.KeyID)
		if key == nil || r.Issuer != v.snap.Issuer {
			return nil, refuse(CodeBadProof, "receipt %s is not this issuer's", receipt.Short(r.ID))
		}
		if err := cmp.Or(r.Verify(key.Public), r.Reported().VerifySigner()); err != nil {
			return nil, refuse(CodeBadSignature, "receipt %s: %w", receipt.Short(r.ID), err)
		}
		if key.Status == keyring.Revoked {
			v.restsOn(key)
		}
		events = append(events, provenEvent{snapshot.EventOf(r.Reported()), p.Delta, p.Proof.Index, r.Reported().Outcome.Once()})
	}
	return events, nil
}

// checkAggregate adds up the outcomes again if all are at hand. Otherwise it can only
// refuse what no history could give.
func (v *trustVerifier) checkAggregate(included []provenEvent) {
	coverage := v.snap.Proofs.Coverage
	switch {
	case coverage.Total == 0:
		v.warn(CodeNoOutcomes, "no outcome is recorded about it, which shows nothing either way")
		fallthrough
	case coverage.Complete:
		v.AggregateVerified = v.holds(v.checkTotals(included)) && !v.revoked()
	case v.opts.ReadProofs != nil:
		all, err := v.readPages()
		v.AggregateVerified = v.holds(err) && v.holds(v.checkTotals(all)) && !v.revoked()
	case v.holds(v.checkEach(included, nil)):
		v.warn(CodePartialCoverage, "it proves %d of %d outcomes, so its totals are the issuer's word", coverage.Included, coverage.Total)
	}
}

// checkEach checks the order and the deltas of events, exactly if there is a tally.
func (v *trustVerifier) checkEach(events []provenEvent, tally *reputation.Tally) error {
	seen, last := map[string]bool{}, int64(-1)
	for _, e := range events {
		if seen[e.once] || e.index <= last {
			return refuse(CodeAggregateMismatch, "the outcome at leaf %d is counted twice, or is out of order", e.index)
		}
		if seen[e.once], last = true, e.index; !v.snap.Policies.Possible(e.Event, e.delta) || tally != nil && tally.Add(e.Event) != e.delta {
			return refuse(CodeAggregateMismatch, "the deltas of the outcome at leaf %d do not follow from %s", e.index, v.snap.Policies.Reputation)
		}
	}
	return nil
}

func (v *trustVerifier) checkTotals(events []provenEvent) error {
	s, tally := &v.snap, reputation.NewTally(v.snap.Policies)
	switch err := v.checkEach(events, tally); {
	case err != nil:
		return err
	case !same(tally.Reputation(), s.Reputation):
		return refuse(CodeAggregateMismatch, "$.reputation does not follow from the outcomes, which give a score of %d", tally.Reputation().Overall.Score)
	case !same(tally.NetworkValue(), s.NetworkValue):
		return refuse(CodeAggregateMismatch, "$.networkValue does not follow from the outcomes under %s", s.Policies.NetworkValue)
	}
	return nil
}

// readPages returns every outcome that the snapshot counts. Nothing signs a page, but
// its proofs must lead to the signed epoch, and its last ones be the snapshot's own.
func (v *trustVerifier) readPages() (all []provenEvent, err error) {
	s := &v.snap
	total, own := s.Proofs.Coverage.Total, s.Proofs.Events
	for offset := int64(0); offset < total; offset = int64(len(all)) {
		saved, err := v.opts.ReadProofs(s.Subject, offset)
		if err != nil {
			return nil, undecided(CodeProofsUnavailable, "the proofs from offset %d could not be read: %w", offset, err)
		}
		var page snapshot.Page
		data, err := readTrust(saved)
		if err = cmp.Or(err, canon.Unmarshal(data, &page)); err != nil {
			return nil, refuse(CodeBadProof, "the page of proofs at offset %d: %w", offset, err)
		} else if page.SnapshotID != s.ID {
			return nil, undecided(CodeProofsUnavailable, "the pages of proofs are those of another snapshot; get the current bundle")
		} else if page.Offset != offset || len(page.Events) == 0 || offset+int64(len(page.Events)) > total {
			return nil, refuse(CodeBadProof, "the page of proofs at offset %d is misplaced, empty or too long", offset)
		}
		for i, p := range page.Events {
			if at := offset + int64(i) - (total - int64(len(own))); at >= 0 && !same(p, own[at]) {
				return nil, refuse(CodeAggregateMismatch, "the pages of proofs do not end with those of the snapshot")
			}
		}
		events, err := v.checkEvents(page.Events)
		if all = append(all, events...); err != nil {
			return nil, err
		}
	}
	return all, nil
}
