package registry

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/operator/secret"
	"github.com/passport/passport/internal/signed/receipt"
)

func (o Options) now() string { return canon.FormatTime(o.Now()) }

func (r *Registry) keyPlace() (secret.Place, error) {
	place, err := secret.Locate(r.Env, r.KeyFile, r.Ledger.Keys.Keys[0].ID)
	if err != nil {
		return place, err
	}
	return place, place.CheckOutside(r.Dir)
}

// loadKey reads the operator's key, whichever key it is.
func (r *Registry) loadKey() error {
	if r.key != nil {
		return nil
	}
	place, err := r.keyPlace()
	if err != nil {
		return err
	}
	if next, err := place.Next().Load(); err == nil && next.ID == r.Ledger.Keys.Active().ID {
		return problem.Usagef("a key rotation was interrupted").Hintf(`finish it with "passport keys rotate"`)
	}
	r.key, err = place.Load()
	if errors.Is(err, fs.ErrNotExist) && r.Ledger.Sample {
		return errSample()
	}
	if place.Exposed() {
		r.Warnf("other users can read %s; run chmod 600 on it", place)
	}
	return err
}

func errSample() error {
	return problem.Usagef("this is the sample registry, whose key was thrown away").Hintf(`make it your own with "passport init --url URL"`)
}

// needKey makes sure that r.key is the key that may sign now.
func (r *Registry) needKey() error {
	if err := r.loadKey(); err != nil {
		return err
	}
	active := r.Ledger.Keys.Active()
	switch known := r.Ledger.Keys.Find(r.key.ID); {
	case known == active && active.Checkpoint.Equal(r.key.Checkpoint):
		return nil
	case known == nil && r.Ledger.Sample:
		return errSample()
	case known == nil, known == active:
		return problem.Usagef("the signing key %s is not this registry's, which is %s", r.key.ID, active.ID).
			Hintf(`give the right one with --key-file; if it is a new key from another clone, run "passport publish" first`)
	default:
		return problem.Usagef("the signing key %s is %s; the active key is %s", r.key.ID, known.Status, active.ID).
			Hintf("give the new key with --key-file, %s or %s", secret.FileVariable, secret.TextVariable)
	}
}

// record completes a payload's header, signs it, reads it back and stores it. The ledger
// does not show it until it is loaded again.
func (r *Registry) record(key *secret.Key, t receipt.Type, subject string, p receipt.Payload, objects ...[]byte) (*receipt.Receipt, error) {
	h := p.Head()
	h.Type, h.Version, h.Issuer, h.Subject = t, receipt.Version, r.Config.Issuer, subject
	if h.ObservedAt == "" {
		h.ObservedAt = r.now()
	}
	if id, written := r.newest[subject]; written {
		h.Previous = canon.Optional(id)
	} else if history := r.Ledger.History(subject); len(history) > 0 {
		h.Previous = canon.Optional(history[len(history)-1].ID)
	}
	signed, err := key.Sign(p)
	if err == nil {
		err = r.readBack(signed, objects)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	if _, err := r.writer.Receipt(signed, objects...); err != nil {
		return nil, err
	}
	r.newest[subject] = signed.ID
	return signed, nil
}

// hasKey is needKey for a command that can do without.
func (r *Registry) hasKey() (bool, error) {
	err := r.needKey()
	if place, _ := r.keyPlace(); err != nil && !place.Named() && (place.File == "" || r.Ledger.Sample || errors.Is(err, fs.ErrNotExist)) {
		return false, nil
	}
	return err == nil, err
}
