package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/signed/snapshot"
)

// readSnapshots keeps the records of subjects that are not withdrawn.
func (ld *loader) readSnapshots() error {
	keep := func(s *Snapshot) {
		if !ld.Withdrawn(s.Subject) {
			ld.snapshots[s.Subject] = append(ld.snapshots[s.Subject], s)
		}
	}
	for _, s := range ld.pastSnapshots {
		s.verified = true
		keep(s)
	}
	for f, err := range ld.source.Snapshots() {
		if err != nil {
			if err := ld.absorb(CheckSnapshots, err); err != nil {
				return err
			}
			continue
		}
		record, err := snapshot.ParseRecord(f.Data)
		if err == nil {
			err = f.Belongs(record)
		}
		if err != nil {
			ld.faultf(CheckSnapshots, "%s: %v", f.Name, err)
		} else {
			keep(&Snapshot{Record: record, Name: f.Name})
		}
	}
	return nil
}

// verifySnapshots composes each one anew. After any other fault that would only
// bury the cause under its effects.
func (ld *loader) verifySnapshots() error {
	if len(ld.faults) > 0 {
		return nil
	}
	each(ld, slices.Collect(maps.Keys(ld.snapshots)), func(_ int, slug string) error {
		all := ld.snapshots[slug]
		slices.SortFunc(all, func(a, b *Snapshot) int { return cmp.Compare(a.Sequence, b.Sequence) })
		c := ld.Composer(slug)
		for i, s := range all {
			if err := c.verify(s, all[:i]); err != nil {
				ld.faultf(CheckSnapshots, "%s: %v", s.Name, err)
				break
			}
		}
		return nil
	})
	return nil
}

func (c *Composer) verify(s *Snapshot, earlier []*Snapshot) error {
	n := len(earlier)
	switch {
	case s.Sequence != n+1:
		return fmt.Errorf("it is snapshot %d of %s, but snapshot %d is missing or is there twice", s.Sequence, s.Subject, min(s.Sequence, n+1))
	case s.Epoch < 1 || s.Epoch > len(c.Epochs):
		return fmt.Errorf("its epoch, %d, is missing", s.Epoch)
	case n > 0 && s.Epoch < earlier[n-1].Epoch:
		return fmt.Errorf("its epoch is before that of snapshot %d", n)
	}
	key := c.Epochs[s.Epoch-1].Key
	if s.KeyID != key.ID {
		return fmt.Errorf("it is not signed by key %s, which was active at its epoch", key.ID)
	}
	if s.verified {
		return nil // all that it follows from is below its checkpoint, and so is of the past too
	}
	signed, err := c.signed(s)
	if err != nil {
		return err
	}
	return signed.Verify(key.Public)
}
