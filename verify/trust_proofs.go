package verify

import (
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A provenOutcome is an outcome that is signed, and is in the snapshot's epoch.
type provenOutcome struct {
	event reputation.Event
	// statedDelta is how far the issuer says that the outcome moved the scores.
	statedDelta reputation.Delta
	leafIndex   int64
	// replayKey is what no two outcomes may share.
	replayKey string
}

// checkProofs checks every Merkle proof in the snapshot (snapshot rule 10; RFC 6962,
// section 2.1.1), and returns the outcomes among them.
func (v *trustVerifier) checkProofs() ([]provenOutcome, error) {
	snap := &v.snapshot
	for i, reference := range snap.Evidence.Receipts {
		if err := reference.Proof.CheckIn(snap.Subject, snap.Epoch.Root); err != nil {
			return nil, invalidf(CodeBadProof, "$.evidence.receipts[%d]: %w", i, err)
		}
		v.checkReferenceKey(reference)
	}
	return v.checkOutcomes(snap.Proofs.Events)
}

// checkReferenceKey fails a snapshot that counts a receipt whose key was revoked after the snapshot
// was made (keyring rule 3). The snapshot's own key is left to checkKeyTerm.
func (v *trustVerifier) checkReferenceKey(reference snapshot.Reference) {
	key := v.keys.Find(reference.KeyID)
	if key == nil || key == v.signer || key.Status != keyring.Revoked {
		return
	}
	if !reference.KeyRevoked && !reference.Type.TakesBack() {
		v.recordRevokedKey(key)
	}
}

// recordRevokedKey records that the snapshot rests on a revoked key, unless that is already known.
func (v *trustVerifier) recordRevokedKey(key *keyring.Key) {
	if !v.hasFailure(CodeKeyRevoked) {
		v.record(errRevokedKey(key))
	}
}

func (v *trustVerifier) checkOutcomes(proofs []snapshot.EventProof) ([]provenOutcome, error) {
	var outcomes []provenOutcome
	for _, proof := range proofs {
		r, err := proof.OpenIn(v.snapshot.Subject, v.snapshot.Epoch.Root)
		if err != nil {
			return nil, invalidf(CodeBadProof, "%w", err)
		}
		if err := v.checkOutcomeSignatures(r); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, provenOutcome{
			event:       snapshot.EventOf(r.Reported()),
			statedDelta: proof.Delta,
			leafIndex:   proof.Proof.Index,
			replayKey:   r.Reported().Outcome.ReplayKey(),
		})
	}
	return outcomes, nil
}

// checkOutcomeSignatures checks the two signatures of an outcome's receipt: the issuer's, and that
// of the agent who reported the outcome (snapshot rule 10).
func (v *trustVerifier) checkOutcomeSignatures(r *receipt.Receipt) error {
	id := receipt.Short(r.ID)
	key := v.keys.Find(r.KeyID)
	if key == nil || r.Issuer != v.snapshot.Issuer {
		return invalidf(CodeBadProof, "receipt %s is not this issuer's", id)
	}
	if err := r.Verify(key.Public); err != nil {
		return invalidf(CodeBadSignature, "receipt %s: %w", id, err)
	}
	if err := r.VerifySigner(); err != nil {
		return invalidf(CodeBadSignature, "receipt %s: %w", id, err)
	}
	if key.Status == keyring.Revoked {
		v.recordRevokedKey(key)
	}
	return nil
}
