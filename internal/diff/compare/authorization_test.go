package compare

import (
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// refusing returns an endpoint that asks for a sign-in. The members of its record are JSON, and one that is
// "" has none, as if the observer had not looked.
func refusing(t *testing.T, members string) *surface.Observation {
	t.Helper()
	attempt := surface.Protocol{Name: surface.MCP, Status: surface.AuthRequired, Access: surface.AuthRequired}
	if members != "" {
		members = strings.Replace(members, "READ", `"metadata": "read", "resource": "r"`, 1)
		if err := canon.Unmarshal([]byte("{"+members+"}"), &attempt.Authorization); err != nil {
			t.Fatal(err)
		}
	}
	return known.Protocols.New(surface.Target{}, surface.Observer{}, &surface.Section{Part: surface.Part{Protocol: attempt}})
}

func classesAndReasons(c *change.Comparison) string {
	var found []string
	for _, one := range c.Changes {
		found = append(found, one.Class.Words()+" "+string(one.Reason))
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

func TestWhatAnEndpointPublishesAboutSigningIn(t *testing.T) {
	const unread = `"metadata": "unread"`
	tests := []struct{ name, old, current, want string }{
		{"the same", `READ, "issuers": ["a"]`, `READ, "issuers": ["a"]`, ""},
		{"did not look before", "", `READ, "issuers": ["a"], "challengeScopes": ["admin"]`, ""},
		{"does not look now", `READ, "issuers": ["a"]`, "", ""},
		{"takes up OAuth", `"metadata": "absent"`, `READ, "issuers": ["a"]`, "needs review ISSUER_ADDED, needs review METADATA_CHANGED"},
		{"another issuer", `READ, "issuers": ["a"]`, `READ, "issuers": ["b"]`, "needs review ISSUER_ADDED"},
		{"one issuer fewer", `READ, "issuers": ["a", "b"]`, `READ, "issuers": ["b"]`, "needs review ISSUER_REMOVED"},
		{"another first issuer", `READ, "issuers": ["a", "b"]`, `READ, "issuers": ["b", "a"]`, "needs review MEMBER_CHANGED"},
		{"asks for more", `READ, "challengeScopes": ["a"]`, `READ, "challengeScopes": ["a", "b"]`, "needs review SCOPE_ADDED"},
		{"asks for less", `READ, "challengeScopes": ["a", "b"]`, `READ, "challengeScopes": ["a"]`, "non-breaking SCOPE_REMOVED"},
		{"offers more", `READ, "scopesSupported": ["a"]`, `READ, "scopesSupported": ["a", "b"]`, "needs review SCOPE_ADDED"},
		{
			"stops narrowing", `READ, "challengeScopes": ["a"], "scopesSupported": ["a", "b"]`, `READ, "scopesSupported": ["a", "b"]`,
			"needs review SCOPE_ADDED",
		},
		{"another name", `READ, "other": {"resource_name": "a"}`, `READ, "other": {"resource_name": "b"}`, "informational METADATA_CHANGED"},
		{"wants DPoP", `READ`, `READ, "other": {"dpop_bound_access_tokens_required": "true"}`, "needs review METADATA_CHANGED"},
		{"is not read", `READ, "issuers": ["a"]`, unread, "needs review CURRENT_DOCUMENT_UNREADABLE"},
		{"was not read", unread, `READ, "issuers": ["a"]`, ""},
		{"asks for more, unread", unread + `, "challengeScopes": ["a"]`, unread + `, "challengeScopes": ["b"]`, "needs review SCOPE_ADDED"},
	}
	for _, test := range tests {
		got := classesAndReasons(Observations(refusing(t, test.old), refusing(t, test.current), Options{}))
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOnlyOAuthMovesAFingerprint(t *testing.T) {
	fingerprint := func(members string) string { return refusing(t, members).Fingerprints.Passport.Value }
	if fingerprint("") != fingerprint(`"metadata": "absent"`) || fingerprint("") != fingerprint(`"metadata": "unread"`) {
		t.Error("looking for OAuth has moved the fingerprint of a server that has none")
	}
	if fingerprint(`READ, "challengeScopes": ["a"]`) == fingerprint(`READ, "challengeScopes": ["b"]`) {
		t.Error("another scope leaves the fingerprint as it is")
	}
}

func TestABaselineKeepsIssuersThroughAnOutageOfTheMetadata(t *testing.T) {
	baseline := Baseline([]*surface.Observation{refusing(t, `READ, "issuers": ["a"]`), refusing(t, `"metadata": "unread"`)})
	got := classesAndReasons(Observations(baseline, refusing(t, `READ, "issuers": ["b"]`), Options{}))
	if got != "needs review ISSUER_ADDED" {
		t.Errorf("got %q", got)
	}
}

func TestListsAreComparedOnlyUnderTheSameScopes(t *testing.T) {
	granted := func(tools string, scopes ...string) *surface.Observation {
		listed, err := known.Protocols.Parse([]byte(`{"tools": [` + tools + `]}`))
		if err != nil {
			t.Fatal(err)
		}
		observer := surface.Observer{Authenticated: true, Scopes: scopes}
		return known.Protocols.New(surface.Target{}, observer, listed.Sections()...)
	}
	wide := granted(`{"name": "write"}`, "read", "write")
	narrow := granted("", "read")
	if got := classesAndReasons(Observations(wide, narrow, Options{})); got != "needs review OBSERVERS_DIFFER" {
		t.Errorf("got %q", got)
	}
	if Baseline([]*surface.Observation{wide, narrow}) != narrow {
		t.Error("a baseline mixes what two scopes showed")
	}
	if narrow.Fingerprints == granted("", "write").Fingerprints {
		t.Error("other scopes leave the fingerprint as it is")
	}
}
