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

// A sandbox is a folder with a clone, its key and its remote.
type sandbox struct {
	*testreg.Registry
	top string
}

func (s sandbox) copy(t *testing.T) sandbox {
	top := t.TempDir()
	s.Check(os.CopyFS(top, os.DirFS(s.top)))
	registry := &testreg.Registry{T: t, Dir: top + "/clone", KeyFile: top + "/key", Log: s.Log}
	return sandbox{Registry: registry, top: top}
}

func (s sandbox) command(args string) *exec.Cmd {
	cmd := exec.Command("passport", strings.Fields(args)...)
	cmd.Dir = s.Dir
	cmd.Env = append(
		os.Environ(),
		privatekey.FileVariable+"="+s.KeyFile,
		"XDG_CACHE_HOME="+s.top+"/cache",
		"TMPDIR="+s.top,
	)
	return cmd
}

func (s sandbox) do(commands ...string) {
	s.T.Helper()
	for _, args := range commands {
		out, err := s.command(args).CombinedOutput()
		if err != nil {
			s.T.Fatalf("passport %s: %v\n%s", args, err, out)
		}
	}
}

// newSandbox gives a new registry a remote and an agent, and two services that it has observed once. The
// next observation of "notes" is a change, and that of "steady" is due a round.
func newSandbox(made *testreg.Registry) sandbox {
	top := made.T.TempDir()
	registry := &testreg.Registry{T: made.T, Dir: top + "/clone", KeyFile: top + "/key", Log: made.Log}
	s := sandbox{Registry: registry, top: top}
	s.Check(os.Rename(made.KeyFile, s.KeyFile))
	s.Check(os.CopyFS(s.Dir, os.DirFS(made.Dir)))
	s.Git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", "../remote.git")
	s.Git("-C", "../remote.git", "config", "receive.denyNonFastForwards", "true")
	s.Git("remote", "add", "origin", "../remote.git")

	var release atomic.Int64
	release.Store(1)
	changing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		releases[release.Load()].ServeHTTP(w, r)
	}))
	s.T.Cleanup(changing.Close)
	steady := httptest.NewServer(releases[1])
	s.T.Cleanup(steady.Close)

	s.do("add notes --allow-private --url "+changing.URL+"/mcp", "add helper --agent", "run")
	release.Store(2)
	s.Advance(-48 * time.Hour)
	s.ObserveAt("steady", steady.URL+"/mcp")
	s.Now = nil
	return s
}

var releases = map[int64]http.Handler{1: example.Site(1), 2: example.Site(2)}

// loseRace has another clone push first, so that this one's seal is dropped.
func (s sandbox) loseRace() {
	s.do("run", "seal")
	registry := &testreg.Registry{T: s.T, Dir: s.top + "/other", KeyFile: s.KeyFile}
	other := sandbox{Registry: registry, top: s.top}
	s.Git("clone", "--quiet", "../remote.git", other.Dir)
	other.do("add rival --agent", "publish")
	s.Check(os.RemoveAll(other.Dir))
}

func (s sandbox) audit(dir string) {
	s.T.Helper()
	report, err := audit.Run(s.T.Context(), dir, audit.Options{TrustedRoot: s.Log.Root})
	s.Check(err)
	if !report.Valid {
		s.T.Fatalf("%s does not audit: %+v", dir, report.Faults)
	}
}

// checkSite wants every file of one build, and no other build's.
func (s sandbox) checkSite() {
	var build site.BuildInfo
	s.Check(canon.Unmarshal(s.Read("site/"+site.BuildFile), &build))
	for name, hash := range build.Files {
		if canon.Hash(s.Read("site/"+name)) != hash {
			s.T.Fatalf("site/%s is not of the same build as the rest", name)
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

func (s sandbox) published(l *ledger.Ledger) bool {
	return settled(l) && l.Latest().Anchor != nil &&
		s.Git("rev-parse", "HEAD") == s.Git("-C", "../remote.git", "rev-parse", "main") &&
		string(s.Read("site/log/checkpoint")) == l.Latest().Note
}

// An interruptible is a command, the sandbox that it starts in, and how to tell that it has finished.
type interruptible struct {
	name   string
	args   string
	before func(sandbox)
	done   func(sandbox, *ledger.Ledger) bool
}

func runs(commands ...string) func(sandbox) {
	return func(s sandbox) { s.do(commands...) }
}

// hasRun wants the change and the round, each once.
func hasRun(_ sandbox, l *ledger.Ledger) bool {
	confirmations := l.History("steady")[0].ConfirmedBy
	return len(l.History("notes")) == 2 && len(l.History("steady")) == 1 && len(confirmations) == 1
}

func hasSealed(_ sandbox, l *ledger.Ledger) bool {
	return settled(l)
}

func hasAnchored(_ sandbox, l *ledger.Ledger) bool {
	return l.History("notes")[1].Anchor != nil
}

func hasRotated(_ sandbox, l *ledger.Ledger) bool {
	return settled(l) && len(l.Keys.Keys) > 1
}

func hasWithdrawn(s sandbox, l *ledger.Ledger) bool {
	return l.Withdrawn("notes") && !strings.Contains(s.Git("ls-files"), "subjects/notes")
}

func hasBuilt(s sandbox, _ *ledger.Ledger) bool {
	return bytes.Contains(s.Read("site/e/notes/passport.json"), []byte("breaking"))
}

func TestInterruptions(t *testing.T) {
	heavy(t)
	base := newSandbox(testreg.New(t, true))
	base.do("publish")
	interruptEach(t, base, []interruptible{
		{name: "run", args: "run", before: runs(), done: hasRun},
		{name: "seal", args: "seal", before: runs("run"), done: hasSealed},
		{name: "anchor", args: "anchor", before: runs("run"), done: hasAnchored},
		{name: "publish", args: "publish", before: runs("run"), done: sandbox.published},
		{name: "publish-second", args: "publish", before: sandbox.loseRace, done: sandbox.published},
		{name: "rotate", args: "keys rotate", before: runs("run"), done: hasRotated},
		{name: "withdraw", args: "withdraw notes", before: runs(), done: hasWithdrawn},
		{name: "build", args: "build", before: runs("run"), done: hasBuilt},
	})
}

// Each of these commands makes the first seal of a format 1 log.
func TestInterruptionsOfAnUpgrade(t *testing.T) {
	heavy(t)
	base := newSandbox(testreg.NewFormat1(t, true))
	base.SealInFormat1()
	base.PublishInFormat1()
	interruptEach(t, base, []interruptible{
		{name: "seal", args: "seal", before: runs("run"), done: hasSealed},
		{name: "publish", args: "publish", before: runs("run"), done: sandbox.published},
		{name: "publish-second", args: "publish", before: sandbox.loseRace, done: sandbox.published},
		{name: "rotate", args: "keys rotate", before: runs("run"), done: hasRotated},
	})
}

func interruptEach(t *testing.T, base sandbox, commands []interruptible) {
	_, _, err := trace(base.command("version"), base.top, fault{})
	if err != nil {
		t.Skipf("this system lets no process trace another: %v", err)
	}
	for _, c := range commands {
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

func (s sandbox) interrupt(args string, f fault, done func(sandbox, *ledger.Ledger) bool) {
	before := s.Ledger()
	key := s.Read("../key")
	_, succeeded, err := trace(s.command(args), s.top, f)
	s.Check(err)
	s.checkSite()
	// A command that reports success must have done its job, so only one that failed is run again.
	if !succeeded {
		s.do(args)
	}
	s.checkSite()
	s.audit(s.Dir)
	after := s.Ledger()
	changes := s.Git("status", "--porcelain")
	if !done(s, after) || changes != "" {
		s.T.Fatalf("the job is not finished\n%s", changes)
	}
	n := len(history.OfType(after, receipt.TypeUpgrade))
	if n > 1 {
		s.T.Errorf("the log has %d upgrades", n)
	}
	for _, e := range before.Entries {
		// These are part of a seal, and are dropped with one that loses its race.
		if e.Type == receipt.TypeHead || e.Type == receipt.TypeUpgrade {
			continue
		}
		kept := slices.ContainsFunc(after.Entries, func(other *ledger.Entry) bool { return other.ID == e.ID })
		if !after.Withdrawn(e.Subject) && !kept {
			s.T.Errorf("%s is lost", e.Name)
		}
	}
	keyFiles, err := filepath.Glob(s.KeyFile + "*")
	s.Check(err)
	hasOldKey := slices.ContainsFunc(keyFiles, func(name string) bool {
		return bytes.Equal(s.Read("../"+filepath.Base(name)), key)
	})
	if s.Key().ID != after.Keys.Active().ID || !hasOldKey {
		s.T.Errorf("a key is lost: there are %v", keyFiles)
	}
	// The remote refuses a forced push, so a clean history there has no two checkpoints in conflict.
	s.Git("clone", "--quiet", "../remote.git", "../fresh")
	s.audit(s.top + "/fresh")
}
