package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempRoot(t *testing.T) *os.Root {
	root, err := os.OpenRoot(t.TempDir())
	check(t, err)
	t.Cleanup(func() { root.Close() })
	return root
}

func wantContent(t *testing.T, root *os.Root, name, want string) {
	t.Helper()
	got, err := root.ReadFile(name)
	if err != nil || string(got) != want {
		t.Errorf("%s has %q, %v; want %q", name, got, err, want)
	}
}

func TestWriteReplacesAFileAndFollowsNoLink(t *testing.T) {
	root := tempRoot(t)
	check(t, Write(root, "folder/file", []byte("old"), 0o644))
	check(t, Write(root, "other", []byte("other"), 0o644))
	check(t, root.Symlink("../other", "folder/"+TempPrefix+"file"))
	check(t, Write(root, "folder/file", []byte("new"), 0o644))

	wantContent(t, root, "folder/file", "new")
	wantContent(t, root, "other", "other")
	entries, err := fs.ReadDir(FS(root), "folder")
	if err != nil || len(entries) != 1 {
		t.Errorf("the folder has %v, %v; want only the file", entries, err)
	}
}

func TestNoLinkLeadsOutOfTheFolder(t *testing.T) {
	outside := tempRoot(t)
	check(t, Write(outside, "file", []byte("private"), 0o644))
	root := tempRoot(t)
	check(t, os.Symlink(outside.Name(), filepath.Join(root.Name(), "link")))

	if _, err := fs.ReadFile(FS(root), "link/file"); err == nil {
		t.Error("a file outside was read")
	}
	if err := Write(root, "link/file", nil, 0o644); err == nil {
		t.Error("a file outside was written")
	}
	wantContent(t, outside, "file", "private")
}

func TestASecondLockWaitsForTheFirst(t *testing.T) {
	dir := t.TempDir()
	release, err := Lock(t.Context(), dir, func() { t.Error("the first lock waited") })
	check(t, err)

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	if _, err := Lock(ctx, dir, giveUp); !errors.Is(err, context.Canceled) {
		t.Errorf("while the lock was held, got %v", err)
	}

	release()
	release, err = Lock(t.Context(), dir, func() { t.Error("a released lock was waited for") })
	check(t, err)
	release()
}
