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

// movingFile is in the git folder while a checkout runs, and names the commits that the checkout
// goes from and to. A checkout writes one file after another, so one that is cut short leaves some
// files of each commit.
const movingFile = "passport.moving"

// move points a branch at a commit, and checks that out.
func (r *Repo) move(ctx context.Context, branch, to string) error {
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return err
	}
	name := filepath.Join(gitDir, movingFile)

	// If the user's work is in the way, the checkout will refuse, and there will be nothing to undo.
	if r.canCheckOut(ctx, to) {
		if err := os.WriteFile(name, []byte(r.Head(ctx)+" "+to), 0o644); err != nil {
			return err
		}
	}
	if _, err := r.run(ctx, "", "checkout", "--quiet", "--no-track", "-B", branch, to); err != nil {
		return err
	}
	return os.RemoveAll(name)
}

// canCheckOut reports whether a commit can be checked out without overwriting the user's work.
func (r *Repo) canCheckOut(ctx context.Context, commit string) bool {
	// Without a refresh, a file that was only touched would count as changed.
	r.ask(ctx, "update-index", "-q", "--refresh")
	_, err := r.run(ctx, "", "read-tree", "--dry-run", "-m", "-u", "HEAD", commit)
	return err == nil
}

// undoMove puts back what an unfinished checkout changed. It leaves the files alone if the branch has
// moved since, or if the user has begun a merge, which brings in the same files.
func (r *Repo) undoMove(ctx context.Context, gitDir string) error {
	name := filepath.Join(gitDir, movingFile)
	note, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}

	from, to, _ := strings.Cut(string(note), " ")
	noteIsWhole := len(to) == len(from) && r.resolve(ctx, to) == to
	if noteIsWhole && from == r.Head(ctx) && r.InProgress(ctx) == "" {
		if err := r.undoCheckout(ctx, to); err != nil {
			return err
		}
	}
	return os.Remove(name)
}

// undoCheckout returns to HEAD each file that an unfinished checkout of a commit may have written
// or removed. Any other file is the user's work, and stays.
func (r *Repo) undoCheckout(ctx context.Context, commit string) error {
	deltas, err := r.deltas(ctx, "HEAD", commit)
	if err != nil {
		return err
	}
	var blobs []string
	for _, d := range deltas {
		blobs = append(blobs, d.blob)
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

	var toRemove, toRestore strings.Builder
	for i, d := range deltas {
		if !isLeftByCheckout(root, d.Path, contents[i]) {
			continue
		}
		if d.Kind != Added {
			toRestore.WriteString(d.Path + "\x00")
			continue
		}
		toRemove.WriteString(d.Path + "\x00")
		if err := root.Remove(d.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}

	if _, err := r.run(ctx, toRemove.String(), "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return err
	}
	if toRestore.Len() == 0 {
		return nil
	}
	_, err = r.run(ctx, toRestore.String(), "checkout", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
	return err
}

// isLeftByCheckout reports whether a checkout that was writing some content could have left a file
// as it is. Such a file is missing, has all of the content, or has the whole blocks of it that fitted
// on a full disk.
func isLeftByCheckout(root *os.Root, name, content string) bool {
	const blockSize = 512
	written, err := text.ReadRaw(root.FS(), name, len(content))
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	if !strings.HasPrefix(content, string(written)) {
		return false
	}
	return len(written) == len(content) || len(written)%blockSize == 0
}
