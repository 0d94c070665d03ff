package store

import (
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
)

// checkJWKS compares keys/jwks.json, which readers copy from a clone, with the key events.
//
// The file is rewritten after each event, and a crash in between must not look like tampering. So
// it may lag behind the events that are not sealed yet.
func checkJWKS(fsys fs.FS, l *ledger.Ledger) error {
	stored, err := read(fsys, JWKSFile, keyring.MaxJWKSSize)
	if err != nil {
		return err
	}

	events := l.KeyEvents()
	for {
		want, err := ledger.KeysAfter(events).JWKS(l.Origin())
		if err != nil {
			return err
		}
		difference, err := canon.Differ(stored, want)
		if err != nil {
			return fmt.Errorf("%s: %w: %w", JWKSFile, ledger.ErrDamaged, err)
		}
		if difference == "" {
			return nil
		}

		newest := len(events) - 1
		if newest == 0 || events[newest].Sealed {
			return fmt.Errorf("%s: %w: it differs at %s from the keys that the log's key events give",
				JWKSFile, ledger.ErrDamaged, difference)
		}
		events = events[:newest]
	}
}
