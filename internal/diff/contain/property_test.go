package contain_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/diff/contain"
)

// Schemas and values are drawn from one small world, so that they often meet.
var (
	names   = []string{"a", "b", "ab"}
	scalars = []any{nil, true, false, "", "a", "b", "ab", "ba", "aaa", "0", number(-1), number(0), number(0.5), number(1), number(1.5), number(2), number(3), number(6)}
)

func number(n float64) any { return json.Number(fmt.Sprint(n)) }

func pick[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "") }

func several(t *rapid.T, least int, one func() any) []any {
	list := make([]any, rapid.IntRange(least, 3).Draw(t, ""))
	for i := range list {
		list[i] = one()
	}
	return list
}

func value(t *rapid.T, depth int) any {
	choice := pick(t, 0, 1, 2)
	switch {
	case depth > 0 && choice == 1:
		return several(t, 0, func() any { return value(t, depth-1) })
	case depth > 0 && choice == 2:
		object := map[string]any{}
		several(t, 0, func() any {
			object[pick(t, "a", "b", "ab", "c")] = value(t, depth-1)
			return nil
		})
		return object
	}
	return pick(t, scalars...)
}

func schema(t *rapid.T, depth int) any {
	s := map[string]any{}
	if pick(t, 0, 1, 2, 3, 4, 5, 6, 7) == 7 {
		return pick(t, true, false)
	}
	several(t, 1, func() any {
		maps.Copy(s, keyword(t, depth))
		return nil
	})
	return s
}

func keyword(t *rapid.T, depth int) map[string]any {
	one := func(name string, v any) map[string]any { return map[string]any{name: v} }
	same := func() any { return schema(t, depth-1) }
	part := func() any {
		if pick(t, 0, 1, 2, 3, 4) == 4 {
			return one("$ref", "#")
		}
		return same()
	}
	switch rapid.IntRange(0, map[bool]int{true: 17, false: 9}[depth > 0]).Draw(t, "") {
	case 0:
		return one("type", pick[any](t, "object", "array", "string", "integer", "number", "boolean", []any{"string", "null"}))
	case 1:
		return one("enum", []any{value(t, 1), "other"})
	case 2:
		return one(pick(t, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), number(pick(t, 0, 0.5, 1, 2)))
	case 3:
		return one("multipleOf", number(pick(t, 0.5, 1.5, 2, 3)))
	case 4, 5:
		return one(pick(t, "min", "max")+pick(t, "Length", "Items", "Properties", "Contains"), number(pick[float64](t, 0, 1, 2)))
	case 6:
		return one("pattern", pick(t, "^a", "b$", "^[ab]*$", `\d`, "^a{2,}$", `\ba\b`))
	case 7:
		return one("uniqueItems", true)
	case 8:
		return one("required", []any{pick(t, names...)})
	case 9:
		return one("dependentRequired", one(pick(t, names...), []any{pick(t, names...)}))
	case 10:
		return one(pick(t, "anyOf", "oneOf", "allOf"), several(t, 1, same))
	case 11:
		return one("not", same())
	case 12:
		return map[string]any{"if": same(), pick(t, "then", "else"): same()}
	case 13:
		return one("properties", map[string]any{pick(t, names...): part(), pick(t, names...): part()})
	case 14:
		return one(pick(t, "items", "contains", "additionalProperties", "unevaluatedItems", "unevaluatedProperties"), part())
	case 15:
		return one("prefixItems", several(t, 1, part))
	case 16:
		return one("patternProperties", one(pick(t, "^a", "b$"), part()))
	}
	return pick(t, one("propertyNames", same()), one("dependentSchemas", one("a", same())))
}

// edited returns a schema with one keyword added or removed, somewhere.
func edited(t *rapid.T, doc any) any {
	doc = schematree.Clone(doc)
	var places []map[string]any
	schematree.Walk(doc, func(_ []string, s map[string]any) { places = append(places, s) })
	if len(places) == 0 {
		return schema(t, 2)
	}
	maps.Copy(pick(t, places...), keyword(t, 1))
	return doc
}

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
		values := append(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) any { return value(t, 2) }), 150, 150).Draw(t, "values"), scalars...)
		for range 10 {
			a := schema(t, 2)
			b := pick(t, edited(t, a), schema(t, 2))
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
