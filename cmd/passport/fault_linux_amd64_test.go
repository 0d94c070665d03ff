package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/site"
)

var (
	faultCount = flag.Int("faults", 4, "how many of each command's steps to interrupt, or 0 for all")
	faultSeed  = flag.Uint64("faults.seed", 1, "which steps")
)

// A sandbox is a folder with a clone, its key and its remote.
type sandbox struct {
	*testreg.Registry
	top string
}

func (w sandbox) copy(t *testing.T) sandbox {
	top := t.TempDir()
	w.Check(os.CopyFS(top, os.DirFS(w.top)))
	return sandbox{Registry: &testreg.Registry{T: t, Dir: top + "/clone", KeyFile: top + "/key", Log: w.Log}, top: top}
}

func (w sandbox) command(args string) *exec.Cmd {
	cmd := exec.Command("passport", strings.Fields(args)...)
	cmd.Dir = w.Dir
	cmd.Env = append(os.Environ(), privatekey.FileVariable+"="+w.KeyFile, "XDG_CACHE_HOME="+w.top+"/cache", "TMPDIR="+w.top)
	return cmd
}

func (w sandbox) do(commands ...string) {
	w.T.Helper()
	for _, args := range commands {
		if out, err := w.command(args).CombinedOutput(); err != nil {
			w.T.Fatalf("passport %s: %v\n%s", args, err, out)
		}
	}
}

// newSandbox has a published service, whose next observation is a change, and an agent.
func newSandbox(t *testing.T) sandbox {
	made := testreg.New(t, true)
	top := t.TempDir()
	w := sandbox{Registry: &testreg.Registry{T: t, Dir: top + "/clone", KeyFile: top + "/key", Log: made.Log}, top: top}
	w.Check(os.Rename(made.KeyFile, w.KeyFile))
	w.Check(os.CopyFS(w.Dir, os.DirFS(made.Dir)))
	w.Git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", "../remote.git")
	w.Git("-C", "../remote.git", "config", "receive.denyNonFastForwards", "true")
	w.Git("remote", "add", "origin", "../remote.git")
	var release atomic.Int64
	release.Store(1)
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		releases[release.Load()].ServeHTTP(rw, r)
	}))
	t.Cleanup(server.Close)
	w.do("add notes --allow-private --url "+server.URL+"/mcp", "add helper --agent", "run", "publish")
	release.Store(2)
	return w
}

var releases = map[int64]http.Handler{1: example.Site(1), 2: example.Site(2)}

// loseRace has another clone push first, so that this one's seal is dropped.
func (w sandbox) loseRace() {
	w.do("run", "seal")
	other := sandbox{Registry: &testreg.Registry{T: w.T, Dir: w.top + "/other", KeyFile: w.KeyFile}, top: w.top}
	w.Git("clone", "--quiet", "../remote.git", other.Dir)
	other.do("add rival --agent", "publish")
	w.Check(os.RemoveAll(other.Dir))
}

func (w sandbox) audit(dir string) {
	w.T.Helper()
	report, err := audit.Run(w.T.Context(), dir, audit.Options{TrustedRoot: w.Log.Root})
	w.Check(err)
	if !report.Valid {
		w.T.Fatalf("%s does not audit: %+v", dir, report.Faults)
	}
}

// checkSite wants every file of one build, and no other build's.
func (w sandbox) checkSite() {
	var build site.BuildInfo
	w.Check(canon.Unmarshal(w.Read("site/"+site.BuildFile), &build))
	for name, hash := range build.Files {
		if canon.Hash(w.Read("site/"+name)) != hash {
			w.T.Fatalf("site/%s is not of the same build as the rest", name)
		}
	}
}

func settled(l *ledger.Ledger) bool {
	return l.Unsealed() == 0 && !slices.ContainsFunc(l.Subjects(), func(slug string) bool {
		_, err := l.Composer(slug).Current()
		return err != nil && !l.Withdrawn(slug)
	})
}

func (w sandbox) published(l *ledger.Ledger) bool {
	isPushed := w.Git("rev-parse", "HEAD") == w.Git("-C", "../remote.git", "rev-parse", "main")
	isBuilt := string(w.Read("site/log/checkpoint")) == l.Latest().Note
	return settled(l) && l.Latest().Anchor != nil && isPushed && isBuilt
}

func TestInterruptions(t *testing.T) {
	heavy(t)
	base := newSandbox(t)
	if _, _, err := trace(base.command("version"), base.top, fault{}); err != nil {
		t.Skipf("this system lets no process trace another: %v", err)
	}
	runs := func(commands ...string) func(sandbox) { return func(w sandbox) { w.do(commands...) } }
	for _, c := range []struct {
		name, args string
		before     func(sandbox)
		done       func(sandbox, *ledger.Ledger) bool
	}{
		{"run", "run", runs(), func(_ sandbox, l *ledger.Ledger) bool { return len(l.History("notes")) == 2 }},
		{"seal", "seal", runs("run"), func(_ sandbox, l *ledger.Ledger) bool { return settled(l) }},
		{"anchor", "anchor", runs("run"), func(_ sandbox, l *ledger.Ledger) bool {
			return l.History("notes")[1].Anchor != nil
		}},
		{"publish", "publish", runs("run"), sandbox.published},
		{"publish-second", "publish", sandbox.loseRace, sandbox.published},
		{"rotate", "keys rotate", runs("run"), func(_ sandbox, l *ledger.Ledger) bool {
			return settled(l) && len(l.Keys.Keys) > 1
		}},
		{"withdraw", "withdraw notes", runs(), func(w sandbox, l *ledger.Ledger) bool {
			return l.Withdrawn("notes") && !strings.Contains(w.Git("ls-files"), "subjects/notes")
		}},
		{"build", "build", runs("run"), func(w sandbox, _ *ledger.Ledger) bool {
			return bytes.Contains(w.Read("site/e/notes/passport.json"), []byte("breaking"))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			ready := base.copy(t)
			c.before(ready)
			trial := ready.copy(t)
			steps, succeeded, err := trace(trial.command(c.args), trial.top, fault{})
			check(t, err)
			if !succeeded || steps < 10 {
				t.Fatalf("with no fault it took %d steps, and succeeded: %v", steps, succeeded)
			}
			chosen := rand.New(rand.NewPCG(*faultSeed, 0)).Perm(2 * steps)
			if *faultCount > 0 {
				chosen = chosen[:min(*faultCount, len(chosen))]
			}
			t.Logf("%d interruptions, of %d steps", len(chosen), steps)
			for _, n := range chosen {
				f := fault{step: n/2 + 1, full: n%2 == 1}
				t.Run(fmt.Sprintf("%d-full=%v", f.step, f.full), func(t *testing.T) {
					t.Parallel()
					ready.copy(t).interrupt(c.args, f, c.done)
				})
			}
		})
	}
}

func (w sandbox) interrupt(args string, f fault, done func(sandbox, *ledger.Ledger) bool) {
	before := w.Ledger()
	key := w.Read("../key")
	_, succeeded, err := trace(w.command(args), w.top, f)
	w.Check(err)
	w.checkSite()
	if !succeeded { // what it acknowledges must be done
		w.do(args)
	}
	w.checkSite()
	w.audit(w.Dir)
	after := w.Ledger()
	changes := w.Git("status", "--porcelain")
	if !done(w, after) || changes != "" {
		w.T.Fatalf("the job is not finished\n%s", changes)
	}
	for _, e := range before.Entries {
		isSame := func(kept *ledger.Entry) bool { return kept.ID == e.ID }
		if !after.Withdrawn(e.Subject) && !slices.ContainsFunc(after.Entries, isSame) {
			w.T.Errorf("%s is lost", e.Name)
		}
	}
	kept, _ := filepath.Glob(w.KeyFile + "*") // the pattern is valid
	holdsOldKey := func(name string) bool { return bytes.Equal(w.Read("../"+filepath.Base(name)), key) }
	if w.Key().ID != after.Keys.Active().ID || !slices.ContainsFunc(kept, holdsOldKey) {
		w.T.Errorf("a key is lost: there are %v", kept)
	}
	// The remote refuses a forced push, so a clean history there has no two checkpoints in conflict.
	w.Git("clone", "--quiet", "../remote.git", "../fresh")
	w.audit(w.top + "/fresh")
}
