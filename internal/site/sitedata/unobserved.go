package sitedata

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/standing"
)

// Unobserved marks a subject that has receipts, but that no run will observe because
// its folder was deleted or renamed. It says nothing about the subject itself.
type Unobserved struct {
	LastObservedAt string `json:"last_observed_at"`
}

// FolderGone reports whether a subject has no settings in the registry. A folder without
// them counts as gone: git keeps no empty folder, and a clone must build the same site.
func FolderGone(fsys fs.FS, slug string) bool {
	_, err := fs.Lstat(fsys, content.SubjectFile(slug))
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// UnobservedOf returns the time of the last observation, exam or registration of a subject whose
// folder is gone. It returns nil for a withdrawn subject, whose tombstone says more.
func UnobservedOf(state *standing.Standing) *Unobserved {
	switch state.Kind() {
	case kind.Service:
		return &Unobserved{LastObservedAt: state.InspectedAt()}
	case kind.Agent:
		return &Unobserved{LastObservedAt: state.Registered.ObservedAt}
	case kind.Engine:
		// A manifest can be recorded without contacting the engine, so only exams count.
		last := state.Declared
		exams := examsInLogOrder(state)
		if len(exams) > 0 {
			last = exams[len(exams)-1].Receipt
		}
		return &Unobserved{LastObservedAt: last.ObservedAt}
	}
	return nil
}

// MarkUnobserved marks each listed subject whose folder is gone from the registry in fsys.
func (index *Index) MarkUnobserved(fsys fs.FS, l *ledger.Ledger) {
	for i, listing := range index.Subjects {
		if FolderGone(fsys, listing.Subject) {
			index.Subjects[i].Unobserved = UnobservedOf(l.Standing(listing.Subject))
		}
	}
}
