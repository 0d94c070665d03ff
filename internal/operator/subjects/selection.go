package subjects

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/mcpregistry"
	"github.com/passport/passport/internal/operator/workspace"
)

// A SyncAction is what was done about an entry of a registry's API.
type SyncAction string

// The actions.
const (
	Added     SyncAction = "added"
	Updated   SyncAction = "updated"
	Stopped   SyncAction = "stopped"
	Unchanged SyncAction = "unchanged"
	Skipped   SyncAction = "skipped"
)

// A SyncResult is what was done about an entry's remote or package.
type SyncResult struct {
	// Name is the entry's. It is a stranger's text.
	Name    string     `json:"name"`
	Subject string     `json:"subject,omitempty"`
	Action  SyncAction `json:"action"`
	// Target is the URL or package that the entry gives.
	Target string `json:"target,omitempty"`
	// Skipped is the reason, if that is the action.
	Skipped string `json:"skipped,omitempty"`
}

// IsInStep reports whether the subject is now as the entry says.
func (r SyncResult) IsInStep() bool {
	return r.Action != Skipped
}

func (r SyncResult) String() string {
	name := text.Quote(r.Name)
	switch r.Action {
	case Added:
		return fmt.Sprintf("Registered %s, from %s: %s", r.Subject, name, r.Target)
	case Updated:
		return fmt.Sprintf("Updated %s, from %s: %s", r.Subject, name, r.Target)
	case Stopped:
		return fmt.Sprintf("Stopped %s, since %s is deleted; its receipts stay", r.Subject, name)
	case Unchanged:
		return fmt.Sprintf("Kept %s, from %s", r.Subject, name)
	default:
		return fmt.Sprintf("Skipped %s: %s", name, r.Skipped)
	}
}

// ImportSelection brings the subjects in step with a checked selection once, and commits them. With keep,
// it also stores the selection for [Sync]. If the listing cannot be read, it changes nothing.
func ImportSelection(ctx context.Context, w *workspace.Workspace, selection content.Selection, keep bool) ([]SyncResult, error) {
	if !keep {
		return syncSelection(ctx, w, selection, false)
	}
	config, err := content.WithSelection(w.FS(), selection)
	if err != nil {
		return nil, err
	}
	results, err := syncSelection(ctx, w, selection, true)
	if err != nil {
		return nil, err
	}
	if err := w.WriteFile(content.ConfigFile, config); err != nil {
		return nil, err
	}
	return results, w.Commit(ctx, "Keep a selection of "+selection.URL+" in step", content.ConfigFile)
}

// Sync brings the subjects in step with each selection of registry.toml. One that fails does not stop the
// others, so there may be both results and an error.
func Sync(ctx context.Context, w *workspace.Workspace) ([]SyncResult, error) {
	var all []SyncResult
	var failures []error
	for _, selection := range w.Config.Selections {
		results, err := syncSelection(ctx, w, selection, true)
		all = append(all, results...)
		failures = append(failures, err)
	}
	return all, errors.Join(failures...)
}

// syncSelection reads the whole listing of a kept selection, since an entry that has a subject may be on any
// page. Of another, it reads only enough to pass the limit.
func syncSelection(ctx context.Context, w *workspace.Workspace, selection content.Selection, isKept bool) ([]SyncResult, error) {
	s, err := newSyncer(w, selection)
	if err != nil {
		return nil, err
	}
	var isEnough func(mcpregistry.Entry) bool
	if !isKept {
		isEnough = s.limitCounter()
	}
	entries, err := mcpregistry.List(ctx, selection, isEnough)
	if err != nil {
		return nil, err
	}
	if err := s.apply(ctx, entries); err != nil {
		return nil, err
	}
	return s.results, s.commit(ctx)
}

// limitCounter returns a function that takes each entry in turn, and reports whether more than the limit
// have subjects or could get some.
func (s *syncer) limitCounter() func(mcpregistry.Entry) bool {
	count := 0
	claimed := map[string]bool{}
	return func(entry mcpregistry.Entry) bool {
		counts := !entry.Deleted && s.isObserved(entry.Name)
		for _, offer := range entry.Offers {
			address := addressHash(offer.Source)
			if offer.Skipped == "" && !claimed[address] && len(s.holders[address]) == 0 {
				claimed[address] = true
				counts = true
			}
		}
		if counts {
			count++
		}
		return count > s.selection.MaxEntries()
	}
}

// commit commits each record that git lacks, with what was done to its subject. That includes what an
// interrupted import left, and none of the operator's edits.
func (s *syncer) commit(ctx context.Context) error {
	// The paths are named on git's command line, and any system takes those of this many subjects.
	const subjectsPerCommit = 200

	changes, err := s.w.Repo.Uncommitted(ctx, importsDir)
	if err != nil {
		return err
	}
	var slugs []string
	for _, change := range changes {
		subject, _ := recordedSlug(change.Path)
		if change.Kind != git.Removed && s.bySlug[subject] != nil {
			slugs = append(slugs, subject)
		}
	}

	for batch := range slices.Chunk(slugs, subjectsPerCommit) {
		var paths []string
		for _, subject := range batch {
			paths = append(paths, recordFile(subject))
			switch s.stateOf(s.bySlug[subject]) {
			case asWritten:
				paths = append(paths, content.SubjectFile(subject))
			case stopped:
				paths = append(paths, content.SubjectDir(subject))
			}
		}
		message := fmt.Sprintf("Bring %s in step with %s", workspace.NameSubjects(batch), s.selection.URL)
		if err := s.w.Commit(ctx, message, paths...); err != nil {
			return err
		}
	}
	return nil
}
