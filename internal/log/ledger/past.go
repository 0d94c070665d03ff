package ledger

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"slices"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Past is the sealed part of a log that has verified. It spares [Resume] the reading of
// its files and the checking of its signatures. Every rule about the log as a whole is
// still applied, to old and new together. It can be resumed once.
type Past struct {
	tree      merkle.Tree
	head      pastHead
	receipts  []pastReceipt
	placeOf   func(name string) *Place
	newAnchor map[string]AnchorFile // by the name of what it anchors
}

type pastHead struct {
	Epochs    []pastEpoch
	Snapshots []*Snapshot
	Receipts  int
}

type pastEpoch struct {
	Name       string
	Checkpoint *merkle.Checkpoint
	Anchor     *Anchor
}

// A pastReceipt is a file that was parsed, with all that was then folded into it.
type pastReceipt struct {
	Name   string
	Index  int64
	Saved  receipt.Saved
	Anchor *Anchor
	// Repeats has, for each, the receipt, its index, and its place as an index of Places.
	Repeats []byte
	Places  []string
}

const savedRepeatSize = receipt.RepeatSize + 8 + 4

// Save writes the [Past] of a ledger that has just been loaded, with no fault or leftover.
func (l *Ledger) Save(w io.Writer) error {
	var head pastHead
	for _, ep := range l.Epochs {
		head.Epochs = append(head.Epochs, pastEpoch{ep.Name, ep.Checkpoint, ep.Anchor})
	}
	parsed := slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool { return !e.Sealed || e.wasFolded })
	head.Snapshots, head.Receipts = l.AllSnapshots(), len(parsed)
	out := gob.NewEncoder(w)
	err := errors.Join(l.Tree.Save(w, l.SealedSize()), out.Encode(head))
	for i := 0; err == nil && i < len(parsed); i++ {
		err = out.Encode(parsed[i].past())
	}
	return err
}

func (e *Entry) past() pastReceipt {
	p := pastReceipt{Name: e.Name, Index: e.Index, Saved: e.Save(), Anchor: e.Anchor, Repeats: make([]byte, 0, e.matched*savedRepeatSize)}
	for _, place := range e.places {
		p.Places = append(p.Places, place.Name)
	}
	for _, r := range e.repeats[:e.matched] {
		p.Repeats = binary.BigEndian.AppendUint64(r.Append(p.Repeats), uint64(r.index))
		p.Repeats = binary.BigEndian.AppendUint32(p.Repeats, uint32(r.place))
	}
	return p
}

// ReadPast reads what [Ledger.Save] wrote. placeOf returns the source's place of some name.
func ReadPast(r *bufio.Reader, placeOf func(name string) *Place) (*Past, error) {
	p, in := &Past{placeOf: placeOf, newAnchor: map[string]AnchorFile{}}, gob.NewDecoder(r)
	err := errors.Join(p.tree.Restore(r), in.Decode(&p.head))
	for err == nil && len(p.receipts) < p.head.Receipts {
		p.receipts = append(p.receipts, pastReceipt{})
		err = in.Decode(&p.receipts[len(p.receipts)-1])
	}
	return p, err
}

// Epochs returns how many it has.
func (p *Past) Epochs() int { return len(p.head.Epochs) }

// AddAnchor gives it an anchor that has come since, of the receipt or epoch with some name.
func (p *Past) AddAnchor(of string, f AnchorFile) { p.newAnchor[of] = f }

// errNotPast reports an anchor of something that a past lacks, or has folded.
var errNotPast = errors.New("an anchor is of nothing in the past")

// Resume is [Load] on a source that yields only what has come since a past. It is for the
// caller to know that the rest is unchanged. If it fails in any way, Load says why.
func Resume(p *Past, src Source, root *anchor.Root) (*Ledger, Faults, error) {
	ld := newLoader(src, root)
	if err := ld.recall(p); err != nil {
		return nil, nil, err
	}
	return ld.load()
}

// recall puts the loader where it stood once it had read the files of a past.
func (ld *loader) recall(p *Past) error {
	take := func(name string) AnchorFile {
		f := p.newAnchor[name]
		delete(p.newAnchor, name)
		return f
	}
	ld.Tree = p.tree
	for _, ep := range p.head.Epochs {
		ld.Epochs = append(ld.Epochs, &Epoch{Checkpoint: ep.Checkpoint, Number: len(ld.Epochs) + 1, Name: ep.Name, Start: ld.SealedSize(), Anchor: ep.Anchor})
		ld.epochAnchors = append(ld.epochAnchors, take(ep.Name))
	}
	ld.pastSnapshots = p.head.Snapshots
	files := make([]*file, len(p.receipts))
	for i, r := range p.receipts {
		files[i] = &file{Entry: Entry{Name: r.Name, Index: r.Index, Anchor: r.Anchor}, anchor: take(r.Name)}
	}
	each(ld, files, func(i int, f *file) error {
		defer func() { p.receipts[i] = pastReceipt{} }()
		return f.recall(p.receipts[i], p.placeOf)
	})
	if err := ld.workers.Wait(); err != nil {
		return err
	} else if len(p.newAnchor) > 0 {
		return errNotPast
	}
	for _, f := range files { // in the log's order, so the newest of each subject stays
		ld.files[f.ID], ld.pastRuns[merkle.SubjectHash(f.Subject)] = f, &f.Entry
	}
	return nil
}

func (f *file) recall(p pastReceipt, placeOf func(name string) *Place) (err error) {
	if f.Receipt, err = p.Saved.Restore(); err != nil {
		return err
	}
	for _, name := range p.Places {
		f.places = append(f.places, placeOf(name))
	}
	f.form, f.repeats = receipt.FormOf(f.Receipt), make([]repeat, 0, len(p.Repeats)/savedRepeatSize)
	for saved := range slices.Chunk(p.Repeats, savedRepeatSize) {
		rest := saved[receipt.RepeatSize:]
		f.repeats = append(f.repeats, repeat{receipt.RepeatOf(saved), int64(binary.BigEndian.Uint64(rest)), int(binary.BigEndian.Uint32(rest[8:]))})
	}
	f.verified = 1 + len(f.repeats)
	return nil
}

// reopen hands the newest run of a subject's past to the first stream that asks for it.
func (ld *loader) reopen(subject [32]byte) *Entry {
	ld.mu.Lock()
	head := ld.pastRuns[subject]
	delete(ld.pastRuns, subject)
	ld.mu.Unlock()
	if head == nil || head.form == nil {
		return nil
	}
	if file, err := head.File(); err != nil || !head.form.Expect(file) {
		return nil
	}
	return head
}
