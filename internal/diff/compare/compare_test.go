package compare_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// seen returns an observation of some tools, as in "a b", or of a list that was cut
// short, as in "a …", or of a failure, as in "!unreachable".
func seen(what string) *surface.Observation {
	s := new(surface.Section)
	observer := surface.Observer{}
	status, failed := strings.CutPrefix(what, "!")
	if failed {
		s.Protocol = surface.Protocol{
			Name:   surface.MCP,
			Status: surface.Status(status),
			Access: surface.Status(strings.TrimPrefix(status, "unreachable")),
		}
		return known.Protocols.New(surface.Target{}, observer, s)
	}
	var items []json.RawMessage
	list := surface.List{Status: surface.Complete}
	s.Protocol = surface.Protocol{Name: surface.MCP, Access: surface.Open}
	for name := range strings.FieldsSeq(what) {
		switch name {
		case "…":
			list.Status = surface.Incomplete
		case "token":
			observer.Authenticated = true
		default:
			items = append(items, []byte(`{"name":"`+name[:1]+`","description":"`+name+`"}`))
		}
	}
	s.AddListed(surface.MCPLists[0], list, items)
	for _, k := range surface.MCPLists[1:] {
		s.AddListed(k, surface.List{Status: surface.NotAdvertised}, nil)
	}
	return known.Protocols.New(surface.Target{}, observer, s)
}

func TestUnknownIsNeverRemoved(t *testing.T) {
	// The last observation of each history is compared with all that came before.
	for history, want := range map[string]string{
		"a b, b a":                       "unchanged",
		"a b, a":                         "CAPABILITY_REMOVED",
		"a b, a …":                       "INVENTORY_COMPARISON_INDETERMINATE",
		"a b, c …":                       "INVENTORY_COMPARISON_INDETERMINATE CAPABILITY_ADDED",
		"a …, a b":                       "INVENTORY_COMPARISON_INDETERMINATE",
		"a b, a …, a":                    "CAPABILITY_REMOVED",
		"a b, a2 …, a2 b":                "unchanged",
		"a b, !unreachable":              "ENDPOINT_OBSERVATION_FAILED",
		"a b, !unreachable, a b":         "unchanged",
		"a b, !unreachable, a":           "CAPABILITY_REMOVED",
		"!unreachable, a":                "baseline",
		"a b, !auth_required":            "ACCESS_NOW_REQUIRES_AUTH",
		"a b, !payment_required":         "ACCESS_NOW_REQUIRES_PAYMENT",
		"a b, !forbidden, !forbidden":    "unchanged",
		"a b, !auth_required, a":         "CAPABILITY_REMOVED ACCESS_BECAME_PUBLICLY_OBSERVABLE",
		"!auth_required, a":              "ACCESS_BECAME_PUBLICLY_OBSERVABLE",
		"a b token, a":                   "INVENTORY_COMPARISON_INDETERMINATE",
		"a b, !auth_required, a b token": "INVENTORY_COMPARISON_INDETERMINATE",
	} {
		var all []*surface.Observation
		for what := range strings.SplitSeq(history, ", ") {
			all = append(all, seen(what))
		}
		c := compare.Observations(compare.Baseline(all[:len(all)-1]), all[len(all)-1], compare.Options{})
		got := []string{strings.TrimPrefix(string(c.State), string(change.Changed))}
		for _, ch := range c.Changes {
			got = append(got, string(ch.Code))
		}
		if strings.TrimSpace(strings.Join(got, " ")) != want {
			t.Errorf("%s: got %s, want %s", history, got, want)
		}
	}
}

func TestAllThatAModelReadsIsCovered(t *testing.T) {
	const dump = `{"protocolVersion":"2025-06-18","instructions":"one","serverInfo":{"name":"s"},"capabilities":{"tools":{},"logging":{}},
		"tools":[{"name":"t","title":"two","description":"three","annotations":{"readOnlyHint":true},"icons":["four"],"future":"five","_meta":{"ui":{"resourceUri":"ui://six"}}},
			{"name":"odd","description":"\ud83d seven"}],
		"prompts":[{"name":"p","arguments":[{"name":"eight","description":"nine"}]}],"resources":[{"uri":"r://","mimeType":"ten"}]}`
	for edit, want := range map[[2]string]string{
		{"one", "1"}:                           "? INSTRUCTIONS_CHANGED",
		{"two", "2"}:                           "? TITLE_CHANGED",
		{"three", "three\U000E0041"}:           "? DESCRIPTION_CHANGED",
		{"true", "false"}:                      "? NO_LONGER_READ_ONLY",
		{"four", "4"}:                          "I METADATA_CHANGED",
		{"five", "5"}:                          "? MEMBER_CHANGED",
		{"six", "6"}:                           "? UI_RESOURCE_CHANGED",
		{"ud83d", "ud83e"}:                     "? DEFINITION_CHANGED",
		{"nine", "9"}:                          "? DESCRIPTION_CHANGED",
		{`"eight"`, `"eight","required":true`}: "B REQUIRED_PROPERTY_ADDED {}",
		{"ten", "10"}:                          "? MEMBER_CHANGED",
		{`"s"`, `"z"`}:                         "I DECLARED_IDENTITY_CHANGED",
		{`,"logging":{}`, ""}:                  "? SERVER_CAPABILITY_WITHDRAWN",
		{"2025-06-18", "2025-11-25"}:           "? NEGOTIATED_REVISION_CHANGED",
	} {
		old := parse(t, dump)
		current := parse(t, strings.Replace(dump, edit[0], edit[1], 1))
		got := verdicts(compare.Observations(old, current, compare.Options{}))
		if got != want || old.Fingerprint() == current.Fingerprint() {
			t.Errorf("%s: got %s, want %s", edit[0], got, want)
		}
	}
}

// The vector is in docs/reference/formats.md, for other implementations.
func TestFingerprintVector(t *testing.T) {
	o := parse(t, `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},`+
		`"tools":[{"name":"a","inputSchema":{"required":["y","x"],"maximum":1.0}}]}`)
	digest := canon.Hash([]byte(`{"inputSchema":{"maximum":1,"required":["x","y"]},"name":"a"}`))
	part := `{"access":"open","digests":["mcp.tool ` + digest + ` a"],"evidence":"observed",` +
		`"inventories":{"mcp.prompt":"not_advertised","mcp.resource":"not_advertised",` +
		`"mcp.resource_template":"not_advertised","mcp.tool":"complete"},` +
		`"revision":"2025-11-25","server":[null,{"tools":{}},null],"status":"valid"}`
	projection := `{"authenticated":false,"clientCapabilities":{},"parts":{"mcp":"` + canon.Hash([]byte(part)) +
		`"},"projectionVersion":"passport-surface-v1"}`
	got := o.Fingerprints.Passport.Value
	if got != canon.Hash([]byte(projection)) {
		t.Errorf("got %s", got)
	}

	// The same observation, as another recipe would have saved it, is no drift.
	saved, err := canon.Format(o)
	if err != nil {
		t.Fatal(err)
	}
	toOlder := strings.NewReplacer("surface-v1", "surface-v0", o.Fingerprints.Passport.Value, digest, digest, "other")
	older := toOlder.Replace(string(saved))
	c := compare.Observations(parse(t, older), o, compare.Options{})
	if c.State != change.Unchanged {
		t.Errorf("got %+v", c)
	}
}

func TestWordDiffHasBothTexts(t *testing.T) {
	texts := rapid.StringOf(rapid.SampledFrom([]rune("ab  \n漢字")))
	fixture.Property(t, func(t *rapid.T) {
		before := texts.Draw(t, "before")
		after := texts.Draw(t, "after")
		sides := map[change.SpanOp]string{}
		for _, span := range change.Words(before, after) {
			for _, side := range []change.SpanOp{change.Delete, change.Insert} {
				if span.Op == side || span.Op == change.Equal {
					sides[side] += span.Text
				}
			}
		}
		if sides[change.Delete] != before || sides[change.Insert] != after {
			t.Fatalf("got %q", sides)
		}
	})
}
