package store

import (
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
)

// checkJWKS compares keys/jwks.json, which readers copy from a clone, with the
// key events. It is rewritten after each event, so it may lag behind those that
// are not sealed yet; a crash in between must not look like tampering.
func checkJWKS(fsys fs.FS, l *ledger.Ledger) error {
	stored, err := read(fsys, JWKSFile, keyring.MaxJWKSSize)
	if err != nil {
		return err
	}
	events := l.KeyEvents()
	for n := len(events); ; n-- {
		want, err := ledger.KeysAfter(events[:n]).JWKS(l.Origin())
		if err != nil {
			return err
		}
		at, err := canon.Differ(stored, want)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w: %w", JWKSFile, ledger.ErrDamaged, err)
		case at == "":
			return nil
		case n == 1 || events[n-1].Sealed:
			return fmt.Errorf("%s: %w: it differs at %s from the keys that the log's key events give", JWKSFile, ledger.ErrDamaged, at)
		}
	}
}
