package publish_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/witness"
)

func checkQuorum(r *testreg.Registry) {
	r.T.Helper()
	policy, err := store.WitnessPolicy(os.DirFS(r.Dir))
	r.Check(err)
	_, err = r.Ledger().CheckWitnesses(policy)
	r.Check(err)
}

// witnessedClones returns two clones of a registry that has one witness.
func witnessedClones(t *testing.T) (ours, theirs *testreg.Registry, w *fakewitness.Witness) {
	ours = clones(t, 1)[0]
	w = ours.AddWitnesses("w")[0]
	ours.Publish()
	return ours, ours.Copy(t), w
}

func TestAWitnessIsAskedOnceForEachCheckpoint(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	w := r.AddWitnesses("w")[0]
	r.Publish()
	r.Observe("notes", 1)
	r.Publish()
	head := r.Git("rev-parse", "HEAD")
	r.Publish()
	checkQuorum(r)
	if w.Requests() != 2 || r.Git("rev-parse", "HEAD") != head {
		t.Errorf("got %d requests for two checkpoints, or a commit for nothing", w.Requests())
	}
}

func TestAFaultyWitnessKeepsNoOtherFromCosigning(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{fakewitness.Garbage, fakewitness.Hang} {
		if fault == fakewitness.Hang && testing.Short() {
			continue
		}
		r := testreg.New(t, false)
		all := r.AddWitnesses("faulty", "sound")
		all[0].Fail(fault)
		r.Publish()
		served := string(r.Read("site/log/checkpoint"))
		if strings.Contains(served, "faulty.example") || !strings.Contains(served, "sound.example") {
			t.Errorf("%s: got %s", fault, served)
		}
		all[0].Fail("")
		r.Publish()
		checkQuorum(r)
	}
}

func TestAWitnessThatKnowsAnotherTreeIsAnAlarm(t *testing.T) {
	t.Parallel()
	base := testreg.New(t, false)
	w := base.AddWitnesses("w")[0]
	base.Publish()
	forks := map[string]*testreg.Registry{"smaller": base.Copy(t), "as large": base.Copy(t), "larger": base.Copy(t)}
	base.Observe("one", 1)
	base.Observe("two", 1)
	base.Publish()

	for size, slugs := range map[string][]string{"smaller": {"aaa"}, "as large": {"aaa", "bbb"}, "larger": {"aaa", "bbb", "ccc"}} {
		fork := forks[size]
		deployed := string(fork.Read("site/log/checkpoint"))
		for _, slug := range slugs {
			fork.Observe(slug, 1)
		}
		err := fork.TryPublish()
		if problem.KindOf(err) != problem.Invalid || !strings.Contains(err.Error(), `witness "w" refuses`) {
			t.Errorf("%s: got %v", size, err)
		}
		if string(fork.Read("site/log/checkpoint")) != deployed || w.Size() != base.Ledger().SealedSize() {
			t.Errorf("%s: the fork was built or cosigned", size)
		}
	}
}

func TestASealThatIsNotPushedReachesNoWitness(t *testing.T) {
	ours, theirs, w := witnessedClones(t)
	ours.Observe("ours", 1)
	remote := ours.Git("remote", "get-url", "origin")
	ours.Git("remote", "set-url", "--push", "origin", filepath.Join(remote, "absent"))
	before := w.Requests()
	if ours.TryPublish() == nil || w.Requests() != before {
		t.Fatal("the push went through, or the witness was asked without it")
	}

	theirs.Observe("theirs", 1)
	theirs.Publish()
	ours.Git("remote", "set-url", "--push", "origin", remote)
	ours.Publish()
	checkQuorum(ours)
	landed(ours, "ours", "shared", "theirs")
}

func TestAnotherCloneReachesTheWitnessFirst(t *testing.T) {
	for name, theyAdd := range map[string]bool{"with the same checkpoint": false, "with a later one": true} {
		t.Run(name, func(t *testing.T) {
			ours, theirs, w := witnessedClones(t)
			ours.Observe("ours", 1)
			subjects := []string{"ours", "shared"}
			if theyAdd {
				theirs.Observe("theirs", 1)
				subjects = append(subjects, "theirs")
			}
			theirResult := make(chan error, 1)
			w.BeforeNext(func() { theirResult <- theirs.TryPublish() })
			if err := ours.TryPublish(); err != nil {
				t.Fatal(err)
			}
			ours.Check(<-theirResult)
			// On a slow machine the first request has timed out by now.
			ours.Publish()
			checkQuorum(ours)
			served := landed(ours, subjects...).Checkpoint()
			if strings.Count(string(served), "— w.example ") != 1 {
				t.Errorf("want the witness's line once, got %s", served)
			}
		})
	}
}

func TestTwoClonesStoreTheSameFile(t *testing.T) {
	ours, theirs, _ := witnessedClones(t)
	latest := ours.Ledger().Latest()
	line := fakewitness.NewCosigner("other.example").Cosign(latest.Checkpoint)
	for _, r := range []*testreg.Registry{ours, theirs} {
		r.Do(func(open *workspace.Workspace) (any, error) {
			r.Check(open.Writer.Cosignatures(latest.Number, []witness.Line{line}))
			return nil, open.Commit(t.Context(), "Add signatures in "+r.Dir)
		})
	}
	theirs.Publish()
	ours.Publish()
	landed(ours, "shared")
}

func TestRestoreBringsBackOnlyGenuineCosignatures(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	all := r.AddWitnesses("a", "b")
	r.Publish()
	behind := r.Copy(t)
	r.Observe("notes", 1)
	all[1].Fail(fakewitness.Garbage)
	r.Publish()
	genuine := r.Ledger().Checkpoint()

	// The site passes off b's line for the first epoch as one for the second.
	r.Do(func(open *workspace.Workspace) (any, error) {
		misplaced := all[1].Cosign(open.Ledger.Epochs[0].Checkpoint)
		return nil, open.Writer.Cosignatures(2, []witness.Line{misplaced})
	})
	r.Do(func(open *workspace.Workspace) (any, error) { return publish.Build(t.Context(), open, "") })

	for _, wantFiles := range []bool{true, false} {
		behind.Do(func(open *workspace.Workspace) (any, error) {
			restored, err := publish.Restore(t.Context(), open, r.Path("site"), false)
			if err == nil && (restored.Files > 0) != wantFiles {
				t.Errorf("restored %d files", restored.Files)
			}
			return nil, err
		})
	}
	if got := behind.Ledger().Checkpoint(); got != genuine {
		t.Errorf("got %s, want %s", got, genuine)
	}
}

func TestDamagedCosignaturesAreFaults(t *testing.T) {
	t.Parallel()
	base := testreg.New(t, false)
	base.AddWitnesses("w")
	base.Publish()
	name := base.Git("ls-files", "*.cosigned-*")
	for want, damage := range map[string]func(*testreg.Registry){
		"does not match the hash in its name": func(r *testreg.Registry) { r.Edit(name, "w.example", "x.example") },
		"the epoch that this cosigns is missing": func(r *testreg.Registry) {
			r.Write(strings.Replace(name, "000001", "000002", 1), r.Read(name))
		},
		"want a signature line": func(r *testreg.Registry) {
			r.Do(func(open *workspace.Workspace) (any, error) {
				return nil, open.Writer.Cosignatures(1, []witness.Line{"— w.example AAAAAAAA\n\nmore"})
			})
		},
	} {
		r := base.Copy(t)
		damage(r)
		_, err := store.Load(os.DirFS(r.Dir))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
