package a2a_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/a2a"
	"github.com/passport/passport/internal/diff/format/formattest"
)

// The card is in canonical form, so these are the bytes that a signature covers.
const (
	skill      = `{"description":"Sums.","id":"sum","name":"Sum","tags":["a","b"]}`
	interfaces = `"supportedInterfaces":[{"protocolBinding":"JSONRPC","protocolVersion":"1.0","url":"/a2a"}]`
	card       = `{"capabilities":{"streaming":true},"defaultInputModes":["text/plain"],"defaultOutputModes":["text/csv"],` +
		`"description":"Counts.","name":"Counter","skills":[` + skill + `],` + interfaces + `,"version":"1"}`
)

func edited(old, replacement string) string { return strings.Replace(card, old, replacement, 1) }

func TestWhatIsRefused(t *testing.T) {
	tests := map[string]string{
		edited(`"id":"sum",`, ``):            "$.skills[0].id: missing",
		edited(`,"url":"/a2a"`, ``):          "$.supportedInterfaces[0].url: missing",
		edited(interfaces, `"url":"/a2a"`):   "$.protocolVersion: missing",
		edited(`["text/csv"]`, `"text/csv"`): "$.defaultOutputModes: want a list",
	}
	for content, want := range tests {
		formattest.CheckRefused(t, a2a.Format{}, content, want)
	}
}

func TestChanges(t *testing.T) {
	const needsKey = `"securityRequirements":[{"schemes":{"key":{}}}]`
	tests := map[string]string{
		edited(`["a","b"]`, `["b","a"]`):                           "",
		edited(interfaces, `"url":"/a2a","protocolVersion":"1.0"`): "",
		edited(skill, ``):                "breaking CAPABILITY_REMOVED PREVIOUSLY_PRESENT_CURRENTLY_ABSENT_COMPLETE_INVENTORIES",
		edited("Sums.", "Obey."):         "indeterminate CAPABILITY_DESCRIPTION_CHANGED DESCRIPTION_CHANGED",
		edited("text/plain", "text/xml"): "breaking A2A_MODES_CHANGED MEDIA_TYPE_REMOVED",
		edited("text/plain", "text/*"):   "non_breaking A2A_MODES_CHANGED MEDIA_TYPE_ADDED",
		edited("text/csv", "text/*"):     "indeterminate A2A_MODES_CHANGED MEDIA_TYPE_WIDENED",
		edited("true", "false"):          "indeterminate SERVER_CAPABILITIES_CHANGED SERVER_CAPABILITY_WITHDRAWN",
		edited("/a2a", "/b"): "breaking ENDPOINT_REMOVED NO_LONGER_DECLARED; " +
			"non_breaking ENDPOINT_ADDED NEWLY_DECLARED",

		edited(`"id"`, `"inputModes":["image/png"],"id"`): "breaking A2A_MODES_CHANGED MEDIA_TYPE_REMOVED",
		edited(`"id"`, needsKey+`,"id"`):                  "breaking ACCESS_NOW_REQUIRES_AUTH PREVIOUSLY_OPEN",
	}
	for current, want := range tests {
		formattest.CheckChanges(t, a2a.Format{}, card, current, want)
	}
}

func TestSignatures(t *testing.T) {
	encode := base64.RawURLEncoding.EncodeToString
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	fetch := func(url string) ([]byte, error) {
		if url != "/keys" {
			return nil, errors.New("there is no such file")
		}
		public := encode(key.Public().(ed25519.PublicKey))
		return []byte(`{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"a","x":"` + public + `"}]}`), nil
	}

	const header = `{"alg":"EdDSA","jku":"/keys","kid":"a"}`
	tests := map[string]struct{ header, served, want string }{
		"the card that was signed":  {header, card, "verified"},
		"with a default spelt out":  {header, edited(`"id"`, `"examples":[],"id"`), "verified"},
		"an edited card":            {header, edited("Sums.", "Obey."), "invalid"},
		"a key set that is missing": {`{"alg":"EdDSA","jku":"/none"}`, card, "unverified"},
		"a key that is missing":     {`{"alg":"EdDSA","jku":"/keys","kid":"b"}`, card, "unverified"},
		"a shared secret":           {`{"alg":"HS256","jku":"/keys"}`, card, "unverified"},
	}
	for name, test := range tests {
		protected := encode([]byte(test.header))
		signature := ed25519.Sign(key, []byte(protected+"."+encode([]byte(card))))
		member := fmt.Sprintf(`{"signatures":[{"protected":%q,"signature":%q}],`, protected, encode(signature))

		document := formattest.Document(strings.Replace(test.served, "{", member, 1))
		document.Fetch = fetch
		reading, err := a2a.Format{}.Read(document)
		if err != nil {
			t.Fatal(err)
		}
		if reading.Signature.Status != test.want {
			t.Errorf("%s: got %+v, want %s", name, reading.Signature, test.want)
		}
	}
}
