package git_test

import (
	"os"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

func markBusyAndLeave(r *testreg.Registry) {
	leave, err := git.Open(r.Dir).MarkBusy(r.T.Context())
	r.Check(err)
	leave()
}

func TestOnlyAKilledCommandsLocksAreRemoved(t *testing.T) {
	r := testreg.New(t, false)
	began := time.Now().Add(-time.Hour)
	write := func(name, content string, after time.Duration) {
		r.Write(name, []byte(content))
		r.Check(os.Chtimes(r.Path(name), began.Add(after), began.Add(after)))
	}
	write(".git/passport.busy", began.Format(time.RFC3339), time.Minute)
	locks := map[string]time.Duration{
		".git/earlier.lock": -time.Minute,
		".git/index.lock":   time.Second,
		".git/later.lock":   2 * time.Minute,
	}
	for name, after := range locks {
		write(name, "", after)
	}
	markBusyAndLeave(r)
	for name := range locks {
		_, err := os.Stat(r.Path(name))
		removed := err != nil
		if removed != (name == ".git/index.lock") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestUndoingACheckoutKeepsTheUsersWork(t *testing.T) {
	const ours, theirs = "one\ntwo\n", "one\ntwo\nthree\n"
	base := testreg.New(t, false)
	commit := func(content string) string {
		base.Write("page", []byte(content))
		base.Git("add", "page")
		base.Git("commit", "--quiet", "--message", "Edit")
		return base.Git("rev-parse", "HEAD")
	}
	from := commit(ours)
	to := commit(theirs)
	base.Git("reset", "--quiet", "--hard", from)
	for what, c := range map[string]struct {
		then func(*testreg.Registry)
		want string
	}{
		"written":   {func(r *testreg.Registry) { r.Write("page", []byte(theirs)) }, ours},
		"begun":     {func(r *testreg.Registry) { r.Write("page", nil) }, ours},
		"removed":   {func(r *testreg.Registry) { r.Remove("page") }, ours},
		"shortened": {func(r *testreg.Registry) { r.Write("page", []byte("one\n")) }, "one\n"},
		"extended":  {func(r *testreg.Registry) { r.Write("page", []byte(theirs+"four\n")) }, theirs + "four\n"},
		"merging": {func(r *testreg.Registry) {
			r.Git("status")
			r.Git("merge", "--no-ff", "--no-commit", to)
		}, theirs},
	} {
		r := base.Copy(t)
		r.Write(".git/passport.moving", []byte(from+" "+to))
		c.then(r)
		markBusyAndLeave(r)
		if string(r.Read("page")) != c.want {
			t.Errorf("%s: the file is %q", what, r.Read("page"))
		}
	}
}
