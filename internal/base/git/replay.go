package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Replay moves the commits after Base onto another, as a rebase would, while
// leaving out or replacing some files.
type Replay struct {
	Base string
	Onto string
	// Drop reports whether a change is to be left out.
	Drop func(Change) bool
	// Replace has new content for some files, by path.
	Replace map[string][]byte
	// Keep lists files of HEAD that must survive even if Onto removed them.
	Keep map[string]bool
}

// A ConflictError names a file that both sides changed.
type ConflictError struct{ Path string }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%q was changed both here and on the remote", e.Path)
}

// Replay makes the new commits aside, in an index of their own, and only then
// moves the branch. So it is never left half done, as a rebase can be, and the
// user's staged and unstaged work is carried over, or else nothing changes.
func (u *Upstream) Replay(ctx context.Context, plan Replay) error {
	dir, err := os.MkdirTemp("", "passport-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	aside := u.repo.withIdentity(ctx).with("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	r := &replayer{Repo: aside, Replay: plan, tip: plan.Onto}
	if err := r.start(ctx); err != nil {
		return err
	}
	commits, err := r.line(ctx, "rev-list", "--reverse", "--first-parent", plan.Base+"..HEAD")
	if err != nil {
		return err
	}
	for commit := range strings.FieldsSeq(commits) {
		if err := r.pick(ctx, commit); err != nil {
			return err
		}
	}
	return u.repo.move(ctx, u.local, r.tip)
}

// A replayer is a [Replay] in progress.
type replayer struct {
	*Repo
	Replay
	tip     string            // the newest commit so far
	theirs  map[string]string // the blob of each file that Onto changed
	pending strings.Builder   // index entries for the next commit
}

// start fills the index with the files of Onto, and notes what that side changed.
func (r *replayer) start(ctx context.Context) error {
	theirs, err := r.deltas(ctx, r.Base, r.Onto)
	if err != nil {
		return err
	}
	r.theirs = map[string]string{}
	for _, d := range theirs {
		r.theirs[d.Path] = d.blob
		if d.Kind == Removed && r.Keep[d.Path] {
			d.mode = "100644"
			d.blob = r.ask(ctx, "rev-parse", "HEAD:"+d.Path)
			r.pending.WriteString(d.indexInfo())
		}
	}
	_, err = r.run(ctx, "", "read-tree", r.Onto)
	return err
}

// pick applies one commit to the tip. A commit that has nothing left in it is dropped.
func (r *replayer) pick(ctx context.Context, commit string) error {
	deltas, err := r.deltas(ctx, commit+"^", commit)
	if err != nil {
		return err
	}
	for _, d := range deltas {
		if err := r.stage(ctx, d); err != nil {
			return err
		}
	}
	if _, err := r.run(ctx, r.pending.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	r.pending.Reset()

	tree, err := r.line(ctx, "write-tree")
	if err != nil {
		return err
	}
	if tree == r.ask(ctx, "rev-parse", r.tip+"^{tree}") {
		return nil
	}
	return r.commitTree(ctx, tree, commit)
}

// stage adds a change to the next commit, unless it is to be dropped or Onto has made the same one.
func (r *replayer) stage(ctx context.Context, d delta) error {
	if r.Drop(d.Change) {
		return nil
	}
	if theirBlob, ok := r.theirs[d.Path]; ok {
		if theirBlob != d.blob {
			return &ConflictError{Path: d.Path}
		}
		return nil
	}

	replacement := r.Replace[d.Path]
	if replacement != nil {
		blob, err := r.run(ctx, string(replacement), "hash-object", "-w", "--stdin")
		if err != nil {
			return err
		}
		d.blob = strings.TrimSpace(blob)
	}
	r.pending.WriteString(d.indexInfo())
	return nil
}

// commitTree adds a commit of tree, with the author and message of original.
func (r *replayer) commitTree(ctx context.Context, tree, original string) error {
	out, err := r.run(ctx, "", "log", "-1", "--no-show-signature", "--format=format:%an%n%ae%n%aI%n%B", original)
	if err != nil {
		return err
	}
	lines := strings.SplitN(out, "\n", 4)
	asAuthor := r.with("GIT_AUTHOR_NAME="+lines[0], "GIT_AUTHOR_EMAIL="+lines[1], "GIT_AUTHOR_DATE="+lines[2])
	message := lines[3]

	args := []string{"commit-tree", tree, "-p", r.tip}
	if r.ask(ctx, "config", "--type=bool", "commit.gpgSign") == "true" {
		args = append(args, "--gpg-sign")
	}
	out, err = asAuthor.run(ctx, message, args...)
	r.tip = strings.TrimSpace(out)
	return err
}
