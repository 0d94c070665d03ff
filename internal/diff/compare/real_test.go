package compare_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

var releases = []string{
	"everything@2025.4.28",
	"everything@2025.9.25",
	"everything@2026.1.26",
	"everything@2026.8.31",
	"everything@2026.8.31+clientcaps",
	"filesystem@2025.3.28",
	"filesystem@2025.3.28+zod4",
	"filesystem@2025.8.21",
	"filesystem@2025.8.21+zod4",
	"filesystem@2026.1.14",
	"filesystem@2026.8.31",
}

func release(t testing.TB, name string) *surface.Observation {
	return parse(t, string(fixture.Data(t, "inventories/server-"+name+".json")))
}

func between(t *testing.T, old, current string) *change.Comparison {
	return compare.Observations(release(t, old), release(t, current), compare.Options{})
}

func TestEveryRealSchemaPairIsDecided(t *testing.T) {
	versions := map[string][]any{}
	for _, name := range releases {
		for _, tool := range release(t, name).Sections()[0].Of(surface.Tool) {
			for _, slot := range []string{"inputSchema", "outputSchema"} {
				key := name[:strings.Index(name, "@")] + tool.Key + slot
				schema, found := schematree.At(tool.Normal(), slot)
				same := func(v any) bool { return reflect.DeepEqual(v, schema) }
				if found && !slices.ContainsFunc(versions[key], same) {
					versions[key] = append(versions[key], schema)
				}
			}
		}
	}
	pairs := 0
	for key, schemas := range versions {
		for i, a := range schemas {
			for _, b := range slices.Delete(slices.Clone(schemas), i, i+1) {
				pairs++
				if contain.NewChecker(contain.Budget).Counterexample(a, b).Answer == contain.Unknown {
					t.Errorf("%s: undecided for %v and %v", key, a, b)
				}
			}
		}
	}
	t.Logf("%d ordered pairs", pairs)
	if pairs < 100 {
		t.Error("that is too few")
	}
	for _, a := range releases {
		for _, b := range releases {
			for _, ch := range between(t, a, b).Changes {
				wrongExample := strings.Contains(string(ch.Code), "SCHEMA") && (ch.Class == change.Breaking) != (ch.Example != nil)
				if wrongExample || schemadiff.Doubt(ch.Reason) != string(ch.Reason) {
					t.Errorf("%s to %s: %+v", a, b, ch)
				}
			}
		}
	}
}

// The rules for open objects and for unchanged parts are in TestSchemaRules, and
// those for observing in package observe.
func TestWhatRealServersTaught(t *testing.T) {
	for lesson, c := range map[string]struct {
		old, current string
		want         string // It is one of the verdicts.
	}{
		"a change of dialect alone": {
			old:     "filesystem@2025.8.21",
			current: "filesystem@2026.1.14",
			want:    "I SCHEMA_DIALECT_CHANGED",
		},
		"hints flip": {old: "filesystem@2026.1.14", current: "filesystem@2026.8.31", want: "? NOW_DESTRUCTIVE"},
		"instructions are rewritten": {
			old:     "everything@2025.9.25",
			current: "everything@2026.1.26",
			want:    "? INSTRUCTIONS_CHANGED",
		},
		"a new optional parameter": {
			old:     "filesystem@2025.3.28",
			current: "filesystem@2025.8.21",
			want:    "N OPTIONAL_PROPERTY_ADDED",
		},
		"an edit that only closes the object": {
			old:     "filesystem@2026.1.14",
			current: "filesystem@2025.8.21",
			want:    "N OBJECT_CLOSED",
		},
		"an update empties every schema": {
			old:     "filesystem@2025.8.21",
			current: "filesystem@2025.8.21+zod4",
			want:    "? SCHEMA_COLLAPSED",
		},
	} {
		got := verdicts(between(t, c.old, c.current))
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s among %s", lesson, c.want, got)
		}
	}

	renamed := between(t, "everything@2025.9.25", "everything@2026.1.26")
	printed := report.Style{}.Changes(renamed.Changes, nil)
	if renamed.Counts.Breaking != 113 || !strings.Contains(printed, "100 resources: removed") ||
		strings.Count(printed, "\n") > 120 {
		t.Errorf("113 removals are shown as:\n%s", printed)
	}
	inventory := string(fixture.Data(t, "inventories/server-everything@2026.8.31.json"))
	moved := parse(t, strings.Replace(inventory, `"get-sum"`, `"add-up"`, 1))
	ch := compare.Observations(release(t, "everything@2026.8.31"), moved, compare.Options{}).Changes[0]
	if ch.Class != change.Breaking || ch.RenamedTo != "add-up" {
		t.Errorf("a rename is %+v", ch)
	}
	notes := between(t, "filesystem@2025.3.28", "filesystem@2025.8.21").Notes
	if len(notes) != 1 || notes[0].Code != "VERSION_UNCHANGED" {
		t.Errorf("an unchanged version gives %v", notes)
	}
}

// BenchmarkCompare parses and compares two real releases, with their tools repeated.
func BenchmarkCompare(b *testing.B) {
	repeated := func(name string, times int) []byte {
		var tools []json.RawMessage
		for i := range times {
			for _, tool := range release(b, name).Sections()[0].Of(surface.Tool) {
				renamed := strings.Replace(string(tool.Definition), `"name": "`, fmt.Sprintf(`"name": "%d`, i), 1)
				tools = append(tools, []byte(renamed))
			}
		}
		data, _ := json.Marshal(map[string]any{"tools": tools})
		return data
	}
	for _, times := range []int{1, 10, 100, 1000} {
		old := string(repeated("filesystem@2025.8.21", times))
		current := string(repeated("filesystem@2026.8.31", times))
		b.Run(fmt.Sprint(14*times, "_tools"), func(b *testing.B) {
			for b.Loop() {
				c := compare.Observations(parse(b, old), parse(b, current), compare.Options{})
				if c.Counts.Breaking != times {
					b.Fatal(c.Summary)
				}
			}
		})
	}
}
