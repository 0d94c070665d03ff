package ledger

import (
	"slices"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// A Signer holds a private key, which this package never sees.
type Signer interface {
	Sign(receipt.Payload) (*receipt.Receipt, error)
	SignCheckpoint(origin string, head merkle.Head) (*merkle.Checkpoint, error)
}

// SealNext makes an epoch of the next few unsealed receipts, adds it to the ledger under the name of
// its file, and returns it for the caller to store. If the keys require a head, the epoch ends in one
// that claims the time now. After an error the ledger must not be used.
func (l *Ledger) SealNext(count int64, name string, signer Signer, now string) (*Epoch, error) {
	size := l.SealedSize() + count
	var head *Entry
	var changed []required.Entry
	if l.Keys.RequiresHead(size) {
		changed = l.changedEntries(size)
		l.heads.apply(changed)
		signed, err := signer.Sign(l.headAt(size, now))
		if err != nil {
			return nil, err
		}
		head = &Entry{Receipt: signed, Name: name, Index: size}
		l.insert(head)
		size++
	}

	checkpoint, err := signer.SignCheckpoint(l.Origin(), l.Tree.Head(size))
	if err != nil {
		return nil, err
	}
	epoch := l.appendEpoch(checkpoint, name)
	epoch.Key = l.Keys.Signer(checkpoint)
	epoch.HeadEntry = head
	epoch.changedEntries = changed
	for _, entry := range l.Entries {
		entry.Sealed = entry.Index < size
	}
	return epoch, nil
}

// headAt returns the payload of the head that is to be the leaf at some index.
func (l *Ledger) headAt(index int64, now string) *receipt.LogHead {
	return &receipt.LogHead{
		Header: receipt.Header{
			Type:       receipt.TypeHead,
			Version:    receipt.TypeHead.NewestVersion(),
			Issuer:     l.Issuer,
			ObservedAt: now,
		},
		Log:       l.Tree.Head(index),
		Entries:   l.heads.table.Tree().Head(),
		KeyEvents: l.keyEventsHead(index),
	}
}

// insert puts a head at its index. The receipts that still wait for a seal move one place on.
func (l *Ledger) insert(head *Entry) {
	position, _ := l.position(head.Index)
	l.Entries = slices.Insert(l.Entries, position, head)
	l.Tree.Truncate(head.Index)
	for _, entry := range l.Entries[position:] {
		entry.Index = l.Tree.Size()
		l.Tree.Append(entry.Leaf())
	}
}
