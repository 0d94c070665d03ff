package ledger

import (
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
)

// LoadExcerpt is a [Load] for a reader who asks about the past, and pays for each file that is read.
// The source must have every epoch, key event and round. If some subjects are named, it needs the
// receipts of those alone.
//
// Each leaf has the hash of its subject, so the epochs show whether the source has left out a sealed
// receipt of those subjects. The ledger has no snapshots. It checks an object when that is read, and
// does not compare outcomes with their signers' registrations.
func LoadExcerpt(source Source, root *anchor.Root, slugs ...string) (*Ledger, Faults, error) {
	ld := newLoader(source, root)
	ld.isExcerpt = true
	if len(slugs) > 0 {
		ld.only = map[subjectHash]bool{merkle.SubjectHash(noSubject): true}
		for _, slug := range slugs {
			ld.only[merkle.SubjectHash(slug)] = true
		}
	}
	return ld.load()
}

// covers reports whether the source must have the receipts of a subject.
func (ld *loader) covers(subject subjectHash) bool {
	return ld.only == nil || ld.only[subject]
}

func (ld *loader) checkExcerptBodies() error {
	for slug, history := range ld.histories {
		// Nothing would show whether such a subject's receipts are all there.
		if !ld.covers(merkle.SubjectHash(slug)) {
			ld.faultf(CheckReceipts, "%s: it is about another subject", history[0].Name)
		}
	}
	if err := ld.readRounds(); err != nil {
		return err
	}
	ld.checkEntries()
	return nil
}
