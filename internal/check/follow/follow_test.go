package follow_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/follow"
	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/witness"
)

const (
	alphaBroke   = "alpha: changed, breaking: tool_001"
	betaReworded = "beta: changed, needs review: tool_000"
)

func (w *world) changeBoth() {
	record(w.registry, "alpha", "one")
	record(w.registry, "beta", "other", "two")
	w.registry.Publish()
}

func TestEachChangeIsToldOnce(t *testing.T) {
	inEachSource(t, func(w *world, _ func(*testreg.Registry)) {
		w.expect()
		record(w.registry, "alpha", "one")
		w.expect() // It is not sealed yet.
		w.registry.Publish()
		record(w.registry, "beta", "other", "two")
		w.registry.Publish()

		told := w.expect(alphaBroke, betaReworded)
		_, page, _ := strings.Cut(string(told[0].URL), "/e/")
		w.registry.Read("site/e/" + page)
		w.expect()

		w.registry.Record(testreg.Sightings{"alpha": testreg.Outage("https://alpha.example/mcp", time.Now())})
		w.registry.Publish()
		w.expect("alpha: could not be read")

		// The receipt of this change is gone by the time that the follower looks.
		record(w.registry, "beta", "one")
		w.registry.Publish()
		w.registry.Withdraw("beta")
		w.registry.Publish()
		w.expect("beta: withdrawn from the registry")
	})
}

func TestSubjectsAndClassesAreChosen(t *testing.T) {
	w := newWorld(t)
	w.options.FromStart = true
	w.options.Subjects = []string{"beta"}
	w.expect("beta: first observed")
	w.changeBoth()
	w.expect(betaReworded)

	w.options.Subjects = []string{"alfa", "beta"}
	w.expectFailure(problem.Usage, "no subject alfa")

	w.options.Subjects = nil
	w.options.MinClass = change.Breaking
	record(w.registry, "alpha", "other")
	record(w.registry, "beta", "other")
	w.registry.Publish()
	w.expect("beta: changed, breaking: tool_001")
}

func TestOnlyWhatIsNewIsRead(t *testing.T) {
	w := newWorld(t)
	w.options.Subjects = []string{"alpha"}
	w.expect()
	expectRequests := func(want ...string) {
		t.Helper()
		got := w.host.takeRequests()
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Fatalf("asked for %q, want %q", got, want)
		}
	}
	w.expect()
	expectRequests("log/index.json")

	record(w.registry, "beta", "one")
	w.registry.Publish()
	w.expect()
	expectRequests("log/index.json", "log/tile/0/", "log/tile/entries/")

	record(w.registry, "alpha", "one")
	w.registry.Publish()
	w.expect(alphaBroke)
	expectRequests("log/index.json", "log/tile/0/", "log/tile/entries/", "e/alpha/receipts.json", "objects/")
}

func TestOldPacksAndTilesAreNotRead(t *testing.T) {
	if testing.Short() {
		t.Skip("it signs more receipts than a pack holds")
	}
	w := newWorld(t)
	w.options.MinClass = change.Breaking
	w.expect()
	for i := range 1100 {
		w.registry.Store(w.registry.SignAnything(w.registry.Key(),
			map[string]any{"receipt_type": "revocation", "subject": "beta", "reason": fmt.Sprint(i)}))
	}
	w.registry.Publish()
	told, err := w.look()
	if err != nil || len(told) != 1100 {
		t.Fatalf("told %d pieces of news across tiles and packs: %v", len(told), err)
	}

	record(w.registry, "alpha", "one")
	w.registry.Publish()
	w.expect(alphaBroke)
	for _, name := range w.host.takeRequests() {
		if strings.Contains(name, "/000000-") || strings.HasPrefix(name, "log/tile/entries/000") {
			t.Errorf("asked for %s", name)
		}
	}
}

// Whichever one file is missing, damaged or of the deployment before, the news is told exactly once.
func TestAStaleHostLosesAndRepeatsNothing(t *testing.T) {
	w := newWorld(t)
	w.options.Subjects = []string{"alpha", "beta"}
	w.expect()
	old := w.registry.Copy(t)
	state, err := os.ReadFile(w.options.StateFile)
	w.registry.Check(err)
	w.changeBoth()
	w.registry.Rotate() // It is not sealed, and so must change nothing.
	w.expect(alphaBroke, betaReworded)

	for _, name := range w.host.takeRequests() {
		stale, _ := os.ReadFile(old.Path("site/" + name))
		damaged := w.registry.Read("site/" + name)
		damaged[len(damaged)*9/10] ^= 1
		for _, served := range [][]byte{nil, stale, damaged} {
			w.registry.Check(os.WriteFile(w.options.StateFile, state, 0o644))
			w.host.serve(w.registry, map[string][]byte{name: served})
			told, err := w.look()
			if err != nil && len(told) > 0 {
				t.Fatalf("%s: told news, and failed: %v", name, err)
			}
			w.host.serve(w.registry, nil)
			w.expect([]string{alphaBroke, betaReworded}[len(told):]...)
		}
	}

	w.host.serve(w.registry, map[string][]byte{"log/index.json": old.Read("site/log/index.json")})
	w.expectFailure(problem.Unknown, "is older than")
	if files, _ := filepath.Glob(w.options.StateFile + ".*.json"); len(files) > 0 {
		t.Errorf("a stale cache left the evidence %q", files)
	}
}

func TestAForkDoesNotPassForAStaleCache(t *testing.T) {
	w := newWorld(t)
	w.expect()
	other := w.registry.Copy(t)
	olderIndex := other.Read("site/log/index.json")
	record(w.registry, "alpha", "one")
	w.registry.Publish()
	w.expect(alphaBroke)

	record(other, "beta", "one")
	other.Publish()
	w.host.serve(other, map[string][]byte{"log/index.json": olderIndex})
	w.expectFailure(problem.Invalid, "fork")
	w.readConflict("fork")
}

// readConflict returns the only evidence of a kind, with its two checkpoints, whose signatures it checks.
func (w *world) readConflict(kind string) (conflict follow.Conflict, remembered, served *merkle.Checkpoint) {
	w.t.Helper()
	files, _ := filepath.Glob(w.options.StateFile + "." + kind + "-*.json")
	if len(files) != 1 {
		w.t.Fatalf("the evidence is %q", files)
	}
	data, err := os.ReadFile(files[0])
	w.registry.Check(err)
	w.registry.Check(json.Unmarshal(data, &conflict))
	w.registry.Check(os.Remove(files[0]))

	open := func(note string, jwks []byte) *merkle.Checkpoint {
		checkpoint, err := merkle.ParseCheckpoint(note)
		w.registry.Check(err)
		keys, err := keyring.ParseJWKS(jwks)
		w.registry.Check(err)
		if keys.Signer(checkpoint) == nil {
			w.t.Fatalf("nobody signed %s", note)
		}
		return checkpoint
	}
	return conflict, open(conflict.Remembered, conflict.RememberedKeys), open(string(conflict.Served), conflict.ServedKeys)
}

func TestRollbacksAndForksLeaveEvidence(t *testing.T) {
	inEachSource(t, func(w *world, serve func(*testreg.Registry)) {
		w.expect()
		other := w.registry.Copy(w.t)
		record(w.registry, "alpha", "one")
		w.registry.Publish()
		w.expect(alphaBroke)

		serve(other)
		w.expectFailure(problem.Invalid, "rollback: the log had 6 leaves and now has 4")
		_, remembered, served := w.readConflict("rollback")
		if remembered.Size != 6 || served.Size != 4 {
			w.t.Errorf("the evidence has the sizes %d and %d", remembered.Size, served.Size)
		}

		record(other, "beta", "one")
		other.Publish()
		w.expectFailure(problem.Invalid, "fork")
		_, remembered, served = w.readConflict("fork")
		if remembered.Size != served.Size || remembered.Root == served.Root {
			w.t.Errorf("%v and %v are no fork", remembered.Head, served.Head)
		}

		// A fork that has grown is proven too, also under a key that the follower has never seen.
		for _, grow := range []func(){func() { record(other, "beta", "other") }, func() { other.Rotate() }} {
			grow()
			other.Publish()
			w.expectFailure(problem.Invalid, "fork")
			conflict, remembered, served := w.readConflict("fork")
			w.registry.Check(served.Extends(*conflict.ServedPrefix, conflict.Proof))
			if conflict.ServedPrefix.Size != remembered.Size || conflict.ServedPrefix.Root == remembered.Root {
				w.t.Errorf("%v and %v are no fork", remembered.Head, conflict.ServedPrefix)
			}
		}

		serve(w.registry)
		w.expect()
	})
}

func TestKeysAreFollowed(t *testing.T) {
	inEachSource(t, func(w *world, serve func(*testreg.Registry)) {
		w.expect()
		thief := w.registry.Copy(w.t)
		record(w.registry, "alpha", "one")
		retired := w.registry.Rotate()
		w.registry.Publish()
		w.expect(alphaBroke, "the registry: its key was replaced")
		record(w.registry, "beta", "other", "two")
		w.registry.Publish()
		w.expect(betaReworded)

		// Whoever kept the old key cannot go on with the log, however long they make theirs.
		for i := range 8 {
			record(thief, "alpha", fmt.Sprint(i))
		}
		thief.Publish()
		serve(thief)
		w.expectFailure(problem.Invalid, "fork")
		serve(w.registry)

		// The follower knows the new key only on the word of one that is now revoked.
		w.registry.RevokeKey(retired.ID)
		w.registry.Publish()
		w.expectFailure(problem.Invalid, "pin again")
		w.pin()
		w.expect("the registry: a key was revoked")
	})
}

func TestAnotherRegistryIsRefused(t *testing.T) {
	w := newWorld(t)
	impostor := testreg.New(t, false)
	record(impostor, "alpha", "one")
	impostor.Publish()

	w.host.serve(impostor, nil)
	w.expectFailure(problem.Invalid, "not among the pinned keys")
	w.host.serve(w.registry, nil)
	w.expect()
	w.host.serve(impostor, nil)
	w.expectFailure(problem.Invalid, "not among the pinned keys")

	w.options.Issuer = "https://other.example"
	w.expectFailure(problem.Invalid, "follows")
}

func TestALogOfFormat1IsFollowedThroughItsUpgrade(t *testing.T) {
	w := newWorld(t)
	w.registry = testreg.NewFormat1(t, false)
	w.registry.SealInFormat1()
	w.registry.PublishInFormat1()
	w.host.serve(w.registry, nil)
	w.pin()
	w.expect()

	record(w.registry, "alpha", "one")
	w.registry.Publish()
	w.expect("alpha: first observed")
}

func TestWitnessesMustCosignFirst(t *testing.T) {
	w := newWorld(t)
	cosigner := fakewitness.NewCosigner("witness.example")
	policy, err := witness.ParsePolicy([]byte("witness w " + cosigner.VKey + "\nquorum w\n"))
	w.registry.Check(err)
	cosigned := func() map[string][]byte {
		checkpoint := w.registry.Ledger().Latest().Checkpoint
		lines := []witness.Line{cosigner.Cosign(checkpoint)}
		return map[string][]byte{"log/checkpoint": []byte(witness.Append(checkpoint, lines).Note)}
	}

	w.options.Witnesses = policy
	w.expectFailure(problem.Unknown, "no cosignature by w")
	w.options.Witnesses = nil
	w.expect()

	w.options.Witnesses = policy
	w.host.serve(w.registry, cosigned())
	w.changeBoth()
	w.expectFailure(problem.Unknown, "different deployments")
	w.host.serve(w.registry, nil)
	w.expectFailure(problem.Unknown, "no cosignature by w")
	w.host.serve(w.registry, cosigned())
	w.expect(alphaBroke, betaReworded)

	w.expect()
	if requests := w.host.takeRequests(); len(requests) != 2 {
		t.Errorf("with nothing new, it asked for %q", requests)
	}
}

// A process that is killed leaves the state file as it was at that moment.
func TestAKilledFollowerLosesNothing(t *testing.T) {
	w := newWorld(t)
	w.expect()
	w.changeBoth()
	var states [][]byte
	copyState := func(context.Context, *follow.News) error {
		state, err := os.ReadFile(w.options.StateFile)
		states = append(states, state)
		return err
	}
	_, err := follow.Run(t.Context(), w.options, follow.TellFunc(copyState))
	w.registry.Check(err)

	w.registry.Check(os.WriteFile(w.options.StateFile, states[0], 0o644))
	told := w.expect(alphaBroke, betaReworded)
	if !told[0].MaybeRepeated || told[1].MaybeRepeated {
		t.Error("just the news that was being told must be marked")
	}
	w.registry.Check(os.WriteFile(w.options.StateFile, states[1], 0o644))
	w.expect(betaReworded)
}

func TestAnInterruptLeavesNothingInDoubt(t *testing.T) {
	w := newWorld(t)
	w.expect()
	w.changeBoth()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := func(context.Context, *follow.News) error {
		cancel()
		return nil
	}
	if _, err := follow.Run(ctx, w.options, follow.TellFunc(interrupt)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if w.expect(betaReworded)[0].MaybeRepeated {
		t.Error("news that was never begun is marked")
	}
}

func TestFollowersThatOverlapTellOnce(t *testing.T) {
	w := newWorld(t)
	w.expect()
	w.changeBoth()
	var told atomic.Int32
	count := func(context.Context, *follow.News) error {
		told.Add(1)
		return nil
	}
	var followers sync.WaitGroup
	for range 4 {
		followers.Go(func() {
			if _, err := follow.Run(t.Context(), w.options, follow.TellFunc(count)); err != nil {
				t.Error(err)
			}
		})
	}
	followers.Wait()
	if told.Load() != 2 {
		t.Errorf("told %d pieces of news, want 2", told.Load())
	}
}

func TestStateFilesAsPeopleLeaveThem(t *testing.T) {
	w := newWorld(t)
	w.expect()
	state, err := os.ReadFile(w.options.StateFile)
	w.registry.Check(err)
	rewrite := func(old, replacement string) {
		w.registry.Check(os.WriteFile(w.options.StateFile, bytes.ReplaceAll(state, []byte(old), []byte(replacement)), 0o644))
	}

	rewrite(string(state), "")
	w.expectFailure(problem.Usage, "is not the state of a follower")
	rewrite(`"next": 4`, `"next": 5`)
	w.expectFailure(problem.Usage, "$.next")
	rewrite(`\n4\n`, `\n5\n`)
	w.expectFailure(problem.Usage, "$.checkpoint")
	rewrite(`"follow_version": 1`, `"follow_version": 2`)
	w.expectFailure(problem.Unknown, "a later release")

	state = append([]byte("\uFEFF"), state...)
	rewrite("\n", "\r\n")
	w.changeBoth()
	w.expect(alphaBroke, betaReworded)
}
