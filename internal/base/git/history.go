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
	// With no branch checked out there is no upstream, and git then chooses the remote.
	upstream, _ := r.Upstream(ctx)
	if upstream != nil {
		args = append(args, "--", upstream.Remote)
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
	first := r.resolve(ctx, ref+"@{"+strconv.Itoa(len(entries))+"}")
	if first != "" {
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
	oldestFirst := r.ask(ctx, "rev-list", "--full-history", "--topo-order", "--reverse", "HEAD", "--", name)
	first, _, _ := strings.Cut(oldestFirst, "\n")
	return first
}

// A FileRevision is a commit's change to a file.
type FileRevision struct {
	Commit string
	Change
	Blob    string // the file's content after the change
	OldBlob string // the file's content before the change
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
		commit := ids[0]
		descends[commit] = true
		for _, parent := range ids[1:] {
			if descends[parent] {
				pairs.WriteString(commit + " " + parent + "\n")
			}
		}
	}
	return r.changesBy(ctx, pairs.String(), "DMT", dir)
}

// changesBy lists what some commits did within some paths. Each line of commits has one commit, and
// for a merge also the parent to compare it with. The filter is as --diff-filter takes it.
func (r *Repo) changesBy(ctx context.Context, commits, filter string, paths ...string) ([]FileRevision, error) {
	args := []string{
		"diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames",
		"--diff-filter=" + filter, "--",
	}
	out, err := r.run(ctx, commits, append(args, paths...)...)
	if err != nil {
		return nil, err
	}

	// Git prints each commit's id, and then two fields for each file: a header that begins with a
	// colon, and the path.
	var revisions []FileRevision
	var commit string
	rest := fields(out)
	for len(rest) > 0 {
		if !strings.HasPrefix(rest[0], ":") {
			commit = rest[0]
			rest = rest[1:]
			continue
		}
		d := parseDelta(rest[0], rest[1])
		revisions = append(revisions, FileRevision{Commit: commit, Change: d.Change, Blob: d.blob, OldBlob: d.oldBlob})
		rest = rest[2:]
	}
	return revisions, nil
}

// CommitsTouching returns up to limit commits that changed any of paths, newest first.
func (r *Repo) CommitsTouching(ctx context.Context, limit int, paths ...string) ([]string, error) {
	args := []string{"rev-list", "--max-count=" + strconv.Itoa(limit), "HEAD", "--"}
	out, err := r.line(ctx, append(args, paths...)...)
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
