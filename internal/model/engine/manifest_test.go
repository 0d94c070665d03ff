package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/model/engine"
)

var manifest = (&example.Engine{Slug: "alpha", Name: "Alpha", Version: "1.0.0", Markets: "US"}).Manifest(false)

func TestReferenceManifest(t *testing.T) {
	if m, err := engine.ParseManifest(fixture.Data(t, "engine/manifest.json")); err != nil || m.Engine.Slug != "example-value" {
		t.Error(m, err)
	}
}

func TestManifestRules(t *testing.T) {
	rules := []struct{ old, replacement, path string }{
		{`"schema_version": "0.1"`, `"schema_version": "0.2"`, "$.schema_version"},
		{`"name": "Alpha"`, `"name": "Alpha", "name": "Beta"`, "$.engine.name"},
		{`"type": "none"`, `"type": "github_commit", "repository": "a/b"`, "$.engine.version_source.commit"},
		{`"display_name"`, `"Twitter": "x", "display_name"`, "$.owner.Twitter"},
		{`["US"]`, `["US", "CH"]`, "$.strategy.markets[1]"},
		{`["equity"]`, `["crypto"]`, "$.strategy.asset_classes"},
		{`"remote_mcp"`, `"stdio"`, "$.protocol.transport"},
		{`"authentication": "none"`, `"authentication": "oauth"`, "$.protocol.authentication"},
		{`"engine.health", `, ``, "$.capabilities.tools"},
		{`"engine.describe"`, `"place_order", "engine.describe"`, "$.capabilities.tools[0]"},
		{`"writes": []`, `"writes": ["notes"]`, "$.permissions.writes"},
		{`"money_authority": false`, `"money_authority": true`, "$.permissions.money_authority"},
		{`, "network_proxy"`, ``, "$.forbidden_capabilities"},
		{`, "INSUFFICIENT_DATA"`, ``, "$.decision_contract.decisions"},
		{`"RESEARCH"`, `"SELL"`, "$.decision_contract.decisions[0]"},
		{`output-v0`, `output-v1`, "$.decision_contract.output_schema"},
		{`"data_as_of_required": true`, `"data_as_of_required": false`, "$.decision_contract.data_as_of_required"},
		{`"engine_version_required": true`, `"engine_version_required": false`, "$.decision_contract.engine_version_required"},
	}
	paths := func(document string) (found []string) {
		_, err := engine.ParseManifest([]byte(document))
		faults, _ := errors.AsType[engine.Faults](err)
		for _, f := range faults {
			found = append(found, f.Path)
		}
		return slices.Compact(found)
	}
	everything := manifest
	for _, r := range rules {
		got := paths(strings.Replace(manifest, r.old, r.replacement, 1))
		if !slices.Equal(got, []string{r.path}) {
			t.Errorf("%s: faults at %v, want %s", r.replacement, got, r.path)
		}
		everything = strings.Replace(everything, r.old, r.replacement, 1)
	}
	reported := paths(everything)
	if len(reported) != len(rules) {
		t.Errorf("%d faults at once are reported as %v", len(rules), reported)
	}
	for _, slug := range []string{"ab", "Alpha", "a--b", "-abc", "a_b", "../x", "aux", "com1", "엔진", strings.Repeat("a", 41)} {
		got := paths(strings.Replace(manifest, "alpha", slug, 1))
		if !slices.Equal(got, []string{"$.engine.slug"}) {
			t.Errorf("the slug %q has faults at %v", slug, got)
		}
	}
}

func FuzzManifestKeepsItsHash(f *testing.F) {
	f.Add([]byte(manifest))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := engine.ParseManifest(data)
		if err != nil {
			return
		}
		if recorded, err := engine.RecordedManifest(m.Canonical); err != nil || recorded.Hash() != m.Hash() {
			t.Errorf("%s is not read back: %v", m.Canonical, err)
		}
	})
}
