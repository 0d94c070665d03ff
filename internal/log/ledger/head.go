package ledger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// addHead takes the receipt that an epoch's file holds.
func (ld *loader) addHead(epoch *Epoch, envelope receipt.Envelope) {
	parsed, err := envelope.Open()
	if err != nil {
		ld.faultf(CheckHeads, "%s: its head: %v", epoch.Name, err)
		return
	}
	file := &parsedFile{Entry: Entry{Receipt: parsed, Name: epoch.Name}}
	ld.addFile(file)
	epoch.HeadEntry = &file.Entry
}

// checkHeadPlaces checks that each epoch which must end in a head does so, and that there is no other.
func (ld *loader) checkHeadPlaces() {
	isOfAnEpoch := map[*Entry]bool{}
	for _, epoch := range ld.Epochs {
		isOfAnEpoch[epoch.HeadEntry] = true
		if err := ld.checkHeadPlace(epoch); err != nil {
			ld.faultf(CheckHeads, "%s: %v", epoch.Name, err)
		}
	}
	for _, entry := range ld.Entries {
		if entry.Type == receipt.TypeHead && !isOfAnEpoch[entry] {
			ld.faultf(CheckHeads, "%s: a head belongs in the file of its epoch", entry.Name)
		}
	}
}

func (ld *loader) checkHeadPlace(epoch *Epoch) error {
	head := epoch.HeadEntry
	isRequired := ld.Keys.RequiresHead(epoch.Size)
	switch {
	case head == nil && isRequired:
		return fmt.Errorf("it has no head, which every checkpoint from size %d must end in", ld.Keys.HeadsFrom)
	case head == nil && len(epoch.changedEntries) > 0:
		return errors.New("it has entries but no head")
	case head == nil:
		return nil
	case head.Type != receipt.TypeHead || !head.Sealed || head.Index != epoch.Size-1:
		return errors.New("its head is not a head, or is not its last leaf")
	}

	body, isKnown := head.Body.(*receipt.LogHead)
	if isKnown && body.Log != ld.Tree.Head(head.Index) {
		return errors.New("its head is of another log than the one that precedes it")
	}
	// An event that this release cannot read may be a key event, and may be what requires the head.
	if len(ld.Newer) > 0 || epoch.Key == nil {
		return nil
	}
	if isKnown && body.KeyEvents != ld.keyEventsHead(head.Index) {
		return errors.New("its head does not sign the key events that precede it")
	}
	if !isRequired {
		return errors.New("it has a head, but no key event requires one, so a passport could be stripped of it")
	}
	return nil
}

// keyEventsHead returns the head of the tree over the key events among the first few leaves.
func (l *Ledger) keyEventsHead(size int64) merkle.Head {
	isLater := func(event *Entry) bool { return event.Index >= size }
	return receipt.KeyEventsHead(Receipts(slices.DeleteFunc(slices.Clone(l.keyEvents), isLater)))
}

// checkEntries derives the entries of each head anew. It does nothing after any other fault, since it
// would only bury the cause under its effects.
func (ld *loader) checkEntries() {
	if len(ld.faults) > 0 {
		return
	}
	tombstones := map[subjectHash]int64{} // the index of each withdrawn subject's
	for slug := range ld.histories {
		if ld.Withdrawn(slug) {
			tombstones[merkle.SubjectHash(slug)] = ld.Tombstone(slug).Index
		}
	}

	for _, epoch := range ld.Epochs {
		if epoch.HeadEntry == nil {
			continue
		}
		if err := ld.checkEntriesOf(epoch, tombstones); err != nil {
			ld.faultf(CheckHeads, "%s: %v", epoch.Name, err)
			return // Each epoch's entries build on the last one's.
		}
	}
}

func (ld *loader) checkEntriesOf(epoch *Epoch, tombstones map[subjectHash]int64) error {
	stored := epoch.changedEntries
	for i := 1; i < len(stored); i++ {
		if required.CompareEntries(stored[i-1], stored[i]) >= 0 {
			return errors.New("its entries are repeated or out of order")
		}
	}

	// A subject that was withdrawn later has no receipts left, so its entry is taken as stored. So is
	// that of a subject outside an excerpt.
	derivable := slices.DeleteFunc(slices.Clone(stored), func(entry required.Entry) bool {
		return tombstones[entry.Subject] >= epoch.Size || !ld.covers(entry.Subject)
	})
	derived := ld.changedEntries(epoch.HeadEntry.Index)
	if !slices.Equal(derivable, derived) {
		return fmt.Errorf("its entry for %s does not follow from the log", ld.firstDifference(derivable, derived))
	}
	ld.heads.apply(stored)

	if (ld.trustsSeals || ld.isExcerpt) && epoch != ld.Latest() {
		return nil
	}
	if ld.heads.table.Tree().Head() != epoch.HeadEntry.Body.(*receipt.LogHead).Entries {
		return errors.New("its head does not sign the entries that the epochs store")
	}
	return nil
}

// firstDifference names a subject whose entry is not the same in two tables.
func (l *Ledger) firstDifference(a, b required.Table) string {
	for _, entry := range slices.Concat(a, b) {
		if a.Has(entry) && b.Has(entry) {
			continue
		}
		for slug := range l.histories {
			if merkle.SubjectHash(slug) == entry.Subject {
				return slug
			}
		}
	}
	return "a subject that has no receipt"
}
