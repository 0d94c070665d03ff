package publish_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/fakelog"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// clones returns clones of one published registry, whose remote refuses a forced push.
func clones(t *testing.T, n int) []*testreg.Registry {
	heavy(t)
	r := testreg.New(t, true)
	addRemote(r)
	r.Examine("shared", "1.0.0", "")
	r.Publish()
	all := []*testreg.Registry{r}
	for len(all) < n {
		all = append(all, r.Copy(t))
	}
	return all
}

func addRemote(r *testreg.Registry) {
	remote := r.T.TempDir()
	r.Git("init", "--quiet", "--bare", "--initial-branch=main", remote)
	r.Git("-C", remote, "config", "receive.denyNonFastForwards", "true")
	r.Git("remote", "add", "origin", remote)
}

// landed audits a fresh clone of the remote, and checks that Rekor holds exactly
// the anchors of that one history.
func landed(r *testreg.Registry, subjects ...string) *ledger.Ledger {
	r.T.Helper()
	fresh := &testreg.Registry{T: r.T, Dir: r.T.TempDir()}
	fresh.Git("clone", "--quiet", r.Git("remote", "get-url", "origin"), ".")
	report, err := audit.Run(r.T.Context(), fresh.Dir, audit.Options{TrustedRoot: r.Log.Root})
	r.Check(err)
	if !report.Valid {
		r.T.Fatalf("the remote does not audit: %+v", report)
	}
	l := fresh.Ledger()
	if !slices.Equal(l.Subjects(), subjects) || l.Unsealed() > 0 {
		r.T.Errorf("the remote has %v with %d unsealed, want %v", l.Subjects(), l.Unsealed(), subjects)
	}
	for _, slug := range subjects {
		if !l.Withdrawn(slug) {
			checkComplete(fresh, l, slug)
		}
	}
	var known []string
	for _, leaf := range l.Tree.Leaves(0, l.Tree.Size()) {
		known = append(known, hex.EncodeToString(leaf.Receipt[:]))
	}
	for _, ep := range l.Epochs {
		known = append(known, canon.Hash(ep.Body()))
		if ep.Anchor == nil {
			r.T.Errorf("epoch %d has no anchor", ep.Number)
		}
	}
	for _, entry := range r.Log.Entries() {
		if !slices.ContainsFunc(known, func(hash string) bool { return bytes.Contains(entry, []byte(hash)) }) {
			r.T.Errorf("Rekor has an entry for something that did not land: %s", entry)
		}
	}
	return l
}

// checkComplete wants a subject's passport to prove its entry under the newest head.
func checkComplete(r *testreg.Registry, l *ledger.Ledger, slug string) {
	r.T.Helper()
	p, err := l.Passport(slug)
	r.Check(err)
	if p.Head == nil || p.Head.Entry == nil {
		r.T.Errorf("the passport of %s does not prove that it is complete", slug)
	}
}

func anchor(r *testreg.Registry) (result *publish.AnchorResult) {
	r.Do(func(open *workspace.Workspace) (_ any, err error) {
		result, err = publish.Anchor(r.T.Context(), open)
		return nil, err
	})
	return result
}

func TestEightClonesRace(t *testing.T) {
	slugs := []string{"alpha", "beta", "delta", "epsilon", "eta", "gamma", "iota", "kappa"}
	all := clones(t, len(slugs))
	for i, r := range all {
		r.Examine(slugs[i], "1.0.0", "")
		r.Examine("shared", "1.0.0", "")
		r.Seal()
	}
	var wg sync.WaitGroup
	errs := make([]error, len(all))
	for i, r := range all {
		wg.Go(func() { errs[i] = r.TryPublish() })
	}
	wg.Wait()
	all[0].Check(errors.Join(errs...))
	l := landed(all[0], append(slugs, "shared")...)
	if len(l.History("shared")) != 9 {
		t.Errorf("shared has %d receipts, want 9", len(l.History("shared")))
	}
}

func TestOneOutcomeInTwoClonesCountsOnce(t *testing.T) {
	first := clones(t, 1)[0]
	signer := first.Agent("signer", "one", jws.EdDSA)
	first.Publish()
	second := first.Copy(t)
	outcome := signer.Reports("shared", "work", agent.Success)
	for _, r := range []*testreg.Registry{first, second} {
		r.Submit(outcome)
		r.Seal()
	}
	first.Publish()
	second.Publish()
	c := landed(first, "shared", "signer").Composer("shared")
	current, err := c.Current()
	first.Check(err)
	if len(c.History("shared")) != 3 || len(c.Events(current)) != 1 || current.Sequence != 2 {
		t.Errorf("want two receipts of one outcome, and one new snapshot; got %+v", current.Record)
	}
}

func TestOutcomeFromAStaleCloneIsAnnulled(t *testing.T) {
	first := clones(t, 1)[0]
	signer := first.Agent("signer", "one", jws.EdDSA)
	first.Submit(signer.Reports("shared", "work", agent.Success))
	first.Publish()
	stale := first.Copy(t)
	first.Do(func(r *workspace.Workspace) (any, error) {
		return subjects.RevokeAgentKey(t.Context(), r, "signer", signer.ID, "")
	})
	first.Publish()
	stale.Submit(signer.Reports("shared", "work", agent.Failure))
	stale.Seal()
	stale.Publish()
	c := landed(first, "shared", "signer").Composer("shared")
	current, err := c.Current()
	first.Check(err)
	if len(c.Events(current)) != 1 || c.Events(current)[0].Overall != 10 {
		t.Errorf("want only the outcome from before the revocation; got %+v", c.Events(current))
	}
}

func TestReplacingALapsedAgentKeepsItsKeys(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	signer := r.Agent("signer", "one", jws.EdDSA)
	r.RevokeKey(r.Rotate().ID)
	r.Do(func(open *workspace.Workspace) (any, error) {
		return subjects.AddAgent(t.Context(), open, "signer", agent.Profile{Owner: "two"}, true)
	})
	got := r.Ledger().Standing("signer").Signer()
	if len(got.Keys) != 1 || got.Keys[0] != signer.Key || got.Owner != "two" {
		t.Errorf("got %+v", got)
	}
}

func TestUnchangedObservationGetsNoSnapshot(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	release := new(atomic.Int64)
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return example.Notes(int(release.Load())) }, nil))
	defer server.Close()
	for i, step := range []struct{ release, snapshots int }{{1, 1}, {1, 1}, {2, 2}, {2, 2}} {
		release.Store(int64(step.release))
		r.ObserveAt("notes", server.URL)
		if _, err := r.Ledger().Composer("notes").Current(); (err == nil) != (i%2 == 1) {
			t.Errorf("before seal %d: %v", i, err)
		}
		r.Seal()
		if len(r.Ledger().Snapshots("notes")) != step.snapshots || len(r.Ledger().History("notes")) != i+1 {
			t.Fatalf("after seal %d there are %d snapshots", i, len(r.Ledger().Snapshots("notes")))
		}
	}
}

func TestLosingSealIsNeverAnchoredOrPushed(t *testing.T) {
	all := clones(t, 2)
	winner := all[0]
	loser := all[1]
	loser.Examine("loser", "1.0.0", "")
	loser.Seal()
	lost := loser.Ledger().Latest().Root.String()
	lostHead := loser.Ledger().Latest().HeadEntry.Envelope.JWS
	result := anchor(loser)
	if result.Held != 1 || result.Anchored != 1 {
		t.Errorf("want the receipt anchored and the checkpoint held, got %+v", result)
	}
	loser.Write("notes.txt", []byte("staged work"))
	loser.Git("add", "notes.txt")

	winner.Examine("winner", "1.0.0", "")
	winner.Publish()
	loser.Publish()
	landed(loser, "loser", "shared", "winner")
	commits := loser.Git("log", "--format=%h", "-S", lost, "origin/main")
	if commits != "" {
		t.Errorf("the losing checkpoint is in %s", commits)
	}
	commits = loser.Git("log", "--format=%h", "-S", lostHead, "origin/main")
	if commits != "" {
		t.Errorf("the losing head is in %s", commits)
	}
	status := loser.Git("status", "--porcelain")
	if status != "A  notes.txt" {
		t.Errorf("the staged work became %q", status)
	}
}

func TestRaceWithRotation(t *testing.T) {
	all := clones(t, 2)
	rotator := all[0]
	other := all[1]
	other.Examine("late", "1.0.0", "")
	other.Seal()
	rotator.Rotate()
	rotator.Publish()
	if err := other.TryPublish(); err == nil || !strings.Contains(err.Error(), "rotated on the remote") {
		t.Fatalf("publishing with the retired key gave %v", err)
	}
	other.KeyFile = rotator.KeyFile
	other.Publish()
	l := landed(other, "late", "shared")
	if l.History("late")[0].KeyID != rotator.Key().ID {
		t.Error("the late receipt is not under the new key")
	}
}

func TestRotationCatchesUp(t *testing.T) {
	all := clones(t, 2)
	all[0].Examine("early", "1.0.0", "")
	all[0].Publish()
	old := all[1].Rotate()
	all[1].Publish()
	l := landed(all[1], "early", "shared")
	final := l.Keys.Find(old.ID).FinalTree
	if l.History("early")[0].Index >= final.Size {
		t.Errorf("the other clone's receipt is outside the final tree %v", final)
	}
}

func TestRaceWithWithdrawal(t *testing.T) {
	for _, withdrawalFirst := range []bool{true, false} {
		t.Run(map[bool]string{true: "withdrawal wins", false: "run wins"}[withdrawalFirst], func(t *testing.T) {
			all := clones(t, 2)
			all[0].Withdraw("shared")
			all[1].Examine("shared", "1.0.0", "")
			all[1].Examine("other", "1.0.0", "")
			if !withdrawalFirst {
				slices.Reverse(all)
			}
			all[0].Publish()
			all[1].Publish()
			l := landed(all[1], "other", "shared")
			if !l.Withdrawn("shared") || len(l.Leftovers) > 0 {
				t.Errorf("withdrawn: %v, with %d receipts left", l.Withdrawn("shared"), len(l.Leftovers))
			}
		})
	}
}

func TestPublishFinishesInterruptedWork(t *testing.T) {
	r := clones(t, 1)[0]
	r.Examine("alpha", "1.0.0", "")
	hook := r.Git("remote", "get-url", "origin") + "/hooks/pre-receive"
	r.Check(os.MkdirAll(strings.TrimSuffix(hook, "pre-receive"), 0o755))
	r.Check(os.WriteFile(hook, []byte("#!/bin/sh\nexit 1\n"), 0o755))
	before := len(r.Log.Entries())
	if err := r.TryPublish(); err == nil || len(r.Log.Entries()) != before || bytes.Contains(r.Read("site/index.json"), []byte("alpha")) {
		t.Fatalf("a refused push gave %v, %d new entries, and the site %s", err, len(r.Log.Entries())-before, r.Read("site/index.json"))
	}
	r.Check(os.Remove(hook))

	r.Log.Fail(fakelog.Down)
	r.Publish()
	if !bytes.Contains(r.Read("site/e/alpha/passport.json"), []byte("sealed; not externally anchored")) {
		t.Error("the passport does not say that it is not anchored")
	}
	r.Log.Fail()
	anchor(r) // committed, and not pushed
	r.Publish()
	l := landed(r, "alpha", "shared")
	if l.History("alpha")[0].Anchor == nil {
		t.Error("the receipt has no anchor")
	}
}

func TestPendingAnchorsOutliveTheirKey(t *testing.T) {
	r := clones(t, 1)[0]
	r.Examine("alpha", "1.0.0", "")
	r.Rotate()
	r.Publish()
	l := landed(r, "alpha", "shared")
	if l.History("alpha")[0].Anchor == nil {
		t.Error("the retired key's receipt has no anchor")
	}
}

// heavy marks a test that "make test-all" runs, and "make test" does not.
func heavy(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
}
