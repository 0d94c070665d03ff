package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A delta is a [Change] with the file's new and old mode and content.
type delta struct {
	Change
	mode, blob       string
	oldMode, oldBlob string
	unmerged         bool
}

func (d delta) indexInfo() string { return d.mode + " " + d.blob + "\t" + d.Path + "\x00" }

func kindOf(status string) Kind {
	switch status {
	case "A":
		return Added
	case "D":
		return Removed
	}
	return Changed
}

func (r *Repo) deltas(ctx context.Context, from, to string) ([]delta, error) {
	out, err := r.run(ctx, "", "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	return parseDeltas(out), err
}

// parseDeltas reads the output of a diff with --raw and -z.
func parseDeltas(out string) []delta {
	var deltas []delta
	for f := fields(out); len(f) >= 2; f = f[2:] {
		deltas = append(deltas, parseDelta(f[0], f[1]))
	}
	return deltas
}

func parseDelta(header, name string) delta {
	raw := strings.Fields(header[1:]) // :oldmode newmode oldblob newblob status
	return delta{
		Change:   Change{Path: name, Kind: kindOf(raw[4])},
		oldMode:  raw[0],
		mode:     raw[1],
		oldBlob:  raw[2],
		blob:     raw[3],
		unmerged: raw[4] == "U",
	}
}

// Diff lists the files that differ between two commits.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]Change, error) {
	deltas, err := r.deltas(ctx, from, to)
	changes := make([]Change, len(deltas))
	for i, d := range deltas {
		changes[i] = d.Change
	}
	return changes, err
}

// A Replay moves the commits after Base onto another, as a rebase would, while
// leaving out or replacing some files.
type Replay struct {
	Base, Onto string
	Drop       func(Change) bool
	Replace    map[string][]byte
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
func (u *Upstream) Replay(ctx context.Context, p Replay) error {
	dir, err := os.MkdirTemp("", "passport-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r := &replayer{Repo: u.repo.identified(ctx).with("GIT_INDEX_FILE=" + filepath.Join(dir, "index")), Replay: p, tip: p.Onto}
	if err := r.start(ctx); err != nil {
		return err
	}
	commits, err := r.line(ctx, "rev-list", "--reverse", "--first-parent", p.Base+"..HEAD")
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

type replayer struct {
	*Repo
	Replay
	tip     string
	theirs  map[string]string // the blob of each file that Onto changed
	pending strings.Builder   // index entries for the next commit
}

func (r *replayer) start(ctx context.Context) error {
	theirs, err := r.deltas(ctx, r.Base, r.Onto)
	if err != nil {
		return err
	}
	r.theirs = map[string]string{}
	for _, d := range theirs {
		r.theirs[d.Path] = d.blob
		if d.Kind == Removed && r.Keep[d.Path] {
			d.mode, d.blob = "100644", r.ask(ctx, "rev-parse", "HEAD:"+d.Path)
			r.pending.WriteString(d.indexInfo())
		}
	}
	_, err = r.run(ctx, "", "read-tree", r.Onto)
	return err
}

func (r *replayer) pick(ctx context.Context, commit string) error {
	deltas, err := r.deltas(ctx, commit+"^", commit)
	if err != nil {
		return err
	}
	for _, d := range deltas {
		theirs, contested := r.theirs[d.Path]
		switch content := r.Replace[d.Path]; {
		case r.Drop(d.Change), contested && theirs == d.blob:
			continue
		case contested:
			return &ConflictError{d.Path}
		case content != nil:
			blob, err := r.run(ctx, string(content), "hash-object", "-w", "--stdin")
			if err != nil {
				return err
			}
			d.blob = strings.TrimSpace(blob)
		}
		r.pending.WriteString(d.indexInfo())
	}
	if _, err := r.run(ctx, r.pending.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	r.pending.Reset()
	tree, err := r.line(ctx, "write-tree")
	if err != nil || tree == r.ask(ctx, "rev-parse", r.tip+"^{tree}") {
		return err // a commit with nothing left in it goes
	}
	return r.commitTree(ctx, tree, commit)
}

// commitTree adds a commit of tree, with the author and message of original.
func (r *replayer) commitTree(ctx context.Context, tree, original string) error {
	out, err := r.run(ctx, "", "log", "-1", "--no-show-signature", "--format=format:%an%n%ae%n%aI%n%B", original)
	if err != nil {
		return err
	}
	f := strings.SplitN(out, "\n", 4)
	args := []string{"commit-tree", tree, "-p", r.tip}
	if r.ask(ctx, "config", "--type=bool", "commit.gpgSign") == "true" {
		args = append(args, "--gpg-sign")
	}
	out, err = r.with("GIT_AUTHOR_NAME="+f[0], "GIT_AUTHOR_EMAIL="+f[1], "GIT_AUTHOR_DATE="+f[2]).run(ctx, f[3], args...)
	r.tip = strings.TrimSpace(out)
	return err
}
