package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"time"

	"github.com/passport/passport/internal/signed/receipt"
)

// A run is a series of sealed observations that repeat an entry. Each follows the one before, with
// no other receipt of the subject between them, and is dated no earlier.
//
// Repeats change nothing that a log says, so they are folded into that entry, where they take a
// twentieth of the memory. The last of a series is always an entry of its own, since it is the
// newest observation and the one that the next change is compared with.
type run struct {
	form    *receipt.Form
	repeats []repeat
	places  []*Place // where the repeats were read from
	// matched is how many repeats were read. Those that then became entries of their own stay in
	// the array beyond the length of repeats, where [Ledger.Save] finds them.
	matched int
	// wasFolded marks an entry that was read as a repeat of another.
	wasFolded bool
}

// A repeat is one folded receipt. It has no pointer, so the garbage collector need not scan it.
type repeat struct {
	receipt.Repeat
	index int64 // in the log
	place int   // an index of its run's places
}

// Repeats returns how many receipts are folded into an entry.
func (e *Entry) Repeats() int { return len(e.repeats) }

// Times yields the claimed time of an entry, and of each receipt that is folded into it.
func (e *Entry) Times(yield func(time.Time) bool) {
	if !yield(e.Time()) {
		return
	}
	for i := range e.repeats {
		if !yield(e.repeats[i].Time()) {
			return
		}
	}
}

// previousID returns the id of the receipt before repeat i.
func (e *Entry) previousID(i int) [sha256.Size]byte {
	if i > 0 {
		return e.repeats[i-1].ID
	}
	var id [sha256.Size]byte
	_, _ = hex.Decode(id[:], []byte(e.ID)) // An id is always a hash in hex.
	return id
}

// unfold returns repeat i as an entry of its own.
func (e *Entry) unfold(i int) *Entry {
	r := &e.repeats[i]
	full := e.form.Receipt(&r.Repeat, e.previousID(i))
	return &Entry{Receipt: full, Name: e.places[r.place].NameOf(full), Index: r.index, Sealed: true}
}

// Unfolded returns entries together with all that is folded into them, in the log's order.
func Unfolded(entries []*Entry) []*Entry {
	var all []*Entry
	for _, entry := range entries {
		all = append(all, entry)
		for i := range entry.repeats {
			all = append(all, entry.unfold(i))
		}
	}
	slices.SortFunc(all, byIndex)
	return all
}

// Count returns how many receipts there are, folded or not.
func (l *Ledger) Count() int {
	count := 0
	for _, entry := range l.Entries {
		count += 1 + len(entry.repeats)
	}
	return count
}

// EpochTimes returns, by an epoch's number, the claimed time of its last receipt. An epoch whose
// last receipt was withdrawn is left out.
func (l *Ledger) EpochTimes() map[int]time.Time {
	epochEndingAt := map[int64]int{}
	for _, epoch := range l.Epochs {
		epochEndingAt[epoch.Size-1] = epoch.Number
	}

	times := map[int]time.Time{}
	for _, entry := range l.Entries {
		if number, ok := epochEndingAt[entry.Index]; ok {
			times[number] = entry.Time()
		}
		for i := range entry.repeats {
			if number, ok := epochEndingAt[entry.repeats[i].index]; ok {
				times[number] = entry.repeats[i].Time()
			}
		}
	}
	return times
}

// A Stored is any receipt, folded or not.
type Stored struct {
	entry  *Entry
	repeat int // an index of the entry's repeats, or notFolded for the entry itself
}

const notFolded = -1

// Receipts yields every receipt in the log's order.
func (l *Ledger) Receipts() iter.Seq[Stored] {
	all := make([]Stored, l.Tree.Size())
	for _, entry := range l.Entries {
		all[entry.Index] = Stored{entry: entry, repeat: notFolded}
		for i, r := range entry.repeats {
			all[r.index] = Stored{entry: entry, repeat: i}
		}
	}
	isWithdrawn := func(s Stored) bool { return s.entry == nil }
	return slices.Values(slices.DeleteFunc(all, isWithdrawn))
}

// Anchor returns the receipt's own anchor, or nil.
func (s Stored) Anchor() *Anchor {
	if s.repeat == notFolded {
		return s.entry.Anchor
	}
	return nil
}

// Time returns the receipt's claimed time.
func (s Stored) Time() time.Time {
	if s.repeat == notFolded {
		return s.entry.Time()
	}
	return s.entry.repeats[s.repeat].Time()
}

// Entry returns the receipt in full.
func (s Stored) Entry() *Entry {
	if s.repeat == notFolded {
		return s.entry
	}
	return s.entry.unfold(s.repeat)
}

// AnchorOf is [Ledger.DatedBy] for any receipt, folded or not.
func (l *Ledger) AnchorOf(s Stored) *Anchor {
	if s.repeat == notFolded {
		return l.DatedBy(s.entry)
	}
	return l.DatedBy(&Entry{Index: s.entry.repeats[s.repeat].index})
}

// AppendID appends the receipt's id to b.
func (s Stored) AppendID(b []byte) []byte {
	if s.repeat == notFolded {
		return append(b, s.entry.ID...)
	}
	return hex.AppendEncode(b, s.entry.repeats[s.repeat].ID[:])
}

// AppendEnvelope appends the receipt's envelope to b, in canonical form.
func (s Stored) AppendEnvelope(b []byte) []byte {
	const (
		beforeJWS     = `{"detached_jws":"`
		beforePayload = `","payload":`
	)
	entry := s.entry
	b = append(b, beforeJWS...)
	if s.repeat == notFolded {
		b = append(b, entry.Envelope.JWS...)
		b = append(b, beforePayload...)
		b = append(b, entry.Envelope.Payload...)
	} else {
		r := &entry.repeats[s.repeat].Repeat
		b = entry.form.AppendJWS(b, r)
		b = append(b, beforePayload...)
		b = entry.form.AppendPayload(b, r, entry.previousID(s.repeat))
	}
	return append(b, '}')
}
