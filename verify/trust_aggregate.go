package verify

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/snapshot"
)

// checkAggregate checks the scores and the network value, given the outcomes that the snapshot
// includes (snapshot rule 11). If every outcome is at hand, it adds them up again. Otherwise it can
// only refuse deltas that no history could give.
func (v *trustVerifier) checkAggregate(included []provenOutcome) {
	coverage := v.snapshot.Proofs.Coverage
	switch {
	case coverage.Total == 0:
		v.warn(CodeNoOutcomes, "no outcome is recorded about it, which shows nothing either way")
		v.addUp(included)
	case coverage.Complete:
		v.addUp(included)
	case v.opts.ReadProofs != nil:
		all, err := v.readAllOutcomes()
		if v.check(err) {
			v.addUp(all)
		}
	default:
		if v.check(v.checkDeltas(included, nil)) {
			v.warn(CodePartialCoverage, "it proves %d of %d outcomes, so its totals are the issuer's word",
				coverage.Included, coverage.Total)
		}
	}
}

// addUp sets AggregateVerified if all the outcomes give the snapshot's totals. Totals that rest on a
// revoked key are not verified, even if they add up.
func (v *trustVerifier) addUp(all []provenOutcome) {
	addsUp := v.check(v.checkTotals(all))
	v.AggregateVerified = addsUp && !v.hasFailure(CodeKeyRevoked)
}

func (v *trustVerifier) checkTotals(all []provenOutcome) error {
	snap := &v.snapshot
	tally := reputation.NewTally(snap.Policies)
	if err := v.checkDeltas(all, tally); err != nil {
		return err
	}
	scores := tally.Reputation()
	if !sameJSON(scores, snap.Reputation) {
		return invalidf(CodeAggregateMismatch,
			"$.reputation does not follow from the outcomes, which give a score of %d", scores.Overall.Score)
	}
	if !sameJSON(tally.NetworkValue(), snap.NetworkValue) {
		return invalidf(CodeAggregateMismatch,
			"$.networkValue does not follow from the outcomes under %s", snap.Policies.NetworkValue)
	}
	return nil
}

// checkDeltas checks that outcomes are in the log's order, that none is counted twice, and that
// each has deltas which the policy could give. If tally is not nil, the outcomes are the whole
// history: each is added to the tally, and its deltas must be exactly the tally's.
func (v *trustVerifier) checkDeltas(outcomes []provenOutcome, tally *reputation.Tally) error {
	policies := v.snapshot.Policies
	counted := map[string]bool{}
	lastIndex := int64(-1)
	for _, outcome := range outcomes {
		if counted[outcome.replayKey] || outcome.leafIndex <= lastIndex {
			return invalidf(CodeAggregateMismatch,
				"the outcome at leaf %d is counted twice, or is out of order", outcome.leafIndex)
		}
		counted[outcome.replayKey] = true
		lastIndex = outcome.leafIndex

		follows := policies.Possible(outcome.event, outcome.statedDelta)
		if follows && tally != nil {
			follows = tally.Add(outcome.event) == outcome.statedDelta
		}
		if !follows {
			return invalidf(CodeAggregateMismatch,
				"the deltas of the outcome at leaf %d do not follow from %s", outcome.leafIndex, policies.Reputation)
		}
	}
	return nil
}

// readAllOutcomes returns every outcome that the snapshot counts, from the site's pages. Nothing
// signs a page, so each of its proofs must lead to the signed epoch.
func (v *trustVerifier) readAllOutcomes() ([]provenOutcome, error) {
	var all []provenOutcome
	for int64(len(all)) < v.snapshot.Proofs.Coverage.Total {
		page, err := v.readPage(int64(len(all)))
		if err != nil {
			return nil, err
		}
		if err := v.checkOverlap(page); err != nil {
			return nil, err
		}
		outcomes, err := v.checkOutcomes(page.Events)
		if err != nil {
			return nil, err
		}
		all = append(all, outcomes...)
	}
	return all, nil
}

// readPage returns the snapshot's page that begins at an offset. It has at least one proof.
func (v *trustVerifier) readPage(offset int64) (*snapshot.Page, error) {
	saved, err := v.opts.ReadProofs(v.snapshot.Subject, offset)
	if err != nil {
		return nil, unknownf(CodeProofsUnavailable, "the proofs from offset %d could not be read: %w", offset, err)
	}
	page, err := parsePage(saved)
	if err != nil {
		return nil, invalidf(CodeBadProof, "the page of proofs at offset %d: %w", offset, err)
	}
	if page.SnapshotID != v.snapshot.ID {
		return nil, unknownf(CodeProofsUnavailable, "the pages of proofs are those of another snapshot; get the current bundle")
	}
	end := offset + int64(len(page.Events))
	if page.Offset != offset || end == offset || end > v.snapshot.Proofs.Coverage.Total {
		return nil, invalidf(CodeBadProof, "the page of proofs at offset %d is misplaced, empty or too long", offset)
	}
	return page, nil
}

func parsePage(saved []byte) (*snapshot.Page, error) {
	data, err := decodeTrustText(saved)
	if err != nil {
		return nil, err
	}
	page := new(snapshot.Page)
	if err := canon.Unmarshal(data, page); err != nil {
		return nil, err
	}
	return page, nil
}

// checkOverlap checks that a page agrees with the signed snapshot on the newest outcomes, which
// both of them hold.
func (v *trustVerifier) checkOverlap(page *snapshot.Page) error {
	signed := v.snapshot.Proofs
	for i, proof := range page.Events {
		position := page.Offset + int64(i) - signed.Offset()
		if position >= 0 && !sameJSON(proof, signed.Events[position]) {
			return invalidf(CodeAggregateMismatch, "the pages of proofs do not end with those of the snapshot")
		}
	}
	return nil
}
