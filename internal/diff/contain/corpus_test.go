package contain_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/diff/contain"
)

func decode(t testing.TB, data string) any {
	t.Helper()
	v, err := canon.Decode([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// disputed has, for each label that is wrong, the value that disproves it. Where
// the label says "not contained", that is the only value of the first schema.
var disputed = map[string]string{
	"draft7 universal/items.json#6 s2SubsetEqOfs1":                `"a"`,
	"draft2020-12 universal/items.json#4 s2SubsetEqOfs1":          `"a"`,
	"draft2020-12 universal/dynamicRef.json#2 s2SubsetEqOfs1":     `"a"`,
	"draft2020-12 universal/dynamicRef.json#10 s2SubsetEqOfs1":    `"a"`,
	"draft2020-12 universal/ref.json#14 s2SubsetEqOfs1":           `{"prop1": 0}`,
	"draft2020-12 universal/anchor.json#4 s2SubsetEqOfs1":         `{"$anchor": "my_anchor1", "type": "null"}`,
	"draft2020-12 unsatisfiable/anchor.json#4 s1SubsetEqOfs2":     `{"$anchor": "my_anchor", "type": "null"}`,
	"draft2020-12 unsatisfiable/dynamicRef.json#2 s1SubsetEqOfs2": `[]`,
	"draft2020-12 nonvalid/dynamicRef.json#2 s1SubsetEqOfs2":      `["foo", "bar"]`,
}

// The labels are those of the University of Passau's containment test suite.
func TestCorpus(t *testing.T) {
	for _, c := range []struct{ file, dialect string }{{"draft7", "draft-07"}, {"draft2020-12", "2020-12"}, {"draft7", ""}} {
		var labels, decided int
		for line := range bytes.Lines(fixture.Data(t, "containment/"+c.file+".jsonl")) {
			var row struct {
				Source           string
				Schema1, Schema2 json.RawMessage
				Tests            map[string]bool
			}
			if err := json.Unmarshal(line, &row); err != nil {
				t.Fatal(err)
			}
			for label, contained := range row.Tests {
				sub := decode(t, string(row.Schema1))
				super := decode(t, string(row.Schema2))
				if label == "s2SubsetEqOfs1" {
					sub, super = super, sub
				}
				checker := contain.NewChecker(contain.Budget)
				checker.Dialect = contain.Dialects[c.dialect]
				r := checker.Counterexample(sub, super)
				labels++
				if r.Answer == contain.Unknown {
					t.Logf("undecided: %s %s %s: %s", c.file, row.Source, label, r.Reason)
					continue
				}
				decided++
				value, isDisputed := disputed[c.file+" "+row.Source+" "+label]
				agrees := contained == (r.Answer == contain.None)
				if agrees == isDisputed {
					t.Errorf("%s as %q, %s: got %+v for %s", c.file, c.dialect, label, r, line)
				}
				if isDisputed {
					v := decode(t, value)
					dialect := contain.Dialects[cmp.Or(c.dialect, "draft-07")]
					if validator(t, sub, dialect).Validate(v) != nil || (validator(t, super, dialect).Validate(v) == nil) == contained {
						t.Errorf("%s does not disprove the label of %s", value, row.Source)
					}
				}
			}
		}
		t.Logf("%s as %q: %d of %d labels decided", c.file, c.dialect, decided, labels)
		if decided < labels*99/100 {
			t.Error("that is under 99%")
		}
	}
}
