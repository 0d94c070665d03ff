package site

import (
	"os"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site/sitedata"
)

// MissingCheckpoint returns the checkpoint of the site in dir, if it is this registry's and the log
// does not extend it. Otherwise it returns nil. Such a checkpoint shows that the log has lost an
// epoch, and a build would delete that evidence.
func (s *Site) MissingCheckpoint(dir string) *merkle.Checkpoint {
	built := os.DirFS(dir)
	note, err := text.ReadFS(built, sitedata.CheckpointFile, merkle.MaxCheckpointSize)
	if err != nil {
		return nil
	}
	checkpoint, err := merkle.ParseCheckpoint(string(note))
	if err != nil || Extends(s.ledger, checkpoint) {
		return nil
	}

	// If the site's key set cannot be read, the log's own keys decide.
	jwks, _ := text.ReadFS(built, sitedata.JWKSFile, keyring.MaxJWKSSize)
	if !IsOwnCheckpoint(s.ledger, checkpoint, jwks) {
		return nil
	}
	return checkpoint
}

// Extends reports whether the sealed part of a log extends a checkpoint.
func Extends(l *ledger.Ledger, checkpoint *merkle.Checkpoint) bool {
	return checkpoint.Size <= l.SealedSize() && l.Tree.Extends(checkpoint.Head)
}

// IsOwnCheckpoint reports whether a key of the log's registry signed a checkpoint.
//
// The log may have lost a key rotation along with the checkpoint. So the key set that was stored
// beside the checkpoint counts too, provided that it has the log's first key. It may be nil.
func IsOwnCheckpoint(l *ledger.Ledger, checkpoint *merkle.Checkpoint, storedJWKS []byte) bool {
	if checkpoint.Origin != l.Origin() {
		return false
	}
	if l.Keys.Signer(checkpoint) != nil {
		return true
	}
	storedKeys, err := keyring.ParseJWKS(storedJWKS)
	if err != nil {
		return false
	}
	firstKey := l.Keys.Keys[0]
	return storedKeys.Find(firstKey.ID) != nil && storedKeys.Signer(checkpoint) != nil
}
