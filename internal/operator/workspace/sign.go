package workspace

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/receipt"
)

func (o Options) Timestamp() string { return canon.FormatTime(o.Now()) }

func (w *Workspace) KeyLocation() (privatekey.Location, error) {
	place, err := privatekey.Locate(w.Env, w.KeyFile, w.Ledger.Keys.Keys[0].ID)
	if err != nil {
		return place, err
	}
	return place, place.CheckOutside(w.Dir)
}

// LoadKey reads the operator's key, whichever key it is.
func (w *Workspace) LoadKey() error {
	if w.Key != nil {
		return nil
	}
	place, err := w.KeyLocation()
	if err != nil {
		return err
	}
	if next, err := place.Next().Load(); err == nil && next.ID == w.Ledger.Keys.Active().ID {
		return problem.Usagef("a key rotation was interrupted").Hintf(`finish it with "passport keys rotate"`)
	}
	w.Key, err = place.Load()
	if errors.Is(err, fs.ErrNotExist) && w.Ledger.Sample {
		return ErrSample()
	}
	if place.Exposed() {
		w.Warnf("other users can read %s; run chmod 600 on it", place)
	}
	return err
}

func ErrSample() error {
	return problem.Usagef("this is the sample registry, whose key was thrown away").Hintf(`make it your own with "passport init --url URL"`)
}

// RequireKey makes sure that w.Key is the key that may sign now.
func (w *Workspace) RequireKey() error {
	if err := w.LoadKey(); err != nil {
		return err
	}
	active := w.Ledger.Keys.Active()
	switch known := w.Ledger.Keys.Find(w.Key.ID); {
	case known == active && active.Checkpoint.Equal(w.Key.Checkpoint):
		return nil
	case known == nil && w.Ledger.Sample:
		return ErrSample()
	case known == nil, known == active:
		return problem.Usagef("the signing key %s is not this registry's, which is %s", w.Key.ID, active.ID).
			Hintf(`give the right one with --key-file; if it is a new key from another clone, run "passport publish" first`)
	default:
		return problem.Usagef("the signing key %s is %s; the active key is %s", w.Key.ID, known.Status, active.ID).
			Hintf("give the new key with --key-file, %s or %s", privatekey.FileVariable, privatekey.TextVariable)
	}
}

// Record completes a payload's header, signs it, reads it back and stores it. The ledger
// does not show it until it is loaded again.
func (w *Workspace) Record(key *privatekey.Key, t receipt.Type, subject string, p receipt.Payload, objects ...[]byte) (*receipt.Receipt, error) {
	h := p.Head()
	h.Type, h.Version, h.Issuer, h.Subject = t, receipt.Version, w.Config.Issuer, subject
	if h.ObservedAt == "" {
		h.ObservedAt = w.Timestamp()
	}
	if id, written := w.newest[subject]; written {
		h.Previous = canon.Optional(id)
	} else if history := w.Ledger.History(subject); len(history) > 0 {
		h.Previous = canon.Optional(history[len(history)-1].ID)
	}
	signed, err := key.Sign(p)
	if err == nil {
		err = w.readBack(signed, objects)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if _, err := w.Writer.Receipt(signed, objects...); err != nil {
		return nil, err
	}
	w.newest[subject] = signed.ID
	return signed, nil
}

// HasKey is needKey for a command that can do without.
func (w *Workspace) HasKey() (bool, error) {
	err := w.RequireKey()
	if place, _ := w.KeyLocation(); err != nil && !place.Named() && (place.File == "" || w.Ledger.Sample || errors.Is(err, fs.ErrNotExist)) {
		return false, nil
	}
	return err == nil, err
}
