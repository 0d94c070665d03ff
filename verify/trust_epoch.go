package verify

import (
	"errors"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// checkKeyTerm checks that the key was entitled to sign the snapshot (snapshot rule 6). Signed
// times have one spelling, which sorts as text.
func (v *trustVerifier) checkKeyTerm() error {
	key := v.signer
	if key.Status == keyring.Revoked {
		return errRevokedKey(key)
	}
	if v.snapshot.IssuedAt < key.CreatedAt {
		return invalidf(CodeOutsideKeyTerm, "it claims to be issued at %s, before key %s was made",
			text.Quote(v.snapshot.IssuedAt), key.ID)
	}
	if key.Status == keyring.Retired {
		return v.checkRetiredKey(key)
	}
	if v.bundle.FinalTreeProof != nil {
		return invalidf(CodeInconsistent, "there is a proof for the final tree of key %s, which has not retired", key.ID)
	}
	return nil
}

// checkRetiredKey holds a retired key to its final tree (keyring rule 2). The claimed time is
// checked too, but whoever kept the key could choose that.
func (v *trustVerifier) checkRetiredKey(key *keyring.Key) error {
	if key.RetiredAt != "" && v.snapshot.IssuedAt > key.RetiredAt {
		return invalidf(CodeOutsideKeyTerm, "it claims to be issued at %s, after key %s retired",
			text.Quote(v.snapshot.IssuedAt), key.ID)
	}
	within, err := v.epochIsInFinalTree(key)
	if err != nil {
		return err
	}
	if !within {
		return invalidf(CodeOutsideKeyTerm,
			"key %s is retired, and this epoch is not within the %d leaves that were sealed then",
			key.ID, key.FinalTree.Size)
	}
	v.warn(CodeKeyRetired,
		"key %s is retired; whoever kept it could still sign a snapshot of an old epoch, so prefer the current one", key.ID)
	return nil
}

// epochIsInFinalTree reports whether a retired key's final tree extends the snapshot's epoch
// (RFC 6962, section 2.1.2). A copy that was saved before the key retired has no proof of that, so
// the log's tiles must give one, unless the epoch was the key's last.
func (v *trustVerifier) epochIsInFinalTree(key *keyring.Key) (bool, error) {
	final := *key.FinalTree
	epoch := v.snapshot.Epoch.Head()
	needsTiles := v.bundle.FinalTreeProof == nil && 0 < epoch.Size && epoch.Size < final.Size
	if !needsTiles {
		return final.Extends(epoch, v.bundle.FinalTreeProof) == nil, nil
	}

	if v.opts.ReadTile == nil {
		return false, unknownf(CodeRetirementUnproven, "key %s has retired since this copy was saved; "+
			"get the snapshot again from the site, or supply the site's log", key.ID)
	}
	within, err := merkle.TileSource(v.opts.ReadTile).Extends(final, epoch)
	if err != nil {
		return false, unknownf(CodeRetirementUnproven,
			"key %s has retired, and its final tree could not be read from the log: %w", key.ID, err)
	}
	return within, nil
}

func errRevokedKey(key *keyring.Key) error {
	return invalidf(CodeKeyRevoked,
		"it rests on a revoked key, %s; that is not tampering, but nothing under that key counts", key.ID)
}

// checkCheckpoint checks that the snapshot's key signed the epoch as a checkpoint of the issuer's
// log (snapshot rule 9; c2sp.org/tlog-checkpoint).
func (v *trustVerifier) checkCheckpoint() error {
	epoch := v.snapshot.Epoch
	checkpoint, err := merkle.ParseCheckpoint(epoch.Checkpoint)
	if err != nil {
		return invalidf(CodeBadCheckpoint, "$.epoch.checkpoint: %w", err)
	}
	if checkpoint.Origin != merkle.Origin(v.snapshot.Issuer) || checkpoint.Head != epoch.Head() {
		return invalidf(CodeBadCheckpoint, "the checkpoint is not of this issuer's log, with the epoch's size and root")
	}
	if v.keys.Signer(checkpoint) != v.signer {
		return invalidf(CodeBadCheckpoint, "the snapshot's key did not sign the checkpoint")
	}
	return nil
}

// checkAnchor checks that an outside log has seen a checkpoint that extends the epoch (snapshot
// rule 12; RFC 6962, section 2.1.2), and adds the proven time to the claims.
func (v *trustVerifier) checkAnchor() error {
	shown := v.bundle.Anchor
	checkpoint, key, ok := openCheckpointProof(shown, v.snapshot.Issuer, v.keys)
	extendsEpoch := ok &&
		string(checkpoint.Body()) == shown.Checkpoint &&
		checkpoint.Extends(v.snapshot.Epoch.Head(), shown.Hashes) == nil
	if !extendsEpoch {
		return invalidf(CodeBadAnchor, "the anchored checkpoint is not proven to extend the snapshot's epoch")
	}

	facts, err := v.opts.anchorRoot().Verify(shown.Anchor.Bundle, checkpoint.Body(), key.Issuer)
	if errors.Is(err, anchor.ErrUnlisted) {
		return unknownf(CodeUnknownLog, "%w", err)
	}
	if err != nil {
		return invalidf(CodeBadAnchor, "%w", err)
	}
	if !sameJSON(facts, shown.Anchor.Facts) {
		return invalidf(CodeBadAnchor, "what the bundle says of its anchor is not what the anchor proves")
	}
	v.Claims.ExistedBy = new(facts.ExistedBy())
	return nil
}
