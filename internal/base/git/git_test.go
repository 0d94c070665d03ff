package git_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/git"
)

// A workTree is a plain repository, with the means to set it up by hand.
type workTree struct {
	*git.Repo
	t *testing.T
}

func (w workTree) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// newWorkTree makes a repository with no commit, which none of the user's settings reach.
func newWorkTree(t *testing.T) workTree {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	repo, err := git.Init(t.Context(), t.TempDir())
	w := workTree{Repo: repo, t: t}
	w.check(err)
	return w
}

func (w workTree) clone() workTree {
	dir := w.t.TempDir()
	w.git("clone", "--quiet", ".", dir)
	return workTree{Repo: git.Open(dir), t: w.t}
}

func (w workTree) git(args ...string) string {
	w.t.Helper()
	options := []string{"-C", w.Dir, "-c", "user.name=tester", "-c", "user.email=tester@localhost"}
	out, err := exec.Command("git", append(options, args...)...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %s: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w workTree) write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(content), 0o644))
}

func (w workTree) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.Dir, name))
	w.check(err)
	return string(data)
}

// commit commits one file, with its name as the message.
func (w workTree) commit(name, content string) {
	w.t.Helper()
	w.write(name, content)
	w.git("add", name)
	w.git("commit", "--quiet", "--author", "tester <tester@localhost>", "--message", name)
}

func (w workTree) installHook(name, script string) {
	if runtime.GOOS == "windows" {
		w.t.Skip("the hook is a shell script")
	}
	w.write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	w.check(os.Chmod(filepath.Join(w.Dir, ".git/hooks", name), 0o755))
}

func TestUncommittedIncludesIgnoredFiles(t *testing.T) {
	w := newWorkTree(t)
	w.commit(".gitignore", "ignored\n")
	w.commit("log/changed", "1")
	w.commit("log/removed", "1")
	w.write("log/changed", "2")
	w.write("log/ignored", "1")
	w.write("outside", "1")
	w.git("rm", "--quiet", "log/removed")

	got, err := w.Uncommitted(t.Context(), "log")
	want := []git.Change{
		{Path: "log/changed", Kind: git.Changed},
		{Path: "log/removed", Kind: git.Removed},
		{Path: "log/ignored", Kind: git.Added},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and the error %v, want %v", got, err, want)
	}
}

var newReceipt = []git.Change{{Path: "log/new", Kind: git.Added}}

func TestCommitLeavesTheUsersWorkStaged(t *testing.T) {
	w := newWorkTree(t)
	w.write("draft", "1")
	w.git("add", "draft")
	w.write("log/new", "1")

	_, err := w.Commit(t.Context(), "Add", newReceipt, []string{"log"})
	w.check(err)
	committed := w.git("ls-tree", "-r", "--name-only", "HEAD")
	status := w.git("status", "--porcelain")
	if committed != "log/new" || status != "A  draft" {
		t.Errorf("the commit has %q, and the status is %q", committed, status)
	}
}

func TestAHookCannotChangeGuardedFiles(t *testing.T) {
	tests := map[string]struct {
		script  string
		damage  git.Change
		commits string
	}{
		"it edits the new file":  {"echo 2 >log/new; git add log", git.Change{Path: "log/new", Kind: git.Changed}, "1"},
		"it removes an old one":  {"git rm --quiet log/old", git.Change{Path: "log/old", Kind: git.Removed}, "1"},
		"it adds one":            {"echo 2 >log/more; git add log", git.Change{Path: "log/more", Kind: git.Added}, "1"},
		"it edits the work tree": {"echo 2 >log/old", git.Change{Path: "log/old", Kind: git.Changed}, "2"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorkTree(t)
			w.commit("log/old", "1")
			w.write("log/new", "1")
			w.installHook("pre-commit", test.script)

			damage, err := w.Commit(t.Context(), "Add", newReceipt, []string{"log"})
			if err != nil && !errors.As(err, &damage) {
				t.Fatal(err)
			}
			if damage == nil || !slices.Equal(damage.Files, []git.Change{test.damage}) {
				t.Errorf("got the damage %v, want %v", damage, test.damage)
			}
			commits := w.git("rev-list", "--count", "HEAD")
			if commits != test.commits || w.read("log/old") != "1" || w.read("log/new") != "1" {
				t.Errorf("there are %s commits, and the status is %q", commits, w.git("status", "--porcelain"))
			}
		})
	}
}

func TestAHookDoesNotSeeTheSigningKey(t *testing.T) {
	t.Setenv("PASSPORT_SIGNING_KEY", "a stand-in")
	w := newWorkTree(t)
	w.write("log/new", "1")
	w.installHook("pre-commit", `printf %s "${PASSPORT_SIGNING_KEY-nothing}" >seen`)
	_, err := w.Commit(t.Context(), "Add", newReceipt, []string{"log"})
	w.check(err)
	if w.read("seen") != "nothing" {
		t.Errorf("the hook saw %s", w.read("seen"))
	}
}

// catchUp replays a clone's commits onto its remote. It drops the file "drop", and replaces "replace".
func catchUp(w workTree) error {
	upstream, err := w.Upstream(w.t.Context())
	w.check(err)
	tip, _, err := upstream.Fetch(w.t.Context())
	w.check(err)
	base, err := upstream.Base(w.t.Context())
	if err != nil {
		return err
	}
	return upstream.Replay(w.t.Context(), git.Replay{
		Base:    base,
		Onto:    tip,
		Drop:    func(change git.Change) bool { return change.Path == "drop" },
		Replace: map[string][]byte{"replace": []byte("new")},
	})
}

func TestReplay(t *testing.T) {
	remote := newWorkTree(t)
	remote.commit("first", "1")
	w := remote.clone()
	remote.commit("both", "1")
	remote.commit("theirs", "1")
	for _, name := range []string{"ours", "drop", "both", "replace"} {
		w.commit(name, "1")
	}
	w.write("first", "a draft")

	w.check(catchUp(w))
	history := strings.Fields(w.git("log", "--reverse", "--format=%an:%s"))
	want := []string{"tester:first", "tester:both", "tester:theirs", "tester:ours", "tester:replace"}
	if !slices.Equal(history, want) {
		t.Errorf("got the history %q, want %q", history, want)
	}
	if w.read("replace") != "new" || w.read("first") != "a draft" {
		t.Errorf("the files hold %q and %q", w.read("replace"), w.read("first"))
	}
}

func TestAReplayThatFailsChangesNothing(t *testing.T) {
	tests := map[string]func(remote workTree){
		`"ours" was changed both here and on the remote`: func(remote workTree) { remote.commit("ours", "2") },
		"the history of origin/main was rewritten": func(remote workTree) {
			remote.git("commit", "--quiet", "--amend", "--message", "purged")
		},
	}
	for want, diverge := range tests {
		remote := newWorkTree(t)
		remote.commit("first", "1")
		w := remote.clone()
		w.commit("ours", "1")
		head := w.git("rev-parse", "HEAD")
		diverge(remote)

		err := catchUp(w)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
		if w.git("rev-parse", "HEAD") != head || w.git("status", "--porcelain") != "" {
			t.Errorf("after %q, the clone has changed", want)
		}
	}
}

func TestRewritesFindsAnEditThatWasUndone(t *testing.T) {
	w := newWorkTree(t)
	w.commit("log/a", "1")
	first := w.git("rev-parse", "HEAD")
	w.commit("log/a", "2")
	w.commit("log/a", "1")
	w.commit("log/b", "1")
	w.git("rm", "--quiet", "log/b")
	w.commit("outside", "1")
	w.commit("outside", "2")

	rewrites, err := w.Rewrites(t.Context(), first, "log")
	w.check(err)
	var got []string
	for _, rewrite := range rewrites {
		got = append(got, rewrite.Path+" "+string(rewrite.Kind))
	}
	if !slices.Equal(got, []string{"log/a changed", "log/a changed", "log/b removed"}) {
		t.Errorf("got %q", got)
	}
}
