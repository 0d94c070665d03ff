package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/anchor"
	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/keyring"
)

// verify does the costly checks, which are independent of each other.
func (ld *loader) verify() error {
	each(ld, ld.Entries, func(e *Entry) error {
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
	each(ld, ld.Epochs, func(ep *Epoch) error {
		if ep.Key != nil {
			ep.Anchor = ld.verifyAnchor(ld.epochAnchors[ep.Number-1], ep.Body(), ep.Key)
		}
		return nil
	})
	each(ld, ld.Objects(), func(hash string) error {
		_, err := ld.Object(hash)
		return ld.absorb(CheckObjects, err)
	})
	return nil
}

// each gives items to the workers some at a time, since a new goroutine must grow its stack.
func each[T any](ld *loader, items []T, do func(T) error) {
	for batch := range slices.Chunk(items, 1+len(items)/256) {
		ld.workers.Go(func() error {
			for _, item := range batch {
				if err := do(item); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// verifyEntry has the memo go by ids, which are hashes of what they name.
func (ld *loader) verifyEntry(f *file) {
	key := ld.Keys.Find(f.KeyID)
	if key == nil {
		return // replay has reported it
	}
	protected, _, _ := strings.Cut(f.Envelope.JWS, ".")
	kind := []byte("repeat " + protected)
	for i := range f.repeats {
		r := &f.repeats[i]
		if err := ld.memo.Check(func() error { return f.form.Verify(&r.Repeat, f.link(i), key.Public) }, kind, r.ID[:], r.Signature()); err != nil {
			ld.faultf(CheckReceipts, "%s: %v", f.unfold(i).Name, err)
		}
	}
	err := ld.memo.Check(func() error {
		err := f.Verify(key.Public)
		if o := f.Reported(); err == nil && o != nil {
			err = o.VerifySigner()
		}
		return err
	}, []byte("receipt"), []byte(f.ID), []byte(f.Envelope.JWS))
	if err = cmp.Or(err, f.misplaced); err != nil {
		ld.faultf(CheckReceipts, "%s: %v", f.Name, err)
	} else {
		f.Anchor, f.anchor = ld.verifyAnchor(f.anchor, f.Envelope.Payload, key), AnchorFile{}
	}
}

func (ld *loader) verifyAnchor(f AnchorFile, artifact []byte, key *keyring.Key) *Anchor {
	if f.Data == nil {
		return nil
	}
	a := new(Anchor)
	var proven string
	var err error
	if a.Bundle, err = canon.Transform(f.Data); err == nil {
		proven, err = ld.memo.Do(func() (string, error) {
			facts, err := ld.root.Verify(a.Bundle, artifact, key.Issuer)
			data, _ := canon.Marshal(facts) // they always encode
			return string(data), err
		}, []byte("anchor"), ld.root.Hash[:], a.Bundle, artifact, []byte(key.ID))
	}
	if err == nil {
		err = canon.Unmarshal([]byte(proven), &a.Facts)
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
