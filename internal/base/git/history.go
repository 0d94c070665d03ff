package git

import (
	"context"
	"strconv"
	"strings"
)

// Shallow reports whether the clone lacks part of its history.
func (r *Repo) Shallow(ctx context.Context) (bool, error) {
	out, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	return out == "true", err
}

// Unshallow fetches the history that a shallow clone lacks.
func (r *Repo) Unshallow(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	args := []string{"fetch", "--quiet", "--no-tags", "--unshallow"}
	if up, _ := r.Upstream(ctx); up != nil { // nil if no branch is checked out
		args = append(args, "--", up.Remote)
	}
	_, err := r.run(ctx, "", args...)
	return err
}

// Commits lists, newest first, the commits that some revisions reach. A revision
// that begins with ^ excludes what it reaches.
func (r *Repo) Commits(ctx context.Context, revisions ...string) ([]string, error) {
	if len(revisions) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.Join(revisions, "\n")+"\n", "rev-list", "--stdin")
	return strings.Fields(out), err
}

// Parents returns a commit's parents.
func (r *Repo) Parents(ctx context.Context, commit string) []string {
	return strings.Fields(r.ask(ctx, "rev-parse", commit+"^@"))
}

// Reflog returns the commit that a ref points to, and then those that it is remembered to have pointed to.
func (r *Repo) Reflog(ctx context.Context, ref string) []string {
	tip := r.resolve(ctx, ref)
	if tip == "" {
		return nil
	}
	entries := strings.Fields(r.ask(ctx, "rev-list", "--walk-reflogs", ref))
	// Cloning makes no entry for a remote's branch. Its first commit is the old side of the oldest entry.
	if first := r.resolve(ctx, ref+"@{"+strconv.Itoa(len(entries))+"}"); first != "" {
		entries = append(entries, first)
	}
	return append([]string{tip}, entries...)
}

// Versions lists, newest first, each time that a file under dir was added or changed
// by the commits that some revisions reach. It reads no file's content.
func (r *Repo) Versions(ctx context.Context, dir string, revisions ...string) ([]FileRevision, error) {
	commits, err := r.Commits(ctx, revisions...)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	return r.changesBy(ctx, strings.Join(commits, "\n")+"\n", "AM", dir)
}

// FirstCommitWith returns the oldest commit that added a file, or "".
func (r *Repo) FirstCommitWith(ctx context.Context, name string) string {
	first, _, _ := strings.Cut(r.ask(ctx, "rev-list", "--full-history", "--topo-order", "--reverse", "HEAD", "--", name), "\n")
	return first
}

// A FileRevision is a commit's change to a file.
type FileRevision struct {
	Commit string
	Change
	Blob, OldBlob string // the file's content after the change, and before it
}

// Rewrites lists each change or removal under dir by a descendant of since. A
// merge is compared with each parent that itself descends from since, so it
// cannot quietly drop one side, and a fork can still merge from its upstream.
func (r *Repo) Rewrites(ctx context.Context, since, dir string) ([]FileRevision, error) {
	out, err := r.run(ctx, "", "rev-list", "--parents", "--ancestry-path", "--topo-order", "--reverse", since+"..HEAD")
	if err != nil {
		return nil, err
	}
	var pairs strings.Builder
	descends := map[string]bool{since: true}
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		descends[ids[0]] = true
		for _, parent := range ids[1:] {
			if descends[parent] {
				pairs.WriteString(ids[0] + " " + parent + "\n")
			}
		}
	}
	return r.changesBy(ctx, pairs.String(), "DMT", dir)
}

// changesBy takes a commit on each line, with the parent to compare it to if it has several.
func (r *Repo) changesBy(ctx context.Context, commits, filter string, paths ...string) ([]FileRevision, error) {
	out, err := r.run(ctx, commits, append([]string{"diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=" + filter, "--"}, paths...)...)
	var rewrites []FileRevision
	var commit string
	for f := fields(out); len(f) > 0; f = f[1:] {
		if !strings.HasPrefix(f[0], ":") {
			commit = f[0]
			continue
		}
		d := parseDelta(f[0], f[1])
		rewrites = append(rewrites, FileRevision{Commit: commit, Change: d.Change, Blob: d.blob, OldBlob: d.oldBlob})
		f = f[1:]
	}
	return rewrites, err
}

// CommitsTouching returns the newest few commits that changed any of paths.
func (r *Repo) CommitsTouching(ctx context.Context, most int, paths ...string) ([]string, error) {
	out, err := r.line(ctx, append([]string{"rev-list", "--max-count=" + strconv.Itoa(most), "HEAD", "--"}, paths...)...)
	return strings.Fields(out), err
}

// Has reports whether a commit has a file or folder.
func (r *Repo) Has(ctx context.Context, commit, name string) bool {
	return r.Blob(ctx, commit, name) != ""
}

// Blob returns the id of a file as a commit has it, or "".
func (r *Repo) Blob(ctx context.Context, commit, name string) string {
	return r.ask(ctx, "rev-parse", "--verify", "--quiet", commit+":"+name)
}

// Archive writes those of paths that a commit has to a zip file.
func (r *Repo) Archive(ctx context.Context, commit, file string, paths ...string) error {
	args := []string{"archive", "--format=zip", "-0", "--output", file, commit, "--"}
	for _, name := range paths {
		if r.Has(ctx, commit, name) {
			args = append(args, name)
		}
	}
	_, err := r.run(ctx, "", args...)
	return err
}
