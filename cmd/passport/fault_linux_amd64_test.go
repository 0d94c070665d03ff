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
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
)

var (
	faultCount = flag.Int("faults", 4, "how many of each command's steps to interrupt, or 0 for all")
	faultSeed  = flag.Uint64("faults.seed", 1, "which steps")
)

// A world is a folder with a clone, its key and its remote.
type world struct {
	*testreg.Registry
	top string
}

func (w world) copy(t *testing.T) world {
	top := t.TempDir()
	w.Check(os.CopyFS(top, os.DirFS(w.top)))
	return world{&testreg.Registry{T: t, Dir: top + "/clone", KeyFile: top + "/key", Log: w.Log}, top}
}

func (w world) command(args string) *exec.Cmd {
	cmd := exec.Command("passport", strings.Fields(args)...)
	cmd.Dir, cmd.Env = w.Dir, append(os.Environ(), privatekey.FileVariable+"="+w.KeyFile, "XDG_CACHE_HOME="+w.top+"/cache", "TMPDIR="+w.top)
	return cmd
}

func (w world) do(commands ...string) {
	w.T.Helper()
	for _, args := range commands {
		if out, err := w.command(args).CombinedOutput(); err != nil {
			w.T.Fatalf("passport %s: %v\n%s", args, err, out)
		}
	}
}

// newWorld gives a new registry a remote and an agent, and two services that it has observed once. The
// next observation of "notes" is a change, and that of "steady" is due a round.
func newWorld(made *testreg.Registry) world {
	top := made.T.TempDir()
	w := world{&testreg.Registry{T: made.T, Dir: top + "/clone", KeyFile: top + "/key", Log: made.Log}, top}
	w.Check(os.Rename(made.KeyFile, w.KeyFile))
	w.Check(os.CopyFS(w.Dir, os.DirFS(made.Dir)))
	w.Git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", "../remote.git")
	w.Git("-C", "../remote.git", "config", "receive.denyNonFastForwards", "true")
	w.Git("remote", "add", "origin", "../remote.git")

	var release atomic.Int64
	release.Store(1)
	changing := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		releases[release.Load()].ServeHTTP(rw, r)
	}))
	w.T.Cleanup(changing.Close)
	steady := httptest.NewServer(releases[1])
	w.T.Cleanup(steady.Close)

	w.do("add notes --allow-private --url "+changing.URL+"/mcp", "add helper --agent", "run")
	release.Store(2)
	w.Advance(-48 * time.Hour)
	w.ObserveAt("steady", steady.URL+"/mcp")
	w.Now = nil
	return w
}

var releases = map[int64]http.Handler{1: example.Site(1), 2: example.Site(2)}

// lose has another clone push first, so that this one's seal is dropped.
func (w world) lose() {
	w.do("run", "seal")
	other := world{&testreg.Registry{T: w.T, Dir: w.top + "/other", KeyFile: w.KeyFile}, w.top}
	w.Git("clone", "--quiet", "../remote.git", other.Dir)
	other.do("add rival --agent", "publish")
	w.Check(os.RemoveAll(other.Dir))
}

func (w world) audit(dir string) {
	w.T.Helper()
	report, err := audit.Run(w.T.Context(), dir, audit.Options{TrustedRoot: w.Log.Root})
	if w.Check(err); !report.Valid {
		w.T.Fatalf("%s does not audit: %+v", dir, report.Faults)
	}
}

// checkSite wants every file of one build, and no other build's.
func (w world) checkSite() {
	var build site.BuildInfo
	w.Check(canon.Unmarshal(w.Read("site/"+site.BuildFile), &build))
	for name, hash := range build.Files {
		if canon.Hash(w.Read("site/"+name)) != hash {
			w.T.Fatalf("site/%s is not of the same build as the rest", name)
		}
	}
}

// settled wants every receipt sealed under a head, and every snapshot issued.
func settled(l *ledger.Ledger) bool {
	if l.Unsealed() > 0 || l.Latest().HeadEntry == nil {
		return false
	}
	return !slices.ContainsFunc(l.Subjects(), func(slug string) bool {
		_, err := l.Composer(slug).Current()
		return err != nil && !l.Withdrawn(slug)
	})
}

func (w world) published(l *ledger.Ledger) bool {
	return settled(l) && l.Latest().Anchor != nil && w.Git("rev-parse", "HEAD") == w.Git("-C", "../remote.git", "rev-parse", "main") &&
		string(w.Read("site/log/checkpoint")) == l.Latest().Note
}

// An interruptible is a command, the world that it starts in, and how to tell that it has finished.
type interruptible struct {
	name   string
	args   string
	before func(world)
	done   func(world, *ledger.Ledger) bool
}

func runs(commands ...string) func(world) {
	return func(w world) { w.do(commands...) }
}

// hasRun wants the change and the round, each once.
func hasRun(_ world, l *ledger.Ledger) bool {
	confirmations := l.History("steady")[0].ConfirmedBy
	return len(l.History("notes")) == 2 && len(l.History("steady")) == 1 && len(confirmations) == 1
}

func hasSealed(_ world, l *ledger.Ledger) bool {
	return settled(l)
}

func hasAnchored(_ world, l *ledger.Ledger) bool {
	return l.History("notes")[1].Anchor != nil
}

func hasRotated(_ world, l *ledger.Ledger) bool {
	return settled(l) && len(l.Keys.Keys) > 1
}

func hasWithdrawn(w world, l *ledger.Ledger) bool {
	return l.Withdrawn("notes") && !strings.Contains(w.Git("ls-files"), "subjects/notes")
}

func hasBuilt(w world, _ *ledger.Ledger) bool {
	return bytes.Contains(w.Read("site/e/notes/passport.json"), []byte("breaking"))
}

func TestInterruptions(t *testing.T) {
	heavy(t)
	base := newWorld(testreg.New(t, true))
	base.do("publish")
	interruptEach(t, base, []interruptible{
		{name: "run", args: "run", before: runs(), done: hasRun},
		{name: "seal", args: "seal", before: runs("run"), done: hasSealed},
		{name: "anchor", args: "anchor", before: runs("run"), done: hasAnchored},
		{name: "publish", args: "publish", before: runs("run"), done: world.published},
		{name: "publish-second", args: "publish", before: world.lose, done: world.published},
		{name: "rotate", args: "keys rotate", before: runs("run"), done: hasRotated},
		{name: "withdraw", args: "withdraw notes", before: runs(), done: hasWithdrawn},
		{name: "build", args: "build", before: runs("run"), done: hasBuilt},
	})
}

// Each of these commands makes the first seal of a format 1 log.
func TestInterruptionsOfAnUpgrade(t *testing.T) {
	heavy(t)
	base := newWorld(testreg.NewFormat1(t, true))
	base.SealInFormat1()
	base.PublishInFormat1()
	interruptEach(t, base, []interruptible{
		{name: "seal", args: "seal", before: runs("run"), done: hasSealed},
		{name: "publish", args: "publish", before: runs("run"), done: world.published},
		{name: "publish-second", args: "publish", before: world.lose, done: world.published},
		{name: "rotate", args: "keys rotate", before: runs("run"), done: hasRotated},
	})
}

func interruptEach(t *testing.T, base world, commands []interruptible) {
	if _, _, err := trace(base.command("version"), base.top, fault{}); err != nil {
		t.Skipf("this system lets no process trace another: %v", err)
	}
	for _, c := range commands {
		t.Run(c.name, func(t *testing.T) {
			ready := base.copy(t)
			c.before(ready)
			trial := ready.copy(t)
			steps, succeeded, err := trace(trial.command(c.args), trial.top, fault{})
			if check(t, err); !succeeded || steps < 10 {
				t.Fatalf("with no fault it took %d steps, and succeeded: %v", steps, succeeded)
			}
			chosen := rand.New(rand.NewPCG(*faultSeed, 0)).Perm(2 * steps)
			if *faultCount > 0 {
				chosen = chosen[:min(*faultCount, len(chosen))]
			}
			t.Logf("%d interruptions, of %d steps", len(chosen), steps)
			for _, n := range chosen {
				f := fault{n/2 + 1, n%2 == 1}
				t.Run(fmt.Sprintf("%d-full=%v", f.step, f.full), func(t *testing.T) {
					t.Parallel()
					ready.copy(t).interrupt(c.args, f, c.done)
				})
			}
		})
	}
}

func (w world) interrupt(args string, f fault, done func(world, *ledger.Ledger) bool) {
	before, key := w.Ledger(), w.Read("../key")
	_, succeeded, err := trace(w.command(args), w.top, f)
	w.Check(err)
	if w.checkSite(); !succeeded { // what it acknowledges must be done
		w.do(args)
	}
	w.checkSite()
	w.audit(w.Dir)
	after := w.Ledger()
	if changes := w.Git("status", "--porcelain"); !done(w, after) || changes != "" {
		w.T.Fatalf("the job is not finished\n%s", changes)
	}
	if n := len(history.OfType(after, receipt.TypeUpgrade)); n > 1 {
		w.T.Errorf("the log has %d upgrades", n)
	}
	for _, e := range before.Entries {
		// These are part of a seal, and are dropped with one that loses its race.
		if e.Type == receipt.TypeHead || e.Type == receipt.TypeUpgrade {
			continue
		}
		if !after.Withdrawn(e.Subject) && !slices.ContainsFunc(after.Entries, func(kept *ledger.Entry) bool { return kept.ID == e.ID }) {
			w.T.Errorf("%s is lost", e.Name)
		}
	}
	kept, _ := filepath.Glob(w.KeyFile + "*") // the pattern is valid
	if w.Key().ID != after.Keys.Active().ID || !slices.ContainsFunc(kept, func(name string) bool { return bytes.Equal(w.Read("../"+filepath.Base(name)), key) }) {
		w.T.Errorf("a key is lost: there are %v", kept)
	}
	// The remote refuses a forced push, so a clean history there has no two checkpoints in conflict.
	w.Git("clone", "--quiet", "../remote.git", "../fresh")
	w.audit(w.top + "/fresh")
}
