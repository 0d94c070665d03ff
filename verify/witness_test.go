package verify_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/verify"
)

// withSite returns options that require a registry's own policy, and read its built site.
func withSite(r *testreg.Registry) verify.Options {
	keys, err := verify.ParseKeys(r.Read(store.JWKSFile))
	r.Check(err)
	policy, err := verify.ParseWitnessPolicy(r.Read(store.WitnessPolicyFile))
	r.Check(err)
	client := &verify.Client{Read: func(_ context.Context, name string, _ int) ([]byte, error) {
		return os.ReadFile(r.Path("site/" + name))
	}}
	return verify.Options{
		Issuer:        testreg.Issuer,
		Keys:          keys,
		WitnessPolicy: policy,
		ReadPassport:  client.ReadPassport(r.T.Context()),
		ReadTile:      client.ReadTile(r.T.Context()),
	}
}

func changeFile(r *testreg.Registry) []byte {
	names, err := filepath.Glob(r.Path("site/e/notes/changes/*.json"))
	r.Check(err)
	data, err := os.ReadFile(names[0])
	r.Check(err)
	return data
}

func TestAForkCannotBorrowCosignatures(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	w := r.AddWitnesses("w")[0]
	r.Observe("notes", 1)
	r.Publish()
	fork := r.Copy(t)
	r.Observe("notes", 2)
	r.Publish()
	fork.Observe("notes", 3)
	fork.Seal()
	fork.Do(func(open *workspace.Workspace) (any, error) { return publish.Build(t.Context(), open, "") })
	opts := withSite(r)

	for registry, want := range map[*testreg.Registry][3]verify.Verdict{
		r:    {verify.Valid, verify.Valid, verify.Valid},
		fork: {verify.Unknown, verify.Invalid, verify.Unknown},
	} {
		passport, err := verify.Passport(registry.Read("site/e/notes/passport.json"), opts)
		r.Check(err)
		bundle, err := verify.TrustPassport(registry.Read("site/e/notes/bundle.json"), opts)
		r.Check(err)
		change, err := verify.Change(changeFile(registry), opts)
		r.Check(err)
		if got := [3]verify.Verdict{passport.Verdict, bundle.Verdict, change.Verdict}; got != want {
			t.Errorf("passport, bundle and change: got %v, want %v", got, want)
		}
	}

	borrowed := w.Cosign(r.Ledger().Latest().Checkpoint)
	forged := bytes.Replace(fork.Read("site/e/notes/passport.json"), []byte(`\n\n—`), []byte(`\n\n`+borrowed+`\n—`), 1)
	result, err := verify.Passport(forged, opts)
	r.Check(err)
	if result.Check(verify.CheckWitnesses).Status != verify.Failed {
		t.Errorf("got %+v", result.Checks)
	}
}

func TestARevocationSupersedesBeforeItIsCosigned(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	w := r.AddWitnesses("w")[0]
	r.Examine("engine", "1.0.0", "")
	r.Publish()
	saved := r.Read("site/e/engine/passport.json")
	w.Fail(fakewitness.Garbage)
	r.Revoke("engine")
	r.Publish()

	result, err := verify.Passport(saved, withSite(r))
	r.Check(err)
	if !result.Valid || result.Claims.Superseded == nil {
		t.Errorf("got %+v", result)
	}
}
