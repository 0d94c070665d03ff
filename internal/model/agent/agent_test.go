package agent_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/agent"
)

const (
	issuer = "https://registry.example"
	// These belong to the Ed25519 key whose seed is all zeros.
	keyX  = "O2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik"
	keyID = "f593f4dcdbbc1ab5cf01491b28dc4738"
)

var (
	private = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	key     = agent.Key{ID: keyID, Type: "OKP", Curve: "Ed25519", X: keyX}
)

// sign makes a compact JWS by hand, as an agent's own code would.
func sign(purpose, payload string) string {
	encode := base64.RawURLEncoding.EncodeToString
	header := `{"alg":"EdDSA","kid":"` + keyID + `","purpose":"` + purpose + `"}`
	signed := encode([]byte(header)) + "." + encode([]byte(payload))
	return signed + "." + encode(ed25519.Sign(private, []byte(signed)))
}

func publicPEM(t *testing.T, public any) string {
	t.Helper()
	der, err := x509.MarshalPKIXPublicKey(public)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}

func TestParseKey(t *testing.T) {
	const jwk = `{"kty":"OKP","crv":"Ed25519","x":"` + keyX + `"`
	for _, file := range []string{jwk + `}`, jwk + `,"kid":"my own"}`, publicPEM(t, private.Public())} {
		got, err := agent.ParseKey([]byte(file))
		if err != nil || got != key {
			t.Errorf("%s: got %+v and %v", file, got, err)
		}
	}

	p384, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	refused := map[string]string{
		jwk + `,"d":"` + strings.Repeat("A", 43) + `"}`:                "that is a private key",
		string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY"})): "that is a private key",
		string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY"})):     "want a public P-256 or Ed25519 key",
		publicPEM(t, p384.Public()):                                    "want a public P-256 or Ed25519 key",
		"":                                                             "want a public P-256 or Ed25519 key",
	}
	for file, want := range refused {
		_, err := agent.ParseKey([]byte(file))
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", file, err, want)
		}
	}
}

func TestProfileCheckNamesTheFaultyMember(t *testing.T) {
	misnamed := key
	misnamed.ID = "other"
	var domains []string
	for i := range 33 {
		domains = append(domains, fmt.Sprint("domain-", i))
	}
	tests := []struct {
		profile agent.Profile
		want    string
	}{
		{agent.Profile{}, ""},
		{agent.Profile{Name: strings.Repeat("n", 200)}, ""},
		{agent.Profile{Owner: "a@b.example/c", Domains: domains[:32], Keys: []agent.Key{key}}, ""},
		{agent.Profile{Name: strings.Repeat("n", 201)}, "name"},
		{agent.Profile{Name: "\xff"}, "name"},
		{agent.Profile{Owner: "Example.com"}, "owner"},
		{agent.Profile{Owner: strings.Repeat("o", 101)}, "owner"},
		{agent.Profile{Domains: domains}, "domains"},
		{agent.Profile{Domains: []string{"code review"}}, "domains"},
		{agent.Profile{Domains: []string{"law", "tax", "law"}}, "domains"},
		{agent.Profile{Keys: slices.Repeat([]agent.Key{key}, 17)}, "keys"},
		{agent.Profile{Keys: []agent.Key{misnamed}}, "keys[0]"},
		{agent.Profile{Keys: []agent.Key{key, key}}, "keys[1]"},
	}
	for _, test := range tests {
		member, err := test.profile.Check()
		if member != test.want || (err == nil) != (test.want == "") {
			t.Errorf("%+v: got %q and %v, want %q", test.profile, member, err, test.want)
		}
	}
}

var outcome = `{"context":"PASSPORT_OUTCOME_V1","domain":"law","evidenceHash":"` + strings.Repeat("ab", 32) +
	`","outcomeId":"job-1","registry":"` + issuer + `","result":"success","signedAt":"2026-01-02T03:04:05Z",` +
	`"signer":"buyer","subject":"seller"}`

func TestParseOutcomeRefusesEachFaultyMember(t *testing.T) {
	tests := []struct{ old, new, want string }{
		{"_V1", "_V2", "$.context"},
		{issuer, "", "$.registry"},
		{"buyer", "Buyer", "$.signer"},
		{"seller", "../x", "$.subject"},
		{"law", strings.Repeat("l", 65), "$.domain"},
		{"success", "great", "$.result"},
		{"abab", "ABAB", "$.evidenceHash"},
		{"job-1", "job 1", "$.outcomeId"},
		{"job-1", strings.Repeat("j", 129), "$.outcomeId"},
		{"T03:04:05Z", "", "$.signedAt"},
		{"job-1", strings.Repeat("j", 4096), "the limit is 4096 bytes"},
	}
	for _, test := range tests {
		_, err := agent.ParseOutcome(sign("passport-outcome", strings.Replace(outcome, test.old, test.new, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "MALFORMED") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.20q: got the error %v, want %q", test.new, err, test.want)
		}
	}
}

// accept makes every check of a signed outcome.
func accept(compact string, signer agent.Signer) error {
	signed, err := agent.ParseOutcome(compact)
	if err != nil {
		return err
	}
	if err := signed.CheckParties(issuer); err != nil {
		return err
	}
	_, err = signer.Authenticate(signed.Token)
	return err
}

func TestWhyAnOutcomeIsRefused(t *testing.T) {
	signer := agent.Signer{Profile: agent.Profile{Keys: []agent.Key{key}}}
	good := sign("passport-outcome", outcome)
	edited := func(old, replacement string) string {
		return sign("passport-outcome", strings.Replace(outcome, old, replacement, 1))
	}
	failure := edited("success", "failure")
	forged := failure[:strings.LastIndex(failure, ".")] + good[strings.LastIndex(good, "."):]

	tests := []struct {
		compact string
		signer  agent.Signer
		want    problem.Code
	}{
		{good + "\n", signer, ""},
		{"", signer, "MALFORMED"},
		{sign("passport-agent-token", outcome), signer, "WRONG_PURPOSE"},
		{edited(issuer, issuer+"/other"), signer, "WRONG_REGISTRY"},
		{edited("seller", "buyer"), signer, "SELF_OUTCOME"},
		{good, agent.Signer{}, "UNKNOWN_SIGNER"},
		{good, agent.Signer{Profile: signer.Profile, Revoked: []string{keyID}}, "REVOKED_SIGNER"},
		{forged, signer, "BAD_SIGNATURE"},
	}
	for _, test := range tests {
		err := accept(test.compact, test.signer)
		if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), string(test.want)) {
			t.Errorf("got the error %v, want %q", err, test.want)
		}
	}
}

func TestParseToken(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	tests := []struct{ agent, registry, expiry, want string }{
		{"buyer", issuer, "2026-01-01T00:00:01Z", ""},
		{"buyer", issuer, "2026-04-01T00:05:00Z", ""},
		{"buyer", issuer, "2026-04-01T00:05:01Z", "more than 90 days"},
		{"buyer", issuer, "2026-01-01T00:00:00Z", "it has expired"},
		{"buyer", "https://other.example", "2026-01-02T00:00:00Z", "it is meant for"},
		{"../x", issuer, "2026-01-02T00:00:00Z", "is not a slug"},
	}
	for _, test := range tests {
		payload := fmt.Sprintf(`{"agent":%q,"expiresAt":%q,"registry":%q}`, test.agent, test.expiry, test.registry)
		name, _, err := agent.ParseToken(sign("passport-agent-token", payload), issuer, now)
		switch {
		case test.want == "" && (err != nil || name != test.agent):
			t.Errorf("%s: got %q and %v", payload, name, err)
		case test.want != "" && (err == nil || !strings.Contains(err.Error(), test.want)):
			t.Errorf("%s: got the error %v, want %q", payload, err, test.want)
		}
	}
}
