package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"slices"
	"time"

	"github.com/passport/passport/internal/signed/receipt"
)

// A run is sealed observations that repeat an entry, each following the one before with
// no other receipt of the subject between, and dated no earlier. They change nothing that a
// log says, so they are folded into that entry, in a twentieth of the memory. The last of a series is
// always an entry of its own: the newest, and what the next change is compared with.
type run struct {
	form    *receipt.Form
	repeats []repeat
	places  []*Place // that they were read from
	// matched is how many repeats were read. Those that then became entries of their own,
	// which wasFolded marks, stay beyond the slice's length for [Ledger.Save].
	matched   int
	wasFolded bool
}

// A repeat has no pointer, so that the garbage collector passes over them all.
type repeat struct {
	receipt.Repeat
	index int64
	place int // in its run's places
}

// Repeats returns how many receipts are folded into an entry.
func (e *Entry) Repeats() int { return len(e.repeats) }

// Times yields the claimed time of an entry, and of each that is folded into it.
func (e *Entry) Times(yield func(time.Time) bool) {
	more := yield(e.Time())
	for i := 0; more && i < len(e.repeats); i++ {
		more = yield(e.repeats[i].Time())
	}
}

// link returns the id of the receipt before repeat i.
func (e *Entry) link(i int) (id [sha256.Size]byte) {
	if i > 0 {
		return e.repeats[i-1].ID
	}
	_, _ = hex.Decode(id[:], []byte(e.ID)) // it is a hash
	return id
}

func (e *Entry) unfold(i int) *Entry {
	r := &e.repeats[i]
	full := e.form.Receipt(&r.Repeat, e.link(i))
	return &Entry{Receipt: full, Name: e.places[r.place].NameOf(full), Index: r.index, Sealed: true}
}

// Unfolded returns entries with all that is folded into them, in the log's order.
func Unfolded(entries []*Entry) (all []*Entry) {
	for _, e := range entries {
		all = append(all, e)
		for i := range e.repeats {
			all = append(all, e.unfold(i))
		}
	}
	slices.SortFunc(all, byIndex)
	return all
}

func byIndex(a, b *Entry) int { return int(a.Index - b.Index) }

// Count returns how many receipts there are, folded or not.
func (l *Ledger) Count() (n int) {
	for _, e := range l.Entries {
		n += 1 + len(e.repeats)
	}
	return n
}

// EpochTimes returns, by an epoch's number, the claimed time of its last receipt, unless
// that was withdrawn.
func (l *Ledger) EpochTimes() map[int]time.Time {
	ends, times := map[int64]int{}, map[int]time.Time{}
	for _, ep := range l.Epochs {
		ends[ep.Size-1] = ep.Number
	}
	for _, e := range l.Entries {
		if number, last := ends[e.Index]; last {
			times[number] = e.Time()
		}
		for i := range e.repeats {
			if number, last := ends[e.repeats[i].index]; last {
				times[number] = e.repeats[i].Time()
			}
		}
	}
	return times
}

// A Stored is any receipt, folded or not.
type Stored struct {
	entry  *Entry
	repeat int // or -1 for the entry itself
}

// Receipts yields every receipt in the log's order.
func (l *Ledger) Receipts() iter.Seq[Stored] {
	all := make([]Stored, l.Tree.Size())
	for _, e := range l.Entries {
		all[e.Index] = Stored{e, -1}
		for i, r := range e.repeats {
			all[r.index] = Stored{e, i}
		}
	}
	return slices.Values(slices.DeleteFunc(all, func(s Stored) bool { return s.entry == nil }))
}

// Anchor returns the receipt's own, or nil.
func (s Stored) Anchor() *Anchor {
	if s.repeat >= 0 {
		return nil
	}
	return s.entry.Anchor
}

// Time returns the receipt's claimed time.
func (s Stored) Time() time.Time {
	if s.repeat >= 0 {
		return s.entry.repeats[s.repeat].Time()
	}
	return s.entry.Time()
}

// Entry returns the receipt in full.
func (s Stored) Entry() *Entry {
	if s.repeat >= 0 {
		return s.entry.unfold(s.repeat)
	}
	return s.entry
}

// AnchorOf is [Ledger.DatedBy] for any receipt, folded or not.
func (l *Ledger) AnchorOf(s Stored) *Anchor {
	if s.repeat >= 0 {
		return l.DatedBy(&Entry{Index: s.entry.repeats[s.repeat].index})
	}
	return l.DatedBy(s.entry)
}

// AppendID adds the receipt's id to b.
func (s Stored) AppendID(b []byte) []byte {
	if s.repeat < 0 {
		return append(b, s.entry.ID...)
	}
	return hex.AppendEncode(b, s.entry.repeats[s.repeat].ID[:])
}

// AppendEnvelope adds the receipt's envelope to b, in canonical form.
func (s Stored) AppendEnvelope(b []byte) []byte {
	const beforeJWS, beforePayload = `{"detached_jws":"`, `","payload":`
	e := s.entry
	if b = append(b, beforeJWS...); s.repeat < 0 {
		b = append(append(append(b, e.Envelope.JWS...), beforePayload...), e.Envelope.Payload...)
	} else {
		r := &e.repeats[s.repeat].Repeat
		b = e.form.AppendPayload(append(e.form.AppendJWS(b, r), beforePayload...), r, e.link(s.repeat))
	}
	return append(b, '}')
}

// prefix is as much of an id as a file's name has.
type prefix uint64

func prefixOf(id []byte) prefix { return prefix(binary.BigEndian.Uint64(id)) }

// leafOf returns the index of a sealed leaf whose id begins with some hex digits.
func (ld *loader) leafOf(digits string) (index int64, found bool) {
	var id [idPrefixLength / 2]byte
	if _, err := hex.Decode(id[:], []byte(digits[:min(len(digits), idPrefixLength)])); err != nil {
		return 0, false
	}
	at, found := ld.leaves[prefixOf(id[:])]
	return int64(at), found
}

// A folder takes one stream of files, and knows the run that each subject has open.
type folder map[[sha256.Size]byte]*Entry

// fold reports whether a file continues a run, and adds it if so. Any doubt leaves the
// file to be parsed, and judged like every other.
func (open folder) fold(ld *loader, f ReceiptFile) bool {
	index, sealed := ld.leafOf(f.Claim)
	if !sealed || f.Anchor.Data != nil {
		return false
	}
	leaf := ld.Tree.Leaves(index, index+1)[0]
	head := open[leaf.Subject]
	if head == nil {
		if head = ld.reopen(leaf.Subject); head == nil {
			return false
		}
		open[leaf.Subject] = head
	}
	n, last, lastTime := len(head.repeats), head.Index, head.Time
	if n > 0 {
		last, lastTime = head.repeats[n-1].index, head.repeats[n-1].Time
	}
	r, ok := head.form.Match(f.Data, head.link(n))
	if !ok || r.ID != leaf.Receipt || index <= last || r.Time().Before(lastTime()) || f.Place.Belongs(f.Name, head.form.Outline(&r)) != nil {
		return false
	}
	if n := len(head.places); n == 0 || head.places[n-1] != f.Place {
		head.places = append(head.places, f.Place)
	}
	head.repeats = append(head.repeats, repeat{r, index, len(head.places) - 1})
	return true
}

// begin ends the run of an entry's subject, and opens one if the entry can be repeated.
func (open folder) begin(ld *loader, e *Entry, file []byte) {
	subject := e.Leaf().Subject
	open.end(subject)
	if index, sealed := ld.leafOf(e.ID); sealed && ld.Tree.Leaves(index, index+1)[0] == e.Leaf() {
		if e.form = receipt.FormOf(e.Receipt); e.form != nil && e.form.Expect(file) {
			e.Index, open[subject] = index, e
		}
	}
}

func (open folder) end(subject [sha256.Size]byte) {
	if head := open[subject]; head != nil {
		head.form.Done()
		head.repeats = slices.Clone(head.repeats) // without the room to grow
		delete(open, subject)
	}
}

// settleRuns gives the last of each run a file of its own, and does the same for the
// whole of one that another receipt of its subject falls within, as after a race.
func (ld *loader) settleRuns() error {
	var heads []*file
	indexes := map[string][]int64{} // of the sealed files, by subject
	for _, f := range ld.files {
		if len(f.repeats) > 0 {
			heads = append(heads, f)
		}
		if index, sealed := ld.leafOf(f.ID); sealed {
			indexes[f.Subject] = append(indexes[f.Subject], index)
		}
	}
	for _, head := range heads {
		indexes[head.Subject] = append(indexes[head.Subject], head.repeats[len(head.repeats)-1].index)
	}
	for _, all := range indexes {
		slices.Sort(all)
	}
	ld.folded = make([]bool, ld.Tree.Size())
	for _, head := range heads {
		keep, all := len(head.repeats)-1, indexes[head.Subject]
		from, _ := slices.BinarySearch(all, head.Index)
		if all[from+1] != head.repeats[keep].index || from+2 < len(all) && all[from+2] == all[from+1] {
			keep = 0
		}
		for i := keep; i < len(head.repeats); i++ {
			f := &file{Entry: *head.unfold(i), verified: min(1, max(0, head.verified-1-i))}
			f.wasFolded, f.Sealed = true, false // until it is matched with its leaf, as every file is
			ld.add(f)
		}
		head.matched, head.repeats = len(head.repeats), head.repeats[:keep]
		for _, r := range head.repeats {
			ld.folded[r.index] = true
		}
	}
	return nil
}
