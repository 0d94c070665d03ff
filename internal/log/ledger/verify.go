package ledger

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
)

// verify does the costly checks, which are independent of each other.
func (ld *loader) verify() error {
	each(ld, ld.Entries, func(_ int, e *Entry) error {
		ld.verifyEntry(ld.files[e.ID])
		return nil
	})
	// A leftover counts for nothing, but under a false name it could stand in
	// for a receipt that is missing.
	for _, e := range ld.Leftovers {
		if misplaced := ld.files[e.ID].misplaced; misplaced != nil {
			ld.faultf(CheckReceipts, "%s: %v", e.Name, misplaced)
		}
	}
	each(ld, ld.Epochs, func(i int, ep *Epoch) error {
		if f := ld.epochAnchors[i]; ep.Key != nil && f.Data != nil {
			ep.Anchor = ld.verifyAnchor(f, ep.Body(), ep.Key)
		}
		return nil
	})
	each(ld, ld.newObjects(), func(_ int, hash string) error {
		_, err := ld.Object(hash)
		return ld.absorb(CheckObjects, err)
	})
	return nil
}

// newObjects returns those that no entry of a [Past] relies on.
func (ld *loader) newObjects() (hashes []string) {
	verified := map[string]bool{}
	for _, e := range ld.Entries {
		for _, hash := range e.Body.Objects() {
			verified[hash] = verified[hash] || ld.files[e.ID].verified > 0
		}
	}
	for hash, done := range verified {
		if !done {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// each gives items to the workers some at a time, since a new goroutine must grow its stack.
func each[T any](ld *loader, items []T, do func(int, T) error) {
	for start, step := 0, 1+len(items)/256; start < len(items); start += step {
		ld.workers.Go(func() error {
			for i := start; i < min(len(items), start+step); i++ {
				if err := do(i, items[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func (ld *loader) verifyEntry(f *file) {
	key := ld.Keys.Find(f.KeyID)
	if key == nil {
		return // replay has reported it
	}
	for i := max(0, f.verified-1); i < len(f.repeats); i++ {
		if err := f.form.Verify(&f.repeats[i].Repeat, f.link(i), key.Public); err != nil {
			ld.faultf(CheckReceipts, "%s: %v", f.unfold(i).Name, err)
		}
	}
	var err error
	if f.verified == 0 {
		if err = f.Verify(key.Public); err == nil && f.Reported() != nil {
			err = f.Reported().VerifySigner()
		}
	}
	if err = cmp.Or(err, f.misplaced); err != nil {
		ld.faultf(CheckReceipts, "%s: %v", f.Name, err)
	} else if f.anchor.Data != nil {
		f.Anchor, f.anchor = ld.verifyAnchor(f.anchor, f.Envelope.Payload, key), AnchorFile{}
	}
}

func (ld *loader) verifyAnchor(f AnchorFile, artifact []byte, key *keyring.Key) *Anchor {
	a := new(Anchor)
	var err error
	if a.Bundle, err = canon.Transform(f.Data); err == nil {
		a.Facts, err = ld.root.Verify(a.Bundle, artifact, key.Issuer)
	}
	if err != nil && !errors.Is(err, anchor.ErrUnknownLog) {
		ld.faultf(CheckAnchors, "%s: %v", f.Name, err)
		return nil
	}
	return a
}

// Anchors returns how many anchors there are, and a description of each that
// could not be checked because the trusted root does not list its log.
func (l *Ledger) Anchors() (total int, unchecked []string) {
	count := func(a *Anchor, name string) {
		if a == nil {
			return
		}
		total++
		if a.Facts == nil {
			unchecked = append(unchecked, fmt.Sprintf("%s: %v", name, anchor.ErrUnknownLog))
		}
	}
	for _, e := range l.Entries {
		count(e.Anchor, e.Name)
	}
	for _, ep := range l.Epochs {
		count(ep.Anchor, ep.Name)
	}
	return total, unchecked
}
