package snapshot_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// The package comment defines each hash. The standard encoder sorts the names of a map, so for this
// plain ASCII it gives the canonical form without help from package canon.
func TestTheIDAndTheCommitmentsAreAsDefined(t *testing.T) {
	s := snapshotOf(t, registration(), success(t, "1"))
	canonical, err := s.Canonical()
	check(t, err)
	var members map[string]any
	check(t, json.Unmarshal(canonical, &members))
	hashJSON := func(value any) string {
		data, err := json.Marshal(value)
		check(t, err)
		return hashOf(string(data))
	}
	hashPair := func(a, b string) string { return hashJSON(map[string]any{a: members[a], b: members[b]}) }

	if hashJSON(members) != hashOf(string(canonical)) {
		t.Errorf("the snapshot is not canonical: %s", canonical)
	}
	delete(members, "snapshotHash")
	want := snapshot.Commitments{
		PassportHash:   hashJSON(members["passport"]),
		ReputationRoot: hashPair("reputation", "reputationProofs"),
		EvidenceRoot:   hashPair("evidence", "networkValue"),
		SnapshotHash:   hashJSON(members),
	}
	if s.Commitments != want {
		t.Errorf("got %+v\nwant %+v", s.Commitments, want)
	}

	named := `["https://registry.example",{"agentPublicId":"seller","issuedAt":"2026-01-02T03:04:05.000Z","keyId":"key",` +
		`"policyVersions":{"networkValue":"passport-network-value-v2","reputation":"passport-reputation-v1"},` +
		`"sequence":1,"snapshotVersion":1},{"merkleRoot":"` + s.Epoch.Hash.String() + `","treeSize":2}]`
	if s.ID != hashOf(named)[:32] {
		t.Errorf("the id %s is not that of %s", s.ID, named)
	}
}

func observation(fingerprint string, status surface.Status) *receipt.Receipt {
	body := &receipt.Observation{
		Target:      surface.Target{InputURL: "https://service.example"},
		Outline:     surface.Outline{Status: status},
		Fingerprint: surface.Fingerprint{Value: fingerprint, ProjectionVersion: "v1"},
	}
	if status == surface.Valid {
		body.InventoryHash = "inventory"
	}
	return unsigned(body)
}

func exam(market, manifest string) *receipt.Receipt {
	return unsigned(&receipt.Verification{Result: engine.Result{
		Declaration: engine.Declaration{ManifestHash: manifest},
		Market:      market,
		Tier:        engine.SchemaOnly,
	}})
}

func TestThePassportInBrief(t *testing.T) {
	tests := map[string]struct {
		history history
		want    []string // parts of its canonical JSON
	}{
		"an agent with a revoked key": {
			history{registration(), unsigned(&receipt.AgentKeyRevocation{Revokes: "a"}), registration()},
			[]string{`"keys":[{"crv":"","kid":"b","kty":"","x":""}]`, `"owner":"seller.example"`, `"revokedKeys":1`},
		},
		"an agent under a revoked issuer key": {
			history{underRevokedKey(registration())},
			[]string{`"keys":[]`, `"owner":null`, `"signedByRevokedKey":true`},
		},
		"a service in an outage": {
			history{observation("seen", "valid"), observation("none", "unreachable")},
			[]string{`"fingerprint":"seen"`, `"status":"unreachable"`, `"lastChange":null`, `"OBSERVED"`},
		},
		"a fingerprint that is too long": {
			history{observation(strings.Repeat("f", 65), "valid")},
			[]string{`"fingerprint":"` + strings.Repeat("f", 64) + `"`},
		},
		"an engine with a new manifest": {
			history{exam("US", "old"), exam("KR", "new")},
			[]string{`"results":[{"benchmarkId":null,"lifecycle":"CURRENT","market":"KR"`, `"lifecycle":"STALE","market":"US"`},
		},
		"a revoked engine": {
			history{exam("US", "m"), unsigned(new(receipt.Revocation))},
			[]string{`"kind":"engine","lifecycle":"REVOKED"`, `"tier":"SCHEMA_ONLY"`},
		},
		"an engine under a revoked key": {history{underRevokedKey(exam("US", "m"))}, []string{`"tier":null`}},
	}
	for name, test := range tests {
		got, err := canon.Marshal(snapshotOf(t, test.history...).Passport)
		check(t, err)
		for _, want := range test.want {
			if !strings.Contains(string(got), want) {
				t.Errorf("%s: %s lacks %s", name, got, want)
			}
		}
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	tests := map[string]struct {
		history  history
		mark     snapshot.Mark
		outcomes int
		ready    bool
	}{
		"the same observation": {
			history{observation("a", "valid"), observation("a", "valid")}, snapshot.Mark{Changes: 1}, 0, true,
		},
		"another fingerprint": {
			history{observation("a", "valid"), observation("b", "valid")}, snapshot.Mark{Changes: 2}, 0, true,
		},
		"the same under a good key": {
			history{underRevokedKey(observation("a", "valid")), observation("a", "valid")},
			snapshot.Mark{Changes: 2, Void: 1}, 0, true,
		},
		"a replayed outcome":  {history{registration(), success(t, "1"), success(t, "1")}, snapshot.Mark{Changes: 2}, 1, true},
		"an annulled outcome": {history{registration(), annulled(success(t, "1"))}, snapshot.Mark{Changes: 2}, 0, true},
		"an outcome under a revoked key": {
			history{registration(), underRevokedKey(success(t, "1"))}, snapshot.Mark{Changes: 1, Void: 1}, 0, true,
		},
		"only an outcome": {history{success(t, "1")}, snapshot.Mark{Changes: 1}, 1, false},
		"a withdrawal":    {history{registration(), unsigned(new(receipt.Tombstone))}, snapshot.Mark{Changes: 2}, 0, false},
	}
	for name, test := range tests {
		state, _ := stateOf(t, test.history)
		if state.Mark != test.mark || len(state.Events) != test.outcomes || state.Ready() != test.ready {
			t.Errorf("%s: got %+v, %d outcomes and ready %t", name, state.Mark, len(state.Events), state.Ready())
		}
	}
}

func TestOnlyTheNewestOutcomesAreProven(t *testing.T) {
	receipts := history{registration()}
	for i := range 52 {
		receipts = append(receipts, success(t, fmt.Sprint(i)))
	}
	s := snapshotOf(t, receipts...)
	got := fmt.Sprintf("%+v from leaf %d at offset %d", s.Proofs.Coverage, s.Proofs.Events[0].Proof.Index, s.Proofs.Offset())
	if got != "{Included:50 Total:52 Complete:false} from leaf 3 at offset 2" {
		t.Errorf("got %s", got)
	}
}

func TestDisagreementNamesTheMember(t *testing.T) {
	tests := map[string]func(*snapshot.Snapshot){
		"":                            func(*snapshot.Snapshot) {},
		"issuedAt":                    func(s *snapshot.Snapshot) { s.IssuedAt = "2026-01-02" },
		"agentPublicId":               func(s *snapshot.Snapshot) { s.Subject = "../x" },
		"passport.agentPublicId":      func(s *snapshot.Snapshot) { s.Passport.Subject = "other" },
		"passport.kind":               func(s *snapshot.Snapshot) { s.Passport.Engine = new(snapshot.Engine) },
		"reputation.policyVersion":    func(s *snapshot.Snapshot) { s.Reputation.Policy = "other" },
		"networkValue.policyVersion":  func(s *snapshot.Snapshot) { s.NetworkValue.Policy = "other" },
		"reputation.overall.samples":  func(s *snapshot.Snapshot) { s.Reputation.Overall.Samples++ },
		"reputation.domainCoverage":   func(s *snapshot.Snapshot) { s.Reputation.DomainCoverage.Total++ },
		"networkValue.sourceCoverage": func(s *snapshot.Snapshot) { s.NetworkValue.SourceCoverage.Complete = false },
		"reputationProofs.coverage":   func(s *snapshot.Snapshot) { s.Proofs.Events = nil },
		"evidence.coverage":           func(s *snapshot.Snapshot) { s.Evidence.Receipts = nil },
	}
	for want, spoil := range tests {
		s := snapshotOf(t, registration(), success(t, "1"))
		spoil(s)
		if s.Disagreement() != want {
			t.Errorf("got %q, want %q", s.Disagreement(), want)
		}
	}
}

func TestPageCheck(t *testing.T) {
	tests := []struct {
		spoil func(*snapshot.Page)
		want  string
	}{
		{func(*snapshot.Page) {}, ""},
		{func(p *snapshot.Page) { p.Subject = "other" }, "about another subject"},
		{func(p *snapshot.Page) { p.Epoch.TreeSize++ }, "leads to another root"},
		{func(p *snapshot.Page) { p.Policies.Reputation = "other" }, "UNKNOWN_POLICY"},
		{func(p *snapshot.Page) { p.Events[1] = p.Events[0] }, "out of order"},
		{func(p *snapshot.Page) { p.Events[0].Overall = 11 }, "never gives"},
		{func(p *snapshot.Page) { p.Events[0].Receipt = p.Events[1].Receipt }, "not the one that its Merkle proof is for"},
		{func(p *snapshot.Page) { p.Events[0].Proof.Hashes[0][0]++ }, "its hashes do not put receipt"},
	}
	for _, test := range tests {
		s := snapshotOf(t, registration(), success(t, "1"), success(t, "2"))
		page := &snapshot.Page{Subject: subject, Policies: s.Policies, Epoch: s.Epoch, Events: s.Proofs.Events}
		test.spoil(page)
		err := page.Check()
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("got the error %v, want %q", err, test.want)
		}
	}
}

func TestARecordSignsOnlyItsOwnSnapshot(t *testing.T) {
	key := newKey(t)
	s := snapshotOf(t, registration())
	record, err := s.Sign(key.SignFor)
	check(t, err)
	signed, err := record.Join(s)
	check(t, err)
	check(t, signed.Verify(key.Public))

	if err := signed.Verify(newKey(t).Public); err == nil {
		t.Error("another key verifies it")
	}
	swapped := snapshot.Signed{JWS: signed.Credential, Credential: signed.JWS}
	if err := swapped.Verify(key.Public); err == nil {
		t.Error("each signature serves for the other")
	}
	// This snapshot has the same id, since its issue and its epoch are the same.
	if _, err := record.Join(snapshotOf(t, underRevokedKey(registration()))); err == nil {
		t.Error("the record joins a snapshot that says something else")
	}
}

func TestTheCredentialAroundASnapshot(t *testing.T) {
	s := &snapshot.Snapshot{ID: "abc", Issuer: issuer, Issue: snapshot.Issue{Subject: subject, IssuedAt: issuedAt}}
	got, err := snapshot.CredentialOf(s, []byte(`{"a":1}`))
	check(t, err)
	const want = `{"@context":["https://www.w3.org/ns/credentials/v2","https://www.w3.org/ns/credentials/undefined-terms/v2"],` +
		`"credentialSubject":{"id":"https://registry.example/e/seller/","snapshot":{"a":1}},` +
		`"id":"https://registry.example/e/seller/snapshots/abc.json","issuer":"https://registry.example",` +
		`"type":["VerifiableCredential","TrustPassportCredential"],"validFrom":"2026-01-02T03:04:05.000Z"}`
	if string(got) != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
