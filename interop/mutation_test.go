//go:build interop

package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/dev/fixture/vectors"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/verify"
)

// checkedOnlyInGo matches the paths of what the browser's verifier does not look at: the RFC 3161
// token, and the members of a Sigstore bundle that repeat what is signed.
var checkedOnlyInGo = regexp.MustCompile(`timestamped_at|timestampVerificationData|transparency_log_url|` +
	`bundle.*(extra|mediaType|algorithm|hint|kindVersion|rootHash|treeSize)`)

// Each value of each kind of passport is changed in turn, and both verifiers judge the result.
func TestVerifiersAgreeOnEveryChange(t *testing.T) {
	t.Parallel()
	r := registryWithEveryKind(t)
	opts := optionsForSite(r)

	output := &testreg.Registry{T: t, Dir: t.TempDir()}
	set := vectors.Set{Issuer: testreg.Issuer}
	for _, slug := range r.Ledger().Subjects() {
		var passport any
		r.Check(json.Unmarshal(r.Read("site/e/"+slug+"/passport.json"), &passport))

		// addVector saves the passport as it is at that moment, with the Go verifier's verdict.
		addVector := func(changedPath string) *verify.Result {
			data, err := json.Marshal(passport)
			r.Check(err)
			result, err := verify.Passport(data, opts)
			r.Check(err)
			name := fmt.Sprintf("%s%s %d", slug, changedPath, len(set.Vectors))
			output.Write(name, data)
			set.Vectors = append(set.Vectors, vectors.Vector{File: name, Verdict: result.Verdict})
			return result
		}

		unchanged := addVector("")
		if !unchanged.Valid {
			t.Fatalf("the passport of %s is not valid: %+v", slug, unchanged)
		}
		fixture.Mutations(passport, func(path string) {
			if !checkedOnlyInGo.MatchString(path) {
				addVector(path)
			}
		})
	}
	if len(set.Vectors) < 500 {
		t.Errorf("made only %d vectors", len(set.Vectors))
	}

	index, err := canon.Marshal(set)
	r.Check(err)
	output.Write("index.json", index)
	mustRun(t, "node", "js/vectors.js", output.Dir, r.Path("site"))
}

// registryWithEveryKind publishes an anchored registry with a retired key. It has a revoked
// engine, an agent, and services that have changed, have never answered and are withdrawn.
func registryWithEveryKind(t *testing.T) *testreg.Registry {
	r := testreg.New(t, true)
	r.Examine("engine", "1.0.0", "")
	r.Revoke("engine")
	r.Observe("service", 1)
	r.Submit(r.Agent("agent", "one", jws.EdDSA).Reports("service", "work", agent.Success))
	r.Publish()

	r.Rotate()
	r.Observe("service", 2)
	r.Observe("gone", 1)
	observeNothing(r, "closed")
	r.Withdraw("gone")
	r.Publish()
	return r
}

// optionsForSite returns the options that verify a registry's passports against its own site.
func optionsForSite(r *testreg.Registry) verify.Options {
	site := verify.NewFSClient(os.DirFS(r.Path("site")))
	keys, err := site.Keys(r.T.Context())
	r.Check(err)
	root, err := verify.ParseTrustedRoot(r.Log.Root)
	r.Check(err)
	return verify.Options{
		Issuer:      testreg.Issuer,
		Keys:        keys,
		TrustedRoot: root,
		ReadTile:    site.ReadTile(r.T.Context()),
	}
}
