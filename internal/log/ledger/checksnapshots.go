package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// readSnapshots collects the snapshots of the source.
func (ld *loader) readSnapshots() error {
	for file, readErr := range ld.source.Snapshots() {
		if readErr != nil {
			if err := ld.absorb(CheckSnapshots, readErr); err != nil {
				return err
			}
			continue
		}
		s, err := parseSnapshot(file)
		if errors.Is(err, receipt.ErrNewer) {
			ld.NewerSnapshots = append(ld.NewerSnapshots, fmt.Sprintf("%s: %v", file.Name, err))
			continue
		}
		if err != nil {
			ld.faultf(CheckSnapshots, "%s: %v", file.Name, err)
			continue
		}
		ld.addSnapshot(s)
	}
	if len(ld.NewerSnapshots) > 0 {
		slices.Sort(ld.NewerSnapshots)
		clear(ld.snapshots)
	}
	return nil
}

func parseSnapshot(file SnapshotFile) (*Snapshot, error) {
	record, err := snapshot.ParseRecord(file.Data)
	if err != nil {
		return nil, err
	}
	if err := file.Belongs(record); err != nil {
		return nil, err
	}
	return &Snapshot{Record: record, Name: file.Name}, nil
}

// addSnapshot keeps a snapshot, unless its subject is withdrawn.
func (ld *loader) addSnapshot(s *Snapshot) {
	if !ld.Withdrawn(s.Subject) {
		ld.snapshots[s.Subject] = append(ld.snapshots[s.Subject], s)
	}
}

// verifySnapshots composes each snapshot anew from the log, and checks its signatures. It does
// nothing after any other fault, since it would only bury the cause under its effects.
func (ld *loader) verifySnapshots() error {
	if len(ld.faults) > 0 {
		return nil
	}
	subjects := slices.Collect(maps.Keys(ld.snapshots))
	startEach(&ld.workers, subjects, func(_ int, slug string) error {
		ld.verifySnapshotsOf(slug)
		return nil
	})
	return ld.workers.Wait()
}

// verifySnapshotsOf sorts a subject's snapshots, and reports the first faulty one.
func (ld *loader) verifySnapshotsOf(slug string) {
	snapshots := ld.snapshots[slug]
	slices.SortFunc(snapshots, func(a, b *Snapshot) int { return cmp.Compare(a.Sequence, b.Sequence) })

	composer := ld.Composer(slug)
	for i, s := range snapshots {
		err := ld.checkSnapshotPlace(s, snapshots[:i])
		if err == nil && !ld.trustsSeals {
			err = composer.verify(s)
		}
		if err != nil {
			ld.faultf(CheckSnapshots, "%s: %v", s.Name, err)
			return
		}
	}
}

// checkSnapshotPlace checks the number, the epoch and the key of a snapshot that follows some earlier
// ones of its subject.
func (l *Ledger) checkSnapshotPlace(s *Snapshot, earlier []*Snapshot) error {
	expected := len(earlier) + 1
	if s.Sequence != expected {
		return fmt.Errorf("it is snapshot %d of %s, but snapshot %d is missing or is there twice",
			s.Sequence, s.Subject, min(s.Sequence, expected))
	}
	if s.Epoch < 1 || s.Epoch > len(l.Epochs) {
		return fmt.Errorf("its epoch, %d, is missing", s.Epoch)
	}
	if len(earlier) > 0 && s.Epoch < earlier[len(earlier)-1].Epoch {
		return fmt.Errorf("its epoch is before that of snapshot %d", len(earlier))
	}
	key := l.epochOf(s).Key
	if s.KeyID != key.ID {
		return fmt.Errorf("it is not signed by key %s, which was active at its epoch", key.ID)
	}
	return nil
}

// verify composes a snapshot anew, and checks its signatures.
func (c *Composer) verify(s *Snapshot) error {
	signed, err := c.signed(s)
	if err != nil {
		return err
	}
	return signed.Verify(c.epochOf(s).Key.Public)
}
