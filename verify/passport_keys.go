package verify

import (
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkCheckpointKey checks that a key was entitled to sign the checkpoint (passport rule 5).
func (v *passportVerifier) checkCheckpointKey(key *keyring.Key) {
	switch key.Status {
	case keyring.Active:
		v.passActiveKey(key)
	case keyring.Retired:
		v.checkCheckpointInFinalTree(key)
	case keyring.Revoked:
		v.failRevokedKey(key)
	}
}

// checkReceiptKey checks that a key was entitled to sign a receipt (passport rule 5). The time
// that the receipt claims plays no part, since whoever holds a key can claim any time.
func (v *passportVerifier) checkReceiptKey(r *signedReceipt, key *keyring.Key) {
	if r.hasFinalTreeProof() && key.FinalTree == nil {
		v.fail(CheckKey, "there is a proof for the final tree of key %s, which has not retired", key.ID)
		return
	}
	switch key.Status {
	case keyring.Active:
		v.passActiveKey(key)
	case keyring.Retired:
		v.checkReceiptInFinalTree(r, key)
	case keyring.Revoked:
		v.checkReceiptOfRevokedKey(r, key)
	}
}

func (r *signedReceipt) hasFinalTreeProof() bool {
	return r.Inclusion != nil && r.Inclusion.FinalTreeHashes != nil
}

// checkReceiptOfRevokedKey lets only a sealed receipt that takes something back outlive its key
// (keyring rule 3). The checkpoint's key, which is checked too, vouches for such a receipt.
func (v *passportVerifier) checkReceiptOfRevokedKey(r *signedReceipt, key *keyring.Key) {
	if r.Inclusion != nil && r.Type.TakesBack() {
		v.pass(CheckKey, "%s is revoked, and a sealed %s stays in force", receipt.Short(key.ID), r.Type)
		return
	}
	v.failRevokedKey(key)
}

// checkReceiptInFinalTree checks that a receipt was sealed before its key retired (keyring rule 2).
func (v *passportVerifier) checkReceiptInFinalTree(r *signedReceipt, key *keyring.Key) {
	if r.Inclusion == nil || v.checkpoint == nil {
		v.fail(CheckKey, "key %s is retired and vouches only for what was sealed; "+
			"this copy shows no seal, so get the current passport", key.ID)
		return
	}
	if !r.hasFinalTreeProof() {
		// The passport was saved before the key retired. The inclusion check puts the receipt in
		// the checkpoint, so it is enough to put the checkpoint in the final tree.
		v.checkCheckpointInFinalTree(key)
		return
	}
	if err := key.FinalTree.Includes(r.Leaf(), r.Inclusion.Index, r.Inclusion.FinalTreeHashes); err != nil {
		v.failOutsideFinalTree(key)
		return
	}
	v.passWithinFinalTree(key)
}

// checkCheckpointInFinalTree checks that a retired key's final tree extends the checkpoint
// (keyring rule 2). A smaller size alone proves nothing: whoever kept the key can sign a small tree
// of their own. So a smaller checkpoint is compared with the log's tiles.
func (v *passportVerifier) checkCheckpointInFinalTree(key *keyring.Key) {
	final := *key.FinalTree
	needsTiles := v.checkpoint.Size < final.Size
	if needsTiles && v.opts.ReadTile == nil {
		v.leaveOpen(CheckKey, "key %s has retired since this copy was saved; "+
			"get the current passport, or supply the site's log", key.ID)
		return
	}
	within, err := merkle.TileSource(v.opts.ReadTile).Extends(final, v.checkpoint.Head)
	if err != nil {
		v.leaveOpen(CheckKey, "key %s has retired, and its final tree could not be read from the log: %v", key.ID, err)
		return
	}
	if !within {
		v.failOutsideFinalTree(key)
		return
	}
	v.passWithinFinalTree(key)
}

func (v *passportVerifier) passActiveKey(key *keyring.Key) {
	v.pass(CheckKey, "%s is active, as far as the pinned keys and this file tell", receipt.Short(key.ID))
}

func (v *passportVerifier) passWithinFinalTree(key *keyring.Key) {
	v.pass(CheckKey, "%s is retired, and this was sealed before", receipt.Short(key.ID))
}

func (v *passportVerifier) failOutsideFinalTree(key *keyring.Key) {
	v.fail(CheckKey, "key %s is retired, and this is not among the %d leaves that were sealed then",
		key.ID, key.FinalTree.Size)
}

func (v *passportVerifier) failRevokedKey(key *keyring.Key) {
	v.fail(CheckKey, "signed by a revoked key, %s; that is not tampering, but nothing under that key counts", key.ID)
}
