package run

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/workspace"
)

// readEvidence gives each task what its own shard saw, from the folder that [Gather] wrote. The jobs
// that wrote it may have run a stranger's code, so a bad file costs only its subject.
func readEvidence(w *workspace.Workspace, tasks []*task, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return problem.Usagef("--from: %w", err)
	}
	defer root.Close()

	shards, err := findEvidence(w, root.FS())
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if !t.needsEvidence() {
			continue
		}
		if err := admitOnlyFile(w, t, root.FS(), filesFor(w, t, shards[t.Slug])); err != nil {
			t.discardEvidence(err)
		}
	}
	return nil
}

func (t *task) needsEvidence() bool {
	if t.misconfigured {
		return false
	}
	return t.Kind == kind.Service || len(t.dueExams) > 0
}

// admitOnlyFile admits the evidence about a subject, if exactly one file speaks for it.
func admitOnlyFile(w *workspace.Workspace, t *task, fsys fs.FS, names []string) error {
	if len(names) == 0 && t.Package != "" {
		return problem.Unknownf("there is no evidence of it").
			Hintf(`a package is observed by "run --packages --out"; "passport ci workflows" adds that job to an older workflow`)
	}
	if len(names) == 0 {
		return errors.New("there is no evidence of it")
	}
	if len(names) > 1 {
		return fmt.Errorf("both %s and %s speak for it", names[0], names[1])
	}
	if err := admitFile(w, t, fsys, names[0]); err != nil {
		return fmt.Errorf("%s: %w", names[0], err)
	}
	return nil
}

// filesFor returns the files that may speak for a subject, among those of some shards.
func filesFor(w *workspace.Workspace, t *task, shards []Shard) []string {
	// If a subject had a job of its own, no shard speaks for it.
	own := Shard{Only: t.Slug}
	if slices.Contains(shards, own) {
		return []string{own.evidencePath(t.Slug)}
	}
	var names []string
	for _, shard := range shards {
		if !shard.speaksFor(t.Subject) {
			w.Warnf("%s is ignored: packages, and only they, are observed in package shards", shard.evidencePath(t.Slug))
			continue
		}
		names = append(names, shard.evidencePath(t.Slug))
	}
	return names
}

// findEvidence returns, by subject, the shards that have that subject and a file about it.
func findEvidence(w *workspace.Workspace, fsys fs.FS) (map[string][]Shard, error) {
	folders, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, problem.Usagef("--from: %w", err)
	}
	if len(folders) > 0 && !slices.ContainsFunc(folders, fs.DirEntry.IsDir) {
		return nil, problem.Usagef("--from: it has files but no folders").
			Hintf(`name the folder that "run --out" was given, not one within it`)
	}

	shards := map[string][]Shard{}
	// The packages and the other subjects are each divided in their own way.
	counts := map[bool]uint64{}
	for _, folder := range folders {
		shard, ok := parseShardFolder(folder.Name())
		if !ok || !folder.IsDir() {
			w.Warnf(`%s is not a folder that "run --out" wrote`, text.Visible(folder.Name()))
			continue
		}
		count := cmp.Or(counts[shard.Packages], shard.Count)
		if shard.Count != 0 && shard.Count != count {
			return nil, problem.Usagef("--from: there are shards of %d and of %d, so it is unclear which may speak for a subject",
				count, shard.Count).
				Hintf("keep those of one run")
		}
		counts[shard.Packages] = count
		for _, subject := range subjectsWithEvidence(w, fsys, shard) {
			shards[subject] = append(shards[subject], shard)
		}
	}
	return shards, nil
}

// subjectsWithEvidence returns the subjects of a shard that have a file in its folder.
func subjectsWithEvidence(w *workspace.Workspace, fsys fs.FS, shard Shard) []string {
	// If the folder cannot be read, its subjects are reported as having no evidence.
	entries, _ := fs.ReadDir(fsys, shard.Folder())

	var slugs []string
	for _, entry := range entries {
		subject, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON {
			continue
		}
		if !shard.Has(subject) {
			w.Warnf("%s is ignored: that subject is not this shard's", text.Visible(shard.evidencePath(subject)))
			continue
		}
		slugs = append(slugs, subject)
	}
	return slugs
}
