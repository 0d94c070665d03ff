//go:build interop

package interop

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/passportvectors"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/passport"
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
	service := r.Passport("service")
	if service.Version != 2 || service.Head == nil || len(service.Rounds) == 0 {
		t.Fatal("the service's passport is not of version 2, with a head and a round")
	}

	c := newComparison(t, r.Path("site"), r.Path("site/jwks.json"))
	for _, slug := range r.Ledger().Subjects() {
		c.addEveryChange(slug, r.Read("site/"+passport.File(slug)), verify.Valid)
	}
	c.runBrowser(500)
}

// The vectors have what a registry needs days, or a later release, to write.
func TestVerifiersAgreeOnEveryChangeToAVector(t *testing.T) {
	t.Parallel()
	dir := passportvectors.Dir(t)
	c := newComparison(t, dir, dir+"/jwks.json")
	for file, verdict := range map[string]verify.Verdict{
		"outage-with-two-rounds.json":  verify.Valid,
		"unsealed-round.json":          verify.Valid,
		"unsealed-revocation.json":     verify.Valid,
		"moved.json":                   verify.Valid,
		"bounded.json":                 verify.Valid,
		"extension.json":               verify.Valid,
		"stripped-of-every-proof.json": verify.Valid,
		"later-passport-version.json":  verify.Unknown,
		"later-version.json":           verify.Unknown,
	} {
		c.addEveryChange(file, passportvectors.Read(t, file), verdict)
	}
	c.runBrowser(500)
}

// addEveryChange adds a passport that has some verdict, and then that passport with each value changed.
func (c *comparison) addEveryChange(name string, data []byte, want verify.Verdict) {
	got := c.addPassport(name, data)
	if got != want {
		c.T.Fatalf("%s is %s, not %s", name, got, want)
	}
	var document any
	c.Check(json.Unmarshal(data, &document))
	fixture.Mutations(document, func(path string) {
		// Go refuses a member of the wrong type as it parses. The browser comes upon one only as it
		// checks the display, which it leaves out if a later release wrote part of the file.
		hasUnreadWrongType := want == verify.Unknown && path == "$.lastChange"
		if checkedOnlyInGo.MatchString(path) || hasUnreadWrongType {
			return
		}
		changed, err := json.Marshal(document)
		c.Check(err)
		c.addPassport(name+path, changed)
	})
}

// registryWithEveryKind publishes an anchored registry with a retired key. It has a revoked
// engine, an agent, and services that have changed, have never answered and are withdrawn. A round
// confirms the one that changed.
func registryWithEveryKind(t *testing.T) *testreg.Registry {
	r := testreg.New(t, true)
	r.Examine("engine", "1.0.0", "")
	r.Revoke("engine")
	r.Observe("service", 1)
	r.Submit(r.Agent("agent", "one", jws.EdDSA).Reports("service", "work", agent.Success))
	r.Publish()

	r.Rotate()
	r.Observe("service", 2)
	r.Advance(24 * time.Hour)
	r.RunReleases(map[string]int{"service": 2})
	r.Observe("gone", 1)
	observeNothing(r, "closed")
	r.Withdraw("gone")
	r.Publish()
	return r
}
