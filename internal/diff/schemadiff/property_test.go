package schemadiff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/schemas"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

func validator(t *rapid.T, schema any) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("https://test.invalid/", schema); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("https://test.invalid/")
}

// The validator reads the schemas as they are written. Every example must separate them. A strict
// comparison that finds nothing is a proof, and all but a few of its breaks are laid to an edit.
func TestAgainstTheValidator(t *testing.T) {
	var breaks, unexplained, proofs int
	fixture.Property(t, func(t *rapid.T) {
		values := schemas.Values(t)
		for range 5 {
			old, current := schemas.Pair(t)
			both := string(canon.Encode([]any{old, current}))
			oldValidator := validator(t, old)
			currentValidator := validator(t, current)
			separates := func(v any) bool { return oldValidator.Validate(v) == nil && currentValidator.Validate(v) != nil }

			for _, strict := range []bool{false, true} {
				changes := (&schemadiff.Judge{Strict: strict}).Inputs(old, current)
				for _, c := range changes {
					example, _ := canon.Decode(c.Example)
					mayBeLenient := !strict && strings.Contains(both, "oneOf")
					if c.Class == change.Breaking && !separates(example) && !mayBeLenient {
						t.Fatalf("%s does not separate %s", c.Example, both)
					}
				}
				if !strict {
					continue
				}
				i := slices.IndexFunc(changes, func(c change.Change) bool { return c.Class.AtLeast(change.Indeterminate) })
				switch {
				case i < 0 && slices.ContainsFunc(values, separates):
					t.Fatalf("a value contradicts the proof for %s", both)
				case i < 0:
					proofs++
				case changes[i].Class == change.Breaking:
					breaks++
					if changes[i].Path == "$" && changes[i].Before == nil && !strings.Contains(both, "unevaluated") {
						unexplained++
						t.Logf("no edit explains %s for %s", changes[i].Example, both)
					}
				}
			}
		}
	})
	t.Logf("%d proofs, %d breaks, %d of them laid to no edit", proofs, breaks, unexplained)
	if min(proofs, breaks)*5 < proofs+breaks || unexplained*50 > breaks {
		t.Error("too few were decided, or explained")
	}
}
