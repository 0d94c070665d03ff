package site

import (
	"os"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site/sitedata"
)

// MissingCheckpoint returns the checkpoint of the site in dir if it is this
// registry's and the log does not extend it. Otherwise it returns nil.
func (s *Site) MissingCheckpoint(dir string) *merkle.Checkpoint {
	fsys := os.DirFS(dir)
	note, err := text.ReadFS(fsys, sitedata.CheckpointFile, merkle.MaxCheckpointSize)
	if err != nil {
		return nil
	}
	c, err := merkle.ParseCheckpoint(string(note))
	if err != nil || Extends(s.ledger, c) {
		return nil
	}
	jwks, _ := text.ReadFS(fsys, sitedata.JWKSFile, keyring.MaxJWKSSize) // without it, the log's own keys decide
	if !IsOwnCheckpoint(s.ledger, c, jwks) {
		return nil
	}
	return c
}

// Extends reports whether the sealed part of a log extends a checkpoint.
func Extends(l *ledger.Ledger, c *merkle.Checkpoint) bool {
	return c.Size <= l.SealedSize() && l.Tree.Extends(c.Head)
}

// IsOwnCheckpoint reports whether a checkpoint verifies under a key of the log's registry. The log
// may have lost a rotation along with the checkpoint, so the key set that was stored
// beside the checkpoint counts too, if it has the log's first key.
func IsOwnCheckpoint(l *ledger.Ledger, c *merkle.Checkpoint, storedJWKS []byte) bool {
	if c.Origin != l.Origin() {
		return false
	}
	if l.Keys.Signer(c) != nil {
		return true
	}
	stored, err := keyring.ParseJWKS(storedJWKS)
	return err == nil && stored.Find(l.Keys.Keys[0].ID) != nil && stored.Signer(c) != nil
}
