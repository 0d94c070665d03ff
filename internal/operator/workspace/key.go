package workspace

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// KeyLocation returns where the operator's key is kept. It refuses a file inside the registry.
func (w *Workspace) KeyLocation() (privatekey.Location, error) {
	firstKey := w.Ledger.Keys.Keys[0]
	location, err := privatekey.Locate(w.Env, w.KeyFile, firstKey.ID)
	if err != nil {
		return location, err
	}
	return location, location.CheckOutside(w.Dir)
}

// LoadKey reads the operator's key into w.Key, whether or not it is the key that may sign.
func (w *Workspace) LoadKey() error {
	if w.Key != nil {
		return nil
	}
	location, err := w.KeyLocation()
	if err != nil {
		return err
	}
	successor, err := location.Next().Load()
	if err == nil && successor.ID == w.Ledger.Keys.Active().ID {
		return problem.Usagef("a key rotation was interrupted").Hintf(`finish it with "passport keys rotate"`)
	}

	w.Key, err = location.Load()
	if errors.Is(err, fs.ErrNotExist) && w.Ledger.Sample {
		return ErrSample()
	}
	if location.Exposed() {
		w.Warnf("other users can read %s; run chmod 600 on it", location)
	}
	return err
}

// RequireKey reads the operator's key into w.Key, and fails unless it is the log's active key.
func (w *Workspace) RequireKey() error {
	if err := w.LoadKey(); err != nil {
		return err
	}
	active := w.Ledger.Keys.Active()
	listed := w.Ledger.Keys.Find(w.Key.ID)

	// An id names only the half of a key that signs receipts, so the other half is compared too.
	if listed == active && active.Checkpoint.Equal(w.Key.Checkpoint) {
		return nil
	}
	if listed == nil && w.Ledger.Sample {
		return ErrSample()
	}
	if listed == nil || listed == active {
		return problem.Usagef("the signing key %s is not this registry's, which is %s", w.Key.ID, active.ID).
			Hintf(`give the right one with --key-file; if it is a new key from another clone, run "passport publish" first`)
	}
	return problem.Usagef("the signing key %s is %s; the active key is %s", w.Key.ID, listed.Status, active.ID).
		Hintf("give the new key with --key-file, %s or %s", privatekey.FileVariable, privatekey.TextVariable)
}

// HasKey is [Workspace.RequireKey] for a command that can do without the key. Having none is an
// error only if the operator said where it is.
func (w *Workspace) HasKey() (bool, error) {
	err := w.RequireKey()
	if err == nil {
		return true, nil
	}
	location, _ := w.KeyLocation() // If this fails, RequireKey has failed with the same error.
	absent := location.File == "" || w.Ledger.Sample || errors.Is(err, fs.ErrNotExist)
	if absent && !location.Named() {
		return false, nil
	}
	return false, err
}

// ErrSample returns the error for an attempt to sign in the sample registry.
func ErrSample() error {
	return problem.Usagef("this is the sample registry, whose key was thrown away").
		Hintf(`make it your own with "passport init --url URL"`)
}

// WriteJWKS writes the public keys to keys/jwks.json, unless that file already lists just those.
func (w *Workspace) WriteJWKS(ring *keyring.Ring) error {
	want, err := ring.JWKS(merkle.Origin(w.Config.Issuer))
	if err != nil {
		return err
	}
	have, err := text.ReadFS(w.FS(), store.JWKSFile, keyring.MaxJWKSSize)
	if err == nil && bytes.Equal(have, want) {
		return nil
	}
	return w.WriteFile(store.JWKSFile, want)
}
