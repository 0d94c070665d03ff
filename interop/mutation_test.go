//go:build interop

package interop

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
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

// unchecked is what only the Go verifier looks at: the RFC 3161 token, and the
// members of a Sigstore bundle that repeat what is signed.
var unchecked = regexp.MustCompile(`timestamped_at|timestampVerificationData|transparency_log_url|` +
	`bundle.*(extra|mediaType|algorithm|hint|kindVersion|rootHash|treeSize)`)

// Each value of each kind of passport is changed in turn, and both verifiers judge it.
func TestVerifiersAgreeOnEveryChange(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, true)
	r.Examine("engine", "1.0.0", "")
	r.Revoke("engine")
	r.Observe("service", 1)
	r.Submit(r.Agent("agent", "one", jws.EdDSA).Reports("service", "work", agent.Success))
	r.Publish()
	r.Rotate()
	r.Observe("service", 2)
	r.Observe("gone", 1)
	closed := httptest.NewServer(http.NotFoundHandler())
	if err := r.TryObserveAt("closed", closed.URL); err == nil || err.Error() != "no subject was reached" {
		t.Fatalf("observing a server that has nothing: %v", err)
	}
	closed.Close()
	r.Withdraw("gone")
	r.Publish()

	site := verify.NewFSClient(os.DirFS(r.Path("site")))
	keys, err := site.Keys(t.Context())
	r.Check(err)
	root, err := verify.ParseTrustedRoot(r.Log.Root)
	r.Check(err)
	opts := verify.Options{Issuer: testreg.Issuer, Keys: keys, TrustedRoot: root, ReadTile: site.ReadTile(t.Context())}
	out, set := &testreg.Registry{T: t, Dir: t.TempDir()}, vectors.Set{Issuer: testreg.Issuer}
	for _, slug := range r.Ledger().Subjects() {
		var doc any
		r.Check(json.Unmarshal(r.Read("site/e/"+slug+"/passport.json"), &doc))
		judge := func(path string) {
			if unchecked.MatchString(path) {
				return
			}
			data, err := json.Marshal(doc)
			r.Check(err)
			result, err := verify.Passport(data, opts)
			if r.Check(err); path == "" && !result.Valid {
				t.Fatalf("%+v", result)
			}
			name := fmt.Sprintf("%s%s %d", slug, path, len(set.Vectors))
			out.Write(name, data)
			set.Vectors = append(set.Vectors, vectors.Vector{File: name, Verdict: result.Verdict})
		}
		judge("")
		fixture.Mutations(doc, judge)
	}
	index, err := canon.Marshal(set)
	r.Check(err)
	out.Write("index.json", index)
	if said, err := exec.Command("node", "js/vectors.js", out.Dir, r.Path("site")).CombinedOutput(); err != nil || len(set.Vectors) < 500 {
		t.Errorf("%v\n%s", err, said)
	}
}
