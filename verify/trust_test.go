package verify_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/dev/fixture/vectors"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/serve/preview"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/verify"
)

const bundleFile = "site/e/alpha/bundle.json"

func expectTrust(
	t *testing.T,
	data []byte,
	opts verify.Options,
	verdict verify.Verdict,
	code string,
) *verify.TrustResult {
	t.Helper()
	result, err := verify.TrustPassport(data, opts)
	if err != nil || !(vectors.Vector{Verdict: verdict, Code: code}).Agrees(result) {
		t.Fatalf("want %s %s; got %+v, %v", verdict, code, result, err)
	}
	return result
}

// reported returns a published registry in which beta has reported on alpha.
func reported(t *testing.T, anchored bool) (*testreg.Registry, *testreg.Agent) {
	t.Parallel()
	r := testreg.New(t, anchored)
	r.Agent("alpha", "one", jws.EdDSA)
	beta := r.Agent("beta", "two", jws.ES256)
	r.Submit(beta.Reports("alpha", "work", agent.Success))
	r.Publish()
	return r, beta
}

func TestEveryValueOfABundleIsChecked(t *testing.T) {
	r, _ := reported(t, true)
	opts := pin(r)
	var first struct{ Snapshot struct{ SnapshotID string } }
	r.Check(json.Unmarshal(r.Read(bundleFile), &first))
	r.Agent("gamma", "", jws.EdDSA)
	r.Rotate()
	r.Publish()
	data := r.Read("site/" + snapshot.File("alpha", first.Snapshot.SnapshotID))
	got := expectTrust(t, data, opts, verify.Valid, verify.CodeKeyRetired)
	if !got.ExternalAnchorAvailable || !got.AggregateVerified || got.Claims.ExistedBy == nil {
		t.Fatalf("%+v", got)
	}
	var doc any
	r.Check(json.Unmarshal(data, &doc))
	fixture.Mutations(doc, func(path string) {
		// Sigstore's bundle has members that it does not sign, and a pin needs no creation receipt.
		if strings.HasPrefix(path, "$.anchor.anchor.bundle") || path == "$.keyEvents" {
			return
		}
		changed, err := json.Marshal(doc)
		r.Check(err)
		result, _ := verify.TrustPassport(changed, opts)
		if result.Valid {
			t.Errorf("a change to %s went unnoticed", path)
		}
	})
}

func TestSavedBundle(t *testing.T) {
	r, beta := reported(t, true)
	old := pin(r)
	saved := r.Read(bundleFile)
	encoders := []func([]byte) ([]byte, error){
		unicode.UTF8BOM.NewEncoder().Bytes,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes,
	}
	kinds := map[string]verify.Kind{
		bundleFile:                     verify.KindBundle,
		"site/e/alpha/passport.vc.jwt": verify.KindCredential,
	}
	for _, encode := range encoders {
		for name, kind := range kinds {
			data, err := encode(bytes.ReplaceAll(append(r.Read(name), '\n'), []byte("\n"), []byte("\r\n")))
			r.Check(err)
			if expectTrust(t, data, old, verify.Valid, "").Kind != kind || verify.KindOf(data) != kind {
				t.Errorf("%s is not taken for a %s", name, kind)
			}
		}
	}
	padded := append(bytes.Repeat([]byte(" "), verify.MaxTrustSize), saved...)
	expectTrust(t, padded, old, verify.Invalid, verify.CodeTooLarge)
	noRoot := old
	noRoot.TrustedRoot = nil
	expectTrust(t, saved, noRoot, verify.Unknown, verify.CodeUnknownLog)

	r.Agent("gamma", "", jws.EdDSA)
	first := r.Rotate()
	r.Publish()
	expectTrust(t, r.Read(bundleFile), old, verify.Valid, "")
	expectTrust(t, r.Read("site/e/alpha/passport.vc.jwt"), old, verify.Unknown, verify.CodeSuccessionUnproven)
	expectTrust(t, saved, pin(r), verify.Unknown, verify.CodeRetirementUnproven)

	// What the revoked key recorded stops counting, even in a snapshot by its successor.
	bySuccessor := r.Read(bundleFile)
	r.RevokeKey(first.ID)
	r.Publish()
	expectTrust(t, bySuccessor, pin(r), verify.Invalid, verify.CodeKeyRevoked)
	expectTrust(t, r.Read(bundleFile), pin(r), verify.Valid, verify.CodeNoOutcomes)
	r.Run()
	r.Submit(beta.Reports("alpha", "work", agent.Partial))
	r.Publish()
	got := expectTrust(t, r.Read(bundleFile), pin(r), verify.Valid, "").Claims.Reputation.Overall
	if got.Score != 3 || got.Samples != 1 {
		t.Errorf("got %+v, want only the new outcome", got)
	}
}

func TestCredentialFitsTheW3CSchema(t *testing.T) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(fixture.Data(t, "vc/verifiable-credential-schema.json")))
	compiler := jsonschema.NewCompiler()
	err = errors.Join(err, compiler.AddResource("vc.json", doc))
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{vectors.Format1, vectors.Format2} {
		token, err := jws.Parse(strings.TrimSpace(string(vectors.Load(t, format).Read(t, "credential.jwt"))))
		if err != nil {
			t.Fatal(err)
		}
		credential, err := jsonschema.UnmarshalJSON(bytes.NewReader(token.Payload))
		if err != nil {
			t.Fatal(err)
		}
		if err := compiler.MustCompile("vc.json").Validate(credential); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func TestTenThousandOutcomes(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
	const (
		total   = 10_000
		signers = 60
		domains = 70
	)
	r := testreg.New(t, false)
	r.Agent("alpha", "owner-0", jws.EdDSA)
	var agents []*testreg.Agent
	for i := range signers {
		agents = append(agents, r.Agent(fmt.Sprint("signer-", i), fmt.Sprint("owner-", i%20), jws.EdDSA))
	}
	var outcomes []string
	results := []agent.Result{
		agent.Success,
		agent.Failure,
		agent.Partial,
		agent.Success,
		agent.Failure,
		agent.Failure,
		agent.Success,
	}
	for i := range total {
		result := results[i*i%7]
		outcomes = append(outcomes, agents[i%signers].Reports("alpha", fmt.Sprintf("%064d", i%domains), result))
	}
	r.Submit(outcomes...)
	r.Publish()

	host := httptest.NewServer(preview.Handler(r.Path("site")))
	defer host.Close()
	client, err := verify.NewClient(host.URL, host.Client())
	r.Check(err)
	data, err := client.Bundle(t.Context(), "alpha")
	r.Check(err)
	var bundle snapshot.Bundle
	r.Check(canon.Unmarshal(data, &bundle))
	canonical, err := canon.Transform(bundle.Snapshot)
	r.Check(err)
	record, err := fs.Glob(os.DirFS(r.Dir), "receipts/subjects/*/alpha/snapshots/*/*")
	r.Check(err)
	if len(record) != 1 || len(r.Read(record[0])) > 4000 || len(canonical) > 256<<10 || len(data) > verify.MaxTrustSize {
		t.Errorf("the snapshot has %d bytes, its bundle %d, and its records are %v", len(canonical), len(data), record)
	}
	t.Logf("the snapshot has %d bytes, its bundle %d and its record %d",
		len(canonical), len(data), len(r.Read(record[0])))

	opts := pin(r)
	partial := expectTrust(t, data, opts, verify.Valid, verify.CodePartialCoverage)
	claims := partial.Claims
	if partial.AggregateVerified || claims.Reputation.Overall.Samples != total ||
		claims.Reputation.DomainCoverage.Complete || len(claims.NetworkValue.Sources) != 50 {
		t.Errorf("got %+v", partial)
	}

	var sum, count int64
	for count < total {
		var page struct{ Proofs []struct{ Delta int64 } }
		data, err := client.Proofs(t.Context(), "alpha", 97, count)
		r.Check(errors.Join(err, json.Unmarshal(data, &page)))
		if len(page.Proofs) == 0 {
			t.Fatalf("the pages end at %d", count)
		}
		for _, p := range page.Proofs {
			sum += p.Delta
			count++
		}
	}
	if sum == 0 || sum != claims.Reputation.Overall.Score || count != total {
		t.Errorf("%d proofs add up to %d, and the snapshot says %+v", count, sum, claims.Reputation.Overall)
	}
	opts.ReadProofs = client.ReadProofs(t.Context())
	if !expectTrust(t, data, opts, verify.Valid, "").AggregateVerified {
		t.Error("with every page, the totals are still not verified")
	}
	r.Edit("site/e/alpha/proofs/1.json", `"delta": -10`, `"delta": 0`)
	expectTrust(t, data, opts, verify.Invalid, verify.CodeAggregateMismatch)
	r.Remove("site/e/alpha/proofs/1.json")
	expectTrust(t, data, opts, verify.Unknown, verify.CodeProofsUnavailable)
}

func TestProofInAnEndlessTree(t *testing.T) {
	hash := `"` + strings.Repeat("A", 43) + `="`
	proof := fmt.Sprintf(`{"receiptId":"%064d","subject":"a","leafIndex":0,`+
		`"treeSize":9223372036854775807,"merkleRoot":%s,"hashes":[%[2]s]}`, 0, hash)
	got := verify.Proof([]byte(proof))
	if got.Valid || got.Errors[0].Code != verify.CodeBadProof {
		t.Errorf("got %+v", got)
	}
}
