package publish_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

func TestAPushDoesNotStrandAnOlderWorkflow(t *testing.T) {
	t.Parallel()
	r := testreg.NewFormat1(t, false)
	remote := t.TempDir()
	r.Git("init", "--quiet", "--bare", "--initial-branch=main", remote)
	r.Git("remote", "add", "origin", remote)
	current := `version = "` + version.Number + `"`
	const older = `version = "0.1.0"`
	r.Edit(content.ConfigFile, current, older)
	r.Git("commit", "--quiet", "--all", "--message", "Pin the older generator")
	r.SealInFormat1()
	r.Git("push", "--quiet", "origin", "main")
	pushed := r.Git("-C", remote, "rev-parse", "main")

	wantRefusal := func() {
		t.Helper()
		err := r.TryPublish()
		if problem.KindOf(err) != problem.Usage || !strings.Contains(problem.HintOf(err), current) {
			t.Errorf("got %v, with the hint %q", err, problem.HintOf(err))
		}
		if r.Git("-C", remote, "rev-parse", "main") != pushed || r.Ledger().Keys.HeadsFrom != 0 {
			t.Fatal("the log was pushed or upgraded")
		}
	}
	wantRefusal()
	r.Edit(content.ConfigFile, older, current)
	wantRefusal() // The workflow reads what is committed.

	r.Git("commit", "--quiet", "--all", "--message", "Pin this generator")
	r.Publish()
	if r.Ledger().Latest().HeadEntry == nil {
		t.Error("a log in which nothing waits was not upgraded")
	}
}
