package ledger

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/required"
	"github.com/passport/passport/internal/signed/witness"
)

// An Epoch is one act of sealing: some leaves, and a checkpoint over all the leaves so far.
type Epoch struct {
	*merkle.Checkpoint
	Number int    // from 1
	Name   string // the file that it was read from
	Start  int64  // the index of its first leaf
	Key    *keyring.Key
	Anchor *Anchor
	// Cosignatures are served under the checkpoint. They are well formed, but only a policy can verify them.
	Cosignatures []witness.Line
	// HeadEntry is the epoch's last leaf, or nil in an epoch of format 1.
	HeadEntry *Entry

	changedEntries []required.Entry // as in [Seal]
}

// SealOf returns the content of an epoch's file.
func (l *Ledger) SealOf(epoch *Epoch) Seal {
	seal := Seal{Checkpoint: epoch.Note, Leaves: l.Tree.Leaves(epoch.Start, epoch.Size), Entries: epoch.changedEntries}
	if epoch.HeadEntry != nil {
		seal.Head = &epoch.HeadEntry.Envelope
	}
	return seal
}

// LastEntryOf returns the entry of an epoch's last leaf, or nil if its subject was withdrawn.
func (l *Ledger) LastEntryOf(epoch *Epoch) *Entry {
	position, found := l.position(epoch.Size - 1)
	if !found {
		return nil
	}
	return l.Entries[position]
}

// position returns where in Entries the leaf with some index is, or else where it would be.
func (l *Ledger) position(index int64) (position int, found bool) {
	return slices.BinarySearchFunc(l.Entries, index, func(entry *Entry, index int64) int {
		return cmp.Compare(entry.Index, index)
	})
}

// Latest returns the newest epoch, or nil before the first seal.
func (l *Ledger) Latest() *Epoch {
	if len(l.Epochs) == 0 {
		return nil
	}
	return l.Epochs[len(l.Epochs)-1]
}

// Checkpoint returns the newest signed checkpoint with its cosignatures, or none before the first seal.
func (l *Ledger) Checkpoint() canon.Optional {
	latest := l.Latest()
	if latest == nil {
		return ""
	}
	return canon.Optional(latest.Cosigned().Note)
}

// SealedSize returns how many leaves the newest checkpoint covers.
func (l *Ledger) SealedSize() int64 {
	latest := l.Latest()
	if latest == nil {
		return 0
	}
	return latest.Size
}

// Unsealed returns how many receipts await a seal.
func (l *Ledger) Unsealed() int64 { return l.Tree.Size() - l.SealedSize() }

// appendEpoch adds an epoch that begins where the newest one ends.
func (l *Ledger) appendEpoch(checkpoint *merkle.Checkpoint, name string) *Epoch {
	epoch := &Epoch{Checkpoint: checkpoint, Number: len(l.Epochs) + 1, Name: name, Start: l.SealedSize()}
	l.Epochs = append(l.Epochs, epoch)
	return epoch
}

// EpochsSince returns the epoch that sealed an entry, and all the epochs after it.
func (l *Ledger) EpochsSince(entry *Entry) []*Epoch {
	first, _ := slices.BinarySearchFunc(l.Epochs, entry.Index+1, func(epoch *Epoch, size int64) int {
		return cmp.Compare(epoch.Size, size)
	})
	return l.Epochs[first:]
}

// DatingEpoch returns the earliest anchored epoch that includes an entry, or nil.
func (l *Ledger) DatingEpoch(entry *Entry) *Epoch { return firstAnchored(l.EpochsSince(entry)) }

// DatedBy returns the anchor that dates an entry: its own, or else that of its
// [Ledger.DatingEpoch], or else nil.
func (l *Ledger) DatedBy(entry *Entry) *Anchor {
	if entry.Anchor != nil {
		return entry.Anchor
	}
	epoch := l.DatingEpoch(entry)
	if epoch == nil {
		return nil
	}
	return epoch.Anchor
}

func firstAnchored(epochs []*Epoch) *Epoch {
	for _, epoch := range epochs {
		if epoch.Anchor != nil {
			return epoch
		}
	}
	return nil
}
