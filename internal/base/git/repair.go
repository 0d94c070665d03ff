package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/disk"
)

// straysDir, in the git folder, gets the files that a hook adds among guarded ones.
const straysDir = "passport.strays"

// checkAndRepair checks the commit of a journal, if one was made, and undoes it if it is damaged.
// It then puts back the guarded files that hooks have changed, and removes the journal.
// Each step can be repeated, so the next command finishes a repair that is cut short.
func (r *Repo) checkAndRepair(ctx context.Context, j *journal, head string, made bool) (*Damage, error) {
	var damaged []Change
	if made {
		var err error
		damaged, err = r.damagedBy(ctx, j, head)
		if err != nil {
			return nil, err
		}
	}
	undone := len(damaged) > 0
	if undone {
		if err := r.undoCommit(ctx, j, head); err != nil {
			return nil, err
		}
	}
	if len(j.Hooks) > 0 {
		repaired, err := r.repairFiles(ctx, j, made && !undone)
		if err != nil {
			return nil, err
		}
		if !undone {
			damaged = repaired
		}
	}
	if len(damaged) == 0 {
		return nil, j.remove()
	}
	causes := r.causes(ctx, j.Hooks, damaged[0].Path)
	return &Damage{Files: damaged, Causes: causes, Undone: undone, Repaired: true}, j.remove()
}

// undoCommit takes the branch back, and with it the index entries that the commit changed.
func (r *Repo) undoCommit(ctx context.Context, j *journal, head string) error {
	if head == j.Before {
		return nil
	}
	deltas, err := r.deltas(ctx, j.Base, head)
	if err != nil {
		return err
	}
	committed := map[string]bool{}
	for _, d := range deltas {
		committed[d.Path] = true
	}
	if err := r.resetIndex(ctx, j, j.Base, func(name string) bool { return committed[name] }); err != nil {
		return err
	}
	if j.Before == "" {
		_, err = r.run(ctx, "", "update-ref", "-d", "HEAD", head)
		return err
	}
	_, err = r.run(ctx, "", "update-ref", "-m", "passport: undo a damaged commit", "HEAD", j.Before, head)
	return err
}

// resetIndex gives some files the entries that the user had staged, or else those of a commit.
func (r *Repo) resetIndex(ctx context.Context, j *journal, commit string, selected func(name string) bool) error {
	staged, err := r.staged(ctx, commit)
	if err != nil {
		return err
	}
	entries := maps.Clone(j.Staged)
	for _, d := range staged {
		if d.unmerged {
			delete(entries, d.Path)
			continue
		}
		if _, ok := entries[d.Path]; !ok {
			entries[d.Path] = d.oldMode + " " + d.oldBlob
		}
	}
	var info strings.Builder
	for name, entry := range entries {
		if selected(name) {
			info.WriteString(entry + "\t" + name + "\x00")
		}
	}
	if info.Len() == 0 {
		return nil
	}
	_, err = r.run(ctx, info.String(), "update-index", "-z", "--index-info")
	return err
}

// repairFiles returns the guarded files of the index and the work tree to what they
// would be had no hook run, and lists those of the work tree that it had to write.
func (r *Repo) repairFiles(ctx context.Context, j *journal, committed bool) ([]Change, error) {
	commit := "HEAD"
	want := map[string]string{}
	maps.Copy(want, j.Uncommitted)
	if !committed {
		commit = j.Base
		maps.Copy(want, j.Intended)
	}
	if err := r.resetIndex(ctx, j, commit, j.guards); err != nil {
		return nil, err
	}
	changes, err := r.Uncommitted(ctx, j.Guarded...)
	if err != nil {
		return nil, err
	}
	changes = Select(changes, func(c Change) bool {
		_, known := want[c.Path]
		return !known
	})
	// A file that git lists is written again even if its content is right, since its mode may be wrong.
	listed := map[string]bool{}
	if len(changes) > 0 {
		files, err := r.Files(ctx, commit, j.Guarded...)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			want[c.Path] = files[c.Path]
			listed[c.Path] = true
		}
	}

	names := slices.Sorted(maps.Keys(want))
	have, err := r.saveFiles(ctx, names)
	if err != nil {
		return nil, err
	}
	var repaired []Change
	var blobs []string
	for _, name := range names {
		change := Change{Path: name, Kind: Changed}
		switch {
		case want[name] == irregular:
			continue
		case want[name] == have[name] && !listed[name]:
			continue
		case want[name] == absent:
			change.Kind = Added
		case have[name] == absent:
			change.Kind = Removed
		}
		repaired = append(repaired, change)
		blobs = append(blobs, want[name])
	}
	return repaired, r.putBack(ctx, j, repaired, blobs)
}

// putBack writes each file from its blob. A file that was added is moved aside.
func (r *Repo) putBack(ctx context.Context, j *journal, files []Change, blobs []string) error {
	contents, err := r.Contents(ctx, blobs...)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for i, file := range files {
		if file.Kind == Added {
			err = moveFile(filepath.Join(r.Dir, file.Path), filepath.Join(j.gitDir, straysDir, file.Path))
		} else {
			err = disk.Write(root, file.Path, []byte(contents[i]), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func moveFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.Rename(from, to)
}
