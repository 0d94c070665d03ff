package passport_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

const (
	inventory = `{"parts":[{"id":"mcp"}]}`
	manifest  = `{"strategy":{"markets":["US","KR"]}}`
)

func hashOf(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// unsigned returns a receipt without a signature, which composing a passport does not look at.
// Its id is also its time.
func unsigned(id string, body receipt.Payload) *receipt.Receipt {
	body.Head().Subject = "alpha"
	body.Head().ObservedAt = id
	return &receipt.Receipt{Header: body.Head(), Body: body, ID: id, Envelope: receipt.Envelope{Payload: []byte("{}")}}
}

func answered(id string) *receipt.Receipt {
	return unsigned(id, &receipt.Observation{
		Outline:       surface.Outline{Status: "valid", Conclusive: true, Protocols: []surface.Protocol{{Access: "open"}}},
		Fingerprint:   surface.Fingerprint{Value: "seen"},
		InventoryHash: canon.Optional(hashOf(inventory)),
	})
}

func exam(id, market string, tier engine.Tier) *receipt.Receipt {
	declaration := engine.Declaration{ManifestHash: hashOf(manifest)}
	return unsigned(id, &receipt.Verification{Result: engine.Result{Declaration: declaration, Market: market, Tier: tier}})
}

// compose makes the passport of a history, in a log that gives the same object for every hash.
func compose(object string, history ...*receipt.Receipt) (*passport.Passport, error) {
	return passport.Compose(passport.Inputs{
		History:    history,
		KeyRevoked: func(id string) bool { return id == "revoked" },
		Proofs:     func(*receipt.Receipt) passport.Proofs { return passport.Proofs{Status: "sealed; anchored"} },
		Manifest:   func(string) ([]byte, error) { return []byte(object), nil },
		Inventory:  func(*receipt.Observation) ([]byte, error) { return []byte(object), nil },
	})
}

func TestWhatAPassportSays(t *testing.T) {
	underRevokedKey := exam("1", "US", engine.SchemaVerified)
	underRevokedKey.KeyID = "revoked"
	outage := unsigned("3", &receipt.Observation{Outline: surface.Outline{Status: "unreachable"}})

	tests := map[string]struct {
		object  string
		history []*receipt.Receipt
		want    map[string]string // the JSON of some members
	}{
		"a service in an outage": {
			object:  inventory,
			history: []*receipt.Receipt{answered("1"), answered("2"), outage},
			want: map[string]string{
				"subject":             `{"slug":"alpha"}`,
				"status":              `"unreachable"`,
				"inspectedAt":         `"3"`,
				"inventoryObservedAt": `"2"`,
				"log_order":           `["2","3"]`,
			},
		},
		"an engine leads with its first market": {
			object:  manifest,
			history: []*receipt.Receipt{exam("1", "US", engine.SchemaOnly), exam("2", "KR", engine.SchemaVerified)},
			want: map[string]string{
				"subject":      `"alpha"`,
				"tier":         `"SCHEMA_ONLY"`,
				"proof_status": `"not yet sealed; not externally anchored"`,
			},
		},
		"an engine under a revoked key": {
			object:  manifest,
			history: []*receipt.Receipt{underRevokedKey},
			want:    map[string]string{"tier": "null"},
		},
		"a withdrawn subject": {
			history: []*receipt.Receipt{answered("1"), unsigned("2", new(receipt.Tombstone))},
			want:    map[string]string{"kind": `"withdrawn"`, "log_order": `["2"]`, "parts": ""},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			composed, err := compose(test.object, test.history...)
			if err != nil {
				t.Fatal(err)
			}
			data, err := canon.Marshal(composed)
			if err != nil {
				t.Fatal(err)
			}
			var members map[string]json.RawMessage
			if err := json.Unmarshal(data, &members); err != nil {
				t.Fatal(err)
			}
			for member, want := range test.want {
				if string(members[member]) != want {
					t.Errorf("%s is %s, want %s", member, members[member], want)
				}
			}
		})
	}
}

func TestAnObjectMustHaveItsSignedHash(t *testing.T) {
	tests := []struct {
		object  string
		receipt *receipt.Receipt
		want    string
	}{
		{`{"parts":[]}`, answered("1"), "the signed inventory_hash is"},
		{`{"strategy":{"markets":["KR"]}}`, exam("1", "US", engine.SchemaOnly), "the signed manifest_hash is"},
	}
	for _, test := range tests {
		_, err := compose(test.object, test.receipt)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got the error %v, want %q", err, test.want)
		}
	}
}
