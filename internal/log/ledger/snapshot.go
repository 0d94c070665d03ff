package ledger

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/signed/snapshot"
)

// A Snapshot is the stored record of a snapshot. A [Composer] derives the rest from the log.
type Snapshot struct {
	*snapshot.Record
	Name string // the file that it was read from
}

// Snapshots returns a subject's snapshots, oldest first.
func (l *Ledger) Snapshots(slug string) []*Snapshot { return l.snapshots[slug] }

// AllSnapshots returns the snapshots of every subject, by epoch and then by subject.
func (l *Ledger) AllSnapshots() []*Snapshot {
	var all []*Snapshot
	for _, slug := range l.Subjects() {
		all = append(all, l.snapshots[slug]...)
	}
	slices.SortStableFunc(all, func(a, b *Snapshot) int { return cmp.Compare(a.Epoch, b.Epoch) })
	return all
}

// Issue adds a snapshot that has just been signed and stored.
func (l *Ledger) Issue(record *snapshot.Record, name string) {
	issued := &Snapshot{Record: record, Name: name}
	l.snapshots[record.Subject] = append(l.snapshots[record.Subject], issued)
}

// epochOf returns the epoch at which a snapshot was taken.
func (l *Ledger) epochOf(s *Snapshot) *Epoch { return l.Epochs[s.Epoch-1] }

// SnapshotDatingEpoch returns the earliest anchored epoch that is a snapshot's or a later one, or nil.
func (l *Ledger) SnapshotDatingEpoch(s *Snapshot) *Epoch { return firstAnchored(l.Epochs[s.Epoch-1:]) }

// Reference returns the epoch as a snapshot names it.
func (e *Epoch) Reference() snapshot.Epoch {
	return snapshot.Epoch{
		ID:         e.Number,
		Root:       snapshot.Root{TreeSize: e.Size, Hash: e.Root},
		Checkpoint: e.Note,
	}
}

// logAt returns the log as a snapshot at some epoch sees it.
func (l *Ledger) logAt(epoch *Epoch) snapshot.Log {
	return snapshot.Log{Issuer: l.Issuer, Epoch: epoch.Reference(), EpochStart: epoch.Start, Tree: &l.Tree}
}
