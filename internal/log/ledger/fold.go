package ledger

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/signed/receipt"
)

// openRuns has, while one stream of files is read, the entry of each subject whose run the next
// file may continue.
type openRuns map[subjectHash]*Entry

// fold reports whether a file continues a run, and adds it to the run if so. Any doubt leaves the
// file to be parsed and judged like every other.
func (runs openRuns) fold(ld *loader, file ReceiptFile) bool {
	index, sealed := ld.sealedIndex(file.Claim)
	if !sealed || file.Anchor.Data != nil {
		return false
	}
	leaf := ld.leafAt(index)
	head := runs[leaf.Subject]
	if head == nil {
		head = ld.reopenCachedRun(leaf.Subject)
		if head == nil {
			return false
		}
		runs[leaf.Subject] = head
	}

	next, matches := head.form.Match(file.Data, head.previousID(len(head.repeats)))
	if !matches || next.ID != leaf.Receipt {
		return false
	}
	lastIndex, lastTime := head.endOfRun()
	if index <= lastIndex || next.Time().Before(lastTime) {
		return false
	}
	if file.Place.Belongs(file.Name, head.form.Outline(&next)) != nil {
		return false
	}

	if len(head.places) == 0 || head.places[len(head.places)-1] != file.Place {
		head.places = append(head.places, file.Place)
	}
	head.repeats = append(head.repeats, repeat{Repeat: next, index: index, place: len(head.places) - 1})
	return true
}

// endOfRun returns the index and the claimed time of an entry's last repeat, or else its own.
func (e *Entry) endOfRun() (int64, time.Time) {
	if len(e.repeats) == 0 {
		return e.Index, e.Time()
	}
	last := &e.repeats[len(e.repeats)-1]
	return last.index, last.Time()
}

// begin ends the run of an entry's subject, and opens a new one if the entry can be repeated.
func (runs openRuns) begin(ld *loader, entry *Entry, data []byte) {
	leaf := entry.Leaf()
	runs.end(leaf.Subject)

	index, sealed := ld.sealedIndex(entry.ID)
	if !sealed || ld.leafAt(index) != leaf {
		return
	}
	entry.form = receipt.FormOf(entry.Receipt)
	if entry.form == nil || !entry.form.Expect(data) {
		return
	}
	entry.Index = index
	runs[leaf.Subject] = entry
}

// end closes a subject's run, if it has one open.
func (runs openRuns) end(subject subjectHash) {
	head := runs[subject]
	if head == nil {
		return
	}
	head.form.Done()
	head.repeats = slices.Clone(head.repeats) // This frees the room that the slice had to grow.
	delete(runs, subject)
}

// settleRuns decides which repeats stay folded, once all the files are read. The last of each run
// becomes a file of its own. So does every repeat of a run that another receipt of its subject
// interrupts, as can happen after a race.
func (ld *loader) settleRuns() {
	var heads []*parsedFile
	unfoldedIndexes := map[string][]int64{} // by subject, of sealed receipts that will not be folded
	for _, file := range ld.files {
		index, sealed := ld.sealedIndex(file.ID)
		if sealed {
			unfoldedIndexes[file.Subject] = append(unfoldedIndexes[file.Subject], index)
		}
		if len(file.repeats) > 0 {
			heads = append(heads, file)
			lastIndex, _ := file.endOfRun()
			unfoldedIndexes[file.Subject] = append(unfoldedIndexes[file.Subject], lastIndex)
		}
	}
	for _, indexes := range unfoldedIndexes {
		slices.Sort(indexes)
	}

	ld.folded = make([]bool, ld.Tree.Size())
	for _, head := range heads {
		keep := len(head.repeats) - 1
		if head.isInterrupted(unfoldedIndexes[head.Subject]) {
			keep = 0
		}
		ld.cutRun(head, keep)
	}
}

// isInterrupted reports whether another receipt lies within an entry's run, or is a second copy of
// the run's last. The sorted indexes include those of the entry and of that last repeat.
func (e *Entry) isInterrupted(indexes []int64) bool {
	own, _ := slices.BinarySearch(indexes, e.Index)
	later := indexes[own+1:]
	lastIndex, _ := e.endOfRun()
	if later[0] != lastIndex {
		return true
	}
	return len(later) > 1 && later[1] == lastIndex
}

// cutRun keeps the first few repeats of a run folded, and makes files of the rest.
func (ld *loader) cutRun(head *parsedFile, keep int) {
	for i := keep; i < len(head.repeats); i++ {
		file := &parsedFile{Entry: *head.unfold(i)}
		file.wasFolded = true
		file.Sealed = false // It is yet to be matched with its leaf, as every file is.
		if i < head.cachedRepeats() {
			file.cached = 1
		}
		ld.addFile(file)
	}

	head.matched = len(head.repeats)
	head.repeats = head.repeats[:keep]
	for _, r := range head.repeats {
		ld.folded[r.index] = true
	}
}

// isFolded reports whether the receipt with an id is folded into an entry.
func (ld *loader) isFolded(id string) bool {
	index, sealed := ld.sealedIndex(id)
	return sealed && ld.folded[index] && ld.leafAt(index).ID() == id
}
