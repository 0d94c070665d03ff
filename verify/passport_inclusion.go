package verify

import (
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkCheckpoint sets v.checkpoint if the passport has a checkpoint of this issuer's log that a
// trusted key signed (passport rule 3; c2sp.org/tlog-checkpoint).
func (v *passportVerifier) checkCheckpoint() {
	if v.doc.Checkpoint == "" {
		return
	}
	checkpoint, err := merkle.ParseCheckpoint(string(v.doc.Checkpoint))
	if err != nil {
		v.fail(CheckInclusion, "$.checkpoint: %v", err)
		return
	}
	if checkpoint.Origin != merkle.Origin(v.opts.Issuer) {
		v.fail(CheckInclusion, "the checkpoint is of the log %s, not this issuer's", text.Quote(checkpoint.Origin))
		return
	}
	key := v.keys.Signer(checkpoint)
	if key == nil {
		v.fail(CheckInclusion, "no trusted key signed the checkpoint")
		return
	}
	v.checkpoint = checkpoint
	v.checkCheckpointKey(key)
}

// checkInclusion checks that a receipt is in the tree that the checkpoint signs (passport rule 6;
// RFC 6962, section 2.1.1).
func (v *passportVerifier) checkInclusion(r *signedReceipt) {
	proof := r.Inclusion
	if proof == nil {
		v.skip(CheckInclusion, "receipt %s is not yet sealed", receipt.Short(r.ID))
		v.noteUnwitnessed(r)
		return
	}
	if v.checkpoint == nil {
		v.fail(CheckInclusion, "there is an inclusion proof but no good checkpoint")
		return
	}
	if err := v.checkpoint.Includes(r.Leaf(), proof.Index, proof.Hashes); err != nil {
		v.fail(CheckInclusion, "the proof does not put receipt %s at leaf %d of the checkpoint's tree",
			receipt.Short(r.ID), proof.Index)
		return
	}
	v.pass(CheckInclusion, "leaf %d of %d", proof.Index, v.checkpoint.Size)
}
