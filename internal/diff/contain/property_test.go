package contain_test

import (
	"errors"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/schemas"
	"github.com/passport/passport/internal/diff/contain"
)

func validator(t interface{ Fatal(...any) }, doc any, dialect string) *jsonschema.Schema {
	c := jsonschema.NewCompiler()
	if dialect == contain.Dialects["draft-07"] {
		c.DefaultDraft(jsonschema.Draft7)
	}
	if err := c.AddResource("https://test.invalid/", doc); err != nil {
		t.Fatal(err)
	}
	return c.MustCompile("https://test.invalid/")
}

func TestAgainstTheValidator(t *testing.T) {
	counts := map[contain.Answer]int{}
	fixture.Property(t, func(t *rapid.T) {
		values := schemas.Values(t)
		for range 10 {
			a, b := schemas.Pair(t)
			for _, pair := range [][2]any{{a, b}, {b, a}} {
				r := contain.NewChecker(contain.Budget).Counterexample(pair[0], pair[1])
				sub := validator(t, pair[0], "")
				super := validator(t, pair[1], "")
				separates := func(v any) bool { return sub.Validate(v) == nil && super.Validate(v) != nil }
				counts[r.Answer]++
				if r.Answer == contain.Found && !separates(r.Example) {
					t.Fatalf("%s does not separate %s", canon.Encode(r.Example), canon.Encode(pair[:]))
				}
				for _, v := range values {
					if r.Answer == contain.None && separates(v) {
						t.Fatalf("%s contradicts the proof for %s", canon.Encode(v), canon.Encode(pair[:]))
					}
				}
			}
		}
	})
	proofs := counts[contain.None]
	examples := counts[contain.Found]
	undecided := counts[contain.Unknown]
	t.Logf("%d proofs, %d examples, %d undecided", proofs, examples, undecided)

	// The bounds are shares, because -short checks fewer pairs.
	decided := proofs + examples
	if min(proofs, examples)*4 <= decided || undecided*100 > decided {
		t.Error("too few were decided for the property to mean much")
	}
}

// The property above has well-formed schemas. This has any text, and the fuzzer's value.
func FuzzProofHasNoCounterexample(f *testing.F) {
	f.Add(`{"properties":{"a":{"pattern":"^b+$","maxLength":3}},"required":["a"]}`, `{"additionalProperties":{"minLength":1}}`, `{"a":"b"}`)
	f.Add(`{"prefixItems":[{"multipleOf":0.5,"minimum":1}],"items":{"$ref":"#"}}`, `{"oneOf":[{"not":{"const":[0]}},{"enum":[1]}]}`, `[1.5,[]]`)
	f.Fuzz(func(t *testing.T, subText, superText, valueText string) {
		sub, err1 := contain.Parse([]byte(subText))
		super, err2 := contain.Parse([]byte(superText))
		v, err3 := canon.Decode([]byte(valueText))
		if errors.Join(err1, err2, err3, canon.CheckDepth([]byte(valueText), canon.MaxDepth)) != nil {
			return
		}
		r := contain.NewChecker(contain.Budget/100).Counterexample(sub, super)
		accepts := func(schema, v any) (accepted, known bool) {
			c := jsonschema.NewCompiler()
			c.UseLoader(nil)
			if c.AddResource("schema.json", schema) != nil {
				return false, false
			}
			s, err := c.Compile("schema.json")
			return err == nil && s.Validate(v) == nil, err == nil
		}
		if r.Answer == contain.Found {
			v = r.Example
		}
		in, known1 := accepts(sub, v)
		also, known2 := accepts(super, v)
		if known1 && known2 && r.Answer != contain.Unknown && (in && !also) != (r.Answer == contain.Found) {
			t.Errorf("%s contradicts the answer %d", canon.Encode(v), r.Answer)
		}
	})
}
