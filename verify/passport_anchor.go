package verify

import (
	"errors"
	"time"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkAnchor checks that an outside log has seen a receipt, or a checkpoint that includes it
// (passport rule 7). The receipt's proofs are replaced with what was proven, so the display check
// finds any fact that was edited, and any second anchor that was added.
func (v *passportVerifier) checkAnchor(r *signedReceipt, key *keyring.Key) {
	switch {
	case r.TransparencyAnchor != nil:
		proven := v.verifyAnchor(r, *r.TransparencyAnchor, r.Envelope.Payload, key)
		r.TransparencyAnchor = &proven
		r.CheckpointAnchor = nil
	case r.CheckpointAnchor != nil:
		v.checkCheckpointAnchor(r)
	default:
		v.skip(CheckAnchor, "not externally anchored, so the time of receipt %s is the issuer's claim", receipt.Short(r.ID))
	}
}

// checkCheckpointAnchor dates a receipt by an anchored checkpoint that includes it.
func (v *passportVerifier) checkCheckpointAnchor(r *signedReceipt) {
	shown := r.CheckpointAnchor
	checkpoint, key, ok := openCheckpointProof(shown, v.opts.Issuer, v.keys)
	if !ok || !r.isIn(checkpoint.Head, shown.Hashes) {
		v.fail(CheckAnchor, "receipt %s is not proven to be in the anchored checkpoint", receipt.Short(r.ID))
		return
	}
	r.CheckpointAnchor = &anchor.CheckpointProof{
		Checkpoint: string(checkpoint.Body()),
		KeyID:      key.ID,
		Hashes:     shown.Hashes,
		Anchor:     v.verifyAnchor(r, shown.Anchor, checkpoint.Body(), key),
	}
}

// isIn reports whether hashes prove that a tree has the receipt at the index that it was sealed at
// (RFC 6962, section 2.1.1).
func (r *signedReceipt) isIn(tree merkle.Head, hashes []merkle.Hash) bool {
	return r.Inclusion != nil && tree.Includes(r.Leaf(), r.Inclusion.Index, hashes) == nil
}

// openCheckpointProof returns the checkpoint that is said to be anchored, and the key that is said
// to have signed the anchor. They must be the issuer's. The key's status is of no concern, because
// the time is the outside log's word and not the key's.
func openCheckpointProof(
	proof *anchor.CheckpointProof, issuer string, keys *keyring.Ring,
) (checkpoint *merkle.Checkpoint, key *keyring.Key, ok bool) {
	// The anchored lines have no signatures, so the blank line that would come before them is added.
	checkpoint, err := merkle.ParseCheckpoint(proof.Checkpoint + "\n")
	if err != nil || checkpoint.Origin != merkle.Origin(issuer) {
		return nil, nil, false
	}
	key = keys.Find(proof.KeyID)
	return checkpoint, key, key != nil
}

// verifyAnchor checks a Sigstore bundle against the caller's trusted root. If the bundle holds, it
// returns the anchor with the proven facts, and otherwise as it was shown.
func (v *passportVerifier) verifyAnchor(r *signedReceipt, shown anchor.Proof, artifact []byte, key *keyring.Key) anchor.Proof {
	id := receipt.Short(r.ID)
	facts, err := v.opts.anchorRoot().Verify(shown.Bundle, artifact, key.Issuer)
	if errors.Is(err, anchor.ErrUnlisted) {
		v.leaveOpen(CheckAnchor, "%v", err)
		return shown
	}
	if err != nil {
		v.fail(CheckAnchor, "receipt %s: %v", id, err)
		return shown
	}

	v.pass(CheckAnchor, "receipt %s existed by %s", id, facts.ExistedBy().Format(time.RFC3339))
	doubt := r.Doubt(facts)
	if doubt != "" {
		v.warnings = append(v.warnings, "receipt "+id+" "+doubt)
	}
	return anchor.Proof{Facts: *facts, Bundle: shown.Bundle}
}
