package contain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// MaxSubschemas bounds one schema. The validator's compiler is quadratic in them.
const MaxSubschemas = 10_000

const (
	schemaURL = "https://schema.invalid/root.json"
	draft7    = "http://json-schema.org/draft-07/schema#"
	draft2020 = "https://json-schema.org/draft/2020-12/schema"
)

// Dialects are the $schema URLs of the dialects that a user may name.
var Dialects = map[string]string{"draft-07": draft7, "2019-09": "https://json-schema.org/draft/2019-09/schema", "2020-12": draft2020}

// MaxSize bounds a schema's file.
const MaxSize = 16 << 20

// Parse reads a schema's file.
func Parse(data []byte) (any, error) {
	if err := canon.CheckDepth(data, canon.MaxDepth); err != nil {
		return nil, err
	}
	doc, err := canon.Decode(data)
	if k := kindOf(doc); err == nil && k != objectKind && k != booleanKind {
		return nil, errors.New("a schema is an object, true or false")
	}
	// As a schema, each of these would accept everything.
	members, _ := doc.(map[string]any)
	constrains := slices.ContainsFunc(slices.Collect(maps.Keys(members)), func(k string) bool { return schematree.RoleOf(k) > schematree.Annotation })
	for _, name := range []string{"tools", "inputSchema", "schemaVersion", "openapi"} {
		if members[name] != nil && !constrains {
			return nil, fmt.Errorf("it has %q and no keyword, so it is not a bare schema; leave out --schema to compare whole interfaces", name)
		}
	}
	return doc, err
}

// A Schema is a compiled schema, of use only with the [Checker] that made it.
type Schema struct {
	validator *jsonschema.Schema // nil if only the formula defines it
	formula   *formula
	failure   change.Reason // why it could not be compiled
	// inexact means that the formula is good for finding examples, but not for proofs.
	inexact                  bool
	hasFormat, assertsFormat bool
}

// Compile prepares a value from [canon.Decode]. Formats are asserted. Nothing is
// fetched: a part that is invalid or refers elsewhere is kept as an unknown.
func (c *Checker) Compile(doc any) *Schema { return c.compile(doc, true) }

func (c *Checker) compile(doc any, formats bool) (s *Schema) {
	defer c.s.withinBudget(func() { s = &Schema{failure: change.ReasonSchemaAnalysisLimitReached} })
	doc = schematree.Clone(doc)
	survey := c.s.survey(doc)
	root, _ := doc.(map[string]any)
	_, declared := root["$schema"]
	if root != nil && !declared {
		root["$schema"] = cmp.Or(c.Dialect, draft2020)
	}
	unknowns := survey.maskUnread()
	validator, err := c.s.build(doc, survey, unknowns)
	if root != nil && !declared && c.Dialect == "" && errors.As(err, new(*jsonschema.SchemaValidationError)) {
		root["$schema"] = draft7
		if validator, _ = c.s.build(doc, survey, unknowns); validator != nil {
			err = nil
		} else {
			root["$schema"] = draft2020
		}
	}
	for err != nil {
		masked := mask(doc, err)
		if len(masked) == 0 {
			return &Schema{failure: failureOf(doc, err)}
		}
		unknowns = append(unknowns, masked...)
		validator, err = c.s.build(doc, survey, unknowns)
	}
	t := &translator{solver: c.s, survey: survey, formats: formats, done: map[*jsonschema.Schema]*formula{}}
	f := t.translate(validator)
	return &Schema{validator: validator, formula: f, inexact: t.inexact, hasFormat: t.hasFormat, assertsFormat: validator.DraftVersion < 2019}
}

// A survey is what must be known of a document before it is compiled.
type survey struct {
	subschemas int
	// dynamicAnchors counts them by name, and $recursiveAnchor under "".
	dynamicAnchors map[string]int
	unread         []map[string]any // the schemas that refer as [Unread] does
	identifies     bool             // some schema has a URL of its own
}

func (s *solver) survey(doc any) survey {
	v := survey{dynamicAnchors: map[string]int{}}
	s.key(doc) // which gives up on a number that is too large for arithmetic
	schematree.Walk(doc, func(_ []string, schema map[string]any) {
		v.subschemas++
		v.identifies = v.identifies || schema["$id"] != nil || schema["id"] != nil
		if strings.HasPrefix(schematree.Text(schema, "$ref"), unreadURL) {
			v.unread = append(v.unread, schema)
		}
		if name, ok := schema["$dynamicAnchor"].(string); ok || schema["$recursiveAnchor"] == true {
			v.dynamicAnchors[name]++
		}
		// The validator would wrap round a size that is past any real one.
		for _, keyword := range strings.Fields("Length Items Properties Contains") {
			for _, bound := range []string{"min" + keyword, "max" + keyword} {
				if n, ok := schema[bound].(json.Number); ok && canon.Rat(string(n)).Cmp(big.NewRat(math.MaxInt/2, 1)) > 0 {
					schema[bound] = json.Number(fmt.Sprint(math.MaxInt / 2))
				}
			}
		}
	})
	if v.subschemas > MaxSubschemas {
		s.giveUp()
	}
	return v
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.New("nothing is fetched") }

func (s *solver) build(doc any, v survey, unknowns []string) (*jsonschema.Schema, error) {
	s.spend(200 + 100*v.subschemas + v.subschemas*v.subschemas/200)
	c := jsonschema.NewCompiler()
	c.UseLoader(noLoader{})
	c.AssertFormat()
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return s.compilePattern(source), nil })
	for _, name := range unknowns {
		c.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error {
			s.doubtful(strings.TrimPrefix(name, unknownPrefix))
			return nil
		}})
	}
	if err := c.AddResource(schemaURL, doc); err != nil {
		return nil, err
	}
	return c.Compile(schemaURL)
}

// listed returns values among which are all that the schema accepts, if it has such a list.
func (s *Schema) listed() ([]any, bool) { return listed(s.validator) }

func listed(s *jsonschema.Schema) (values []any, ok bool) {
	switch {
	case s == nil:
		return nil, false
	case s.Const != nil:
		return []any{*s.Const}, true
	case s.Enum != nil:
		return s.Enum.Values, true
	}
	for _, branch := range slices.Concat(s.AnyOf, s.OneOf) {
		var more []any
		if more, ok = listed(branch); !ok {
			return nil, false
		}
		values = append(values, more...)
	}
	return values, ok
}

// dependsOnDialect reports whether a document that names no dialect is written as
// for draft-07, which ignores the neighbours of a $ref, and has such neighbours.
func dependsOnDialect(doc any) (depends bool) {
	_, named := schematree.At(doc, "$schema")
	schematree.Walk(doc, func(_ []string, schema map[string]any) {
		ref, _ := schema["$ref"].(string)
		for keyword := range schema {
			constrains := schematree.RoleOf(keyword) > schematree.Annotation && keyword != "$ref" && keyword != "definitions"
			depends = depends || constrains && strings.Contains(ref, "/definitions/")
		}
	})
	return depends && !named
}

func (s *solver) validate(schema *Schema, v any) bool {
	if schema.validator == nil {
		return s.holds(schema.formula, v)
	}
	return schema.validator.Validate(v) == nil
}

// Validate makes the solver an extension of each compiled schema, so that the
// validator, which can take exponential time, draws on the budget too.
func (s *solver) Validate(_ *jsonschema.ValidatorContext, v any) {
	list, _ := v.([]any)
	object, _ := v.(map[string]any)
	s.spend(5 + len(list) + len(object))
}
