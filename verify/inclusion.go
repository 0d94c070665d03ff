package verify

import (
	"errors"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkCheckpoint sets v.checkpoint if a trusted key signed it.
func (v *verifier) checkCheckpoint() {
	if v.doc.Checkpoint == "" {
		return
	}
	c, err := merkle.ParseCheckpoint(string(v.doc.Checkpoint))
	if err != nil {
		v.report(CheckInclusion, Failed, "$.checkpoint: %v", err)
		return
	}
	switch key := v.keys.Signer(c); {
	case c.Origin != merkle.Origin(v.opts.Issuer):
		v.report(CheckInclusion, Failed, "the checkpoint is of the log %s, not this issuer's", text.Quote(c.Origin))
	case key == nil:
		v.report(CheckInclusion, Failed, "no trusted key signed the checkpoint")
	default:
		v.checkpoint = c
		if v.checkStatus(key) {
			v.checkWithinFinalTree(key)
		}
	}
}

// checkStatus reports on a key that is active or revoked. It returns true if the
// key is retired, when the answer depends on what was signed.
func (v *verifier) checkStatus(key *keyring.Key) (retired bool) {
	switch key.Status {
	case keyring.Active:
		v.report(CheckKey, Passed, "%s is active, as far as the pinned keys and this file tell", receipt.Short(key.ID))
	case keyring.Revoked:
		v.report(CheckKey, Failed, "signed by a revoked key, %s; that is not tampering, but nothing under that key counts", key.ID)
	}
	return key.Status == keyring.Retired
}

// checkKey holds a retired key to its final tree, whatever time is claimed.
func (v *verifier) checkKey(it *item, key *keyring.Key) {
	hasFinalProof := it.Inclusion != nil && it.Inclusion.FinalTreeHashes != nil
	switch {
	case hasFinalProof && key.FinalTree == nil:
		v.report(CheckKey, Failed, "there is a proof for the final tree of key %s, which has not retired", key.ID)
	case key.Status == keyring.Revoked && it.Inclusion != nil && it.Type.TakesBack():
		// The checkpoint's key, which is checked too, vouches for it.
		v.report(CheckKey, Passed, "%s is revoked, and a sealed %s stays in force", receipt.Short(key.ID), it.Type)
	case !v.checkStatus(key):
	case it.Inclusion == nil || v.checkpoint == nil:
		v.report(CheckKey, Failed, "key %s is retired and vouches only for what was sealed; this copy shows no seal, so get the current passport", key.ID)
	case !hasFinalProof:
		v.checkWithinFinalTree(key) // the passport was saved before the key retired
	case key.FinalTree.Includes(it.Leaf(), it.Inclusion.Index, it.Inclusion.FinalTreeHashes) != nil:
		v.failOutsideFinalTree(key)
	default:
		v.passWithinFinalTree(key)
	}
}

// checkWithinFinalTree checks that a retired key's final tree extends the
// checkpoint. A smaller size alone proves nothing: whoever kept the key can
// sign a small tree of their own.
func (v *verifier) checkWithinFinalTree(key *keyring.Key) {
	final := *key.FinalTree
	if v.checkpoint.Size < final.Size && v.opts.ReadTile == nil {
		v.cannotTell(CheckKey, "key %s has retired since this copy was saved; get the current passport, or supply the site's log", key.ID)
		return
	}
	switch within, err := merkle.TileSource(v.opts.ReadTile).Extends(final, v.checkpoint.Head); {
	case err != nil:
		v.cannotTell(CheckKey, "key %s has retired, and its final tree could not be read from the log: %v", key.ID, err)
	case within:
		v.passWithinFinalTree(key)
	default:
		v.failOutsideFinalTree(key)
	}
}

func (v *verifier) passWithinFinalTree(key *keyring.Key) {
	v.report(CheckKey, Passed, "%s is retired, and this was sealed before", receipt.Short(key.ID))
}

func (v *verifier) failOutsideFinalTree(key *keyring.Key) {
	v.report(CheckKey, Failed, "key %s is retired, and this is not among the %d leaves that were sealed then", key.ID, key.FinalTree.Size)
}

func (v *verifier) checkInclusion(it *item) {
	switch {
	case it.Inclusion == nil:
		v.report(CheckInclusion, NotChecked, "receipt %s is not yet sealed", receipt.Short(it.ID))
	case v.checkpoint == nil:
		v.report(CheckInclusion, Failed, "there is an inclusion proof but no good checkpoint")
	case v.checkpoint.Includes(it.Leaf(), it.Inclusion.Index, it.Inclusion.Hashes) != nil:
		v.report(CheckInclusion, Failed, "the proof does not put receipt %s at leaf %d of the checkpoint's tree", receipt.Short(it.ID), it.Inclusion.Index)
	default:
		v.report(CheckInclusion, Passed, "leaf %d of %d", it.Inclusion.Index, v.checkpoint.Size)
	}
}

// checkAnchor replaces the displayed facts with the proven ones, so that the
// display check finds any that were edited.
func (v *verifier) checkAnchor(it *item, key *keyring.Key) {
	switch own, through := it.TransparencyAnchor, it.CheckpointAnchor; {
	case own != nil:
		it.TransparencyAnchor, it.CheckpointAnchor = new(v.prove(it, *own, it.Envelope.Payload, key)), nil
	case through != nil:
		// The key's status is of no concern here: the time is the outside log's word.
		c, err := merkle.ParseCheckpoint(through.Checkpoint + "\n")
		key := v.keys.Find(through.KeyID)
		if err != nil || key == nil || it.Inclusion == nil || c.Origin != merkle.Origin(v.opts.Issuer) ||
			c.Includes(it.Leaf(), it.Inclusion.Index, through.Hashes) != nil {
			v.report(CheckAnchor, Failed, "receipt %s is not proven to be in the anchored checkpoint", receipt.Short(it.ID))
			return
		}
		it.CheckpointAnchor = &anchor.CheckpointProof{
			Checkpoint: string(c.Body()), KeyID: key.ID, Hashes: through.Hashes, Anchor: v.prove(it, through.Anchor, c.Body(), key),
		}
	default:
		v.report(CheckAnchor, NotChecked, "not externally anchored, so the time of receipt %s is the issuer's claim", receipt.Short(it.ID))
	}
}

func (v *verifier) prove(it *item, a anchor.Proof, artifact []byte, key *keyring.Key) anchor.Proof {
	switch facts, err := v.opts.root().Verify(a.Bundle, artifact, key.Issuer); {
	case errors.Is(err, anchor.ErrUnknownLog):
		v.cannotTell(CheckAnchor, "%v", err)
	case err != nil:
		v.report(CheckAnchor, Failed, "receipt %s: %v", receipt.Short(it.ID), err)
	default:
		a.Facts = *facts
		v.report(CheckAnchor, Passed, "receipt %s existed by %s", receipt.Short(it.ID), facts.ExistedBy().Format(time.RFC3339))
		if doubt := facts.Doubt(it.Time()); doubt != "" {
			v.warnings = append(v.warnings, "receipt "+receipt.Short(it.ID)+" "+doubt)
		}
	}
	return a
}
