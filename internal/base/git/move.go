package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// A checkout writes file after file, so one that is cut short leaves some of each commit.
// While it runs, this file in the git folder names the two.
const moving = "passport.moving"

// move points a branch at a commit, and checks that out.
func (r *Repo) move(ctx context.Context, branch, to string) error {
	dir, err := r.gitDir(ctx)
	if err != nil {
		return err
	}
	name := filepath.Join(dir, moving)
	// If the user's work is in the way, the checkout will refuse, and there is nothing to undo.
	r.ask(ctx, "update-index", "-q", "--refresh")
	if _, err := r.run(ctx, "", "read-tree", "--dry-run", "-m", "-u", "HEAD", to); err == nil {
		if err := os.WriteFile(name, []byte(r.Head(ctx)+" "+to), 0o644); err != nil {
			return err
		}
	}
	if _, err := r.run(ctx, "", "checkout", "--quiet", "--no-track", "-B", branch, to); err != nil {
		return err
	}
	return os.RemoveAll(name)
}

// undoMove puts back what an unfinished checkout changed, unless the branch has moved since
// or the user has begun a merge, which brings in the same files.
func (r *Repo) undoMove(ctx context.Context, gitDir string) error {
	name := filepath.Join(gitDir, moving)
	note, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if from, to, _ := strings.Cut(string(note), " "); from == r.Head(ctx) && len(to) == len(from) && r.resolve(ctx, to) == to && r.InProgress(ctx) == "" {
		if err := r.restore(ctx, to); err != nil {
			return err
		}
	}
	return os.Remove(name)
}

// restore returns to HEAD each file that is missing, or is a commit's: all of it, or the
// whole blocks that a full disk took. Any other is the user's work.
func (r *Repo) restore(ctx context.Context, commit string) error {
	changes, err := r.deltas(ctx, "HEAD", commit)
	if err != nil {
		return err
	}
	var blobs []string
	for _, c := range changes {
		blobs = append(blobs, c.blob)
	}
	contents, err := r.Contents(ctx, blobs...)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	const block = 512
	var added, others []byte
	for i, c := range changes {
		have, err := text.ReadRaw(root.FS(), c.Path, len(contents[i]))
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist), !strings.HasPrefix(contents[i], string(have)):
		case len(have) < len(contents[i]) && len(have)%block != 0:
		case c.Kind != Added:
			others = append(others, c.Path+"\x00"...)
		default:
			added = append(added, c.Path+"\x00"...)
			if err := root.Remove(c.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	if _, err = r.run(ctx, string(added), "update-index", "--force-remove", "-z", "--stdin"); err == nil && others != nil {
		_, err = r.run(ctx, string(others), "checkout", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
	}
	return err
}
