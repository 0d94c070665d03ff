package contain

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// MaxSubschemas bounds the subschemas of one schema. The validator's compiler takes time that is
// quadratic in their number.
const MaxSubschemas = 10_000

// schemaURL is the address under which the validator knows the document that it compiles.
const schemaURL = "https://schema.invalid/root.json"

// A Schema is a compiled schema. It is of use only with the [Checker] that made it.
type Schema struct {
	// failure says why the schema could not be compiled. If it is set, nothing else is.
	failure change.Reason

	formula   *formula
	validator *jsonschema.Schema

	// inexact means that the formula is good for finding examples, but not for proofs.
	inexact bool
	// hasFormat means that the formula asserts some format.
	hasFormat bool
	// dialectAssertsFormat means that the dialect is older than 2019-09.
	dialectAssertsFormat bool
}

// A formatMode says whether the keyword "format" constrains a value.
type formatMode int

const (
	assertFormats formatMode = iota
	ignoreFormats
)

// Compile prepares a value from [canon.Decode], in which a [Link] or an [Opaque] may stand for a
// subschema. Formats are asserted. Nothing is fetched: a
// subschema that is invalid, or that refers to another document, is kept as an opaque atom.
func (c *Checker) Compile(doc any) *Schema {
	if link, ok := doc.(*Link); ok {
		return c.compileLink(link)
	}
	return c.compile(doc, assertFormats)
}

func (c *Checker) compileLink(link *Link) (schema *Schema) {
	defer onBudgetSpent(func() { schema = &Schema{failure: change.ReasonSchemaAnalysisLimitReached} })
	return c.solver.follow(c.solver.linkState(link))
}

func (c *Checker) compile(doc any, formats formatMode) (schema *Schema) {
	defer onBudgetSpent(func() { schema = &Schema{failure: change.ReasonSchemaAnalysisLimitReached} })
	return c.solver.compile(doc, c.Dialect, formats)
}

func (s *solver) compile(doc any, dialect string, formats formatMode) *Schema {
	d := s.newDocument(doc)
	validator, err := d.compileInDialect(dialect)
	for err != nil {
		if !d.maskFaults(err) {
			return &Schema{failure: failureReason(d.root, err)}
		}
		validator, err = d.compileValidator()
	}

	t := &translator{
		solver:     s,
		formats:    formats,
		links:      d.links,
		resources:  d.resources,
		translated: map[scopedSchema]*formula{},
	}
	f := t.translate(validator)
	if t.hasLoop() {
		return &Schema{failure: change.ReasonReferenceLoop}
	}
	return &Schema{
		formula:              f,
		validator:            validator,
		inexact:              t.inexact,
		hasFormat:            t.hasFormat,
		dialectAssertsFormat: validator.DraftVersion < 2019,
	}
}

// A document is a private copy of a schema, which is edited until the validator can compile it.
type document struct {
	solver *solver
	root   any

	subschemas       int
	hasDynamicAnchor bool
	// resources is set once the document has compiled.
	resources []resource
	// links has the links that the document holds, by the names of their formats.
	links map[string]*linkState
	// opaqueFormats has the names of the formats that stand for opaque subschemas.
	opaqueFormats []string
}

// newDocument copies a schema, and notes what must be known before it is compiled. It gives up on
// a schema that is too large.
func (s *solver) newDocument(schema any) *document {
	d := &document{solver: s, links: map[string]*linkState{}}
	d.root = d.copyIn(schema)

	// Making the key charges for the document's size, and gives up on any number that is too
	// large for arithmetic.
	s.valueKey(d.root)

	schematree.Walk(d.root, func(_ []string, subschema map[string]any) {
		d.subschemas++
		if subschema["$dynamicAnchor"] != nil || subschema["$recursiveAnchor"] == true {
			d.hasDynamicAnchor = true
		}
		clampSizeBounds(subschema)
	})
	if d.subschemas > MaxSubschemas {
		s.giveUp()
	}
	return d
}

var sizeKeywords = []string{
	"minLength", "maxLength", "minItems", "maxItems",
	"minProperties", "maxProperties", "minContains", "maxContains",
}

// clampSizeBounds lowers each bound that is past the size of any real value. The validator keeps
// these bounds in an int, which would overflow.
func clampSizeBounds(schema map[string]any) {
	const largest = math.MaxInt / 2
	for _, keyword := range sizeKeywords {
		bound, ok := schema[keyword].(json.Number)
		if ok && canon.Rat(string(bound)).Cmp(big.NewRat(largest, 1)) > 0 {
			schema[keyword] = json.Number(strconv.Itoa(largest))
		}
	}
}

// compileInDialect makes the first attempt to compile the document, and fixes its dialect if it
// names none. See [Checker.Dialect].
func (d *document) compileInDialect(dialect string) (*jsonschema.Schema, error) {
	root, isObject := d.root.(map[string]any)
	_, named := root["$schema"]
	unnamed := isObject && !named
	if unnamed {
		root["$schema"] = cmp.Or(dialect, draft2020)
	}

	validator, err := d.compileValidator()
	_, breaksMetaschema := errors.AsType[*jsonschema.SchemaValidationError](err)
	if !unnamed || dialect != "" || !breaksMetaschema {
		return validator, err
	}

	root["$schema"] = draft7
	validator, draft7Err := d.compileValidator()
	if draft7Err == nil {
		return validator, nil
	}
	root["$schema"] = draft2020
	return nil, err
}

// compileValidator runs the validator's compiler on the document as it stands.
func (d *document) compileValidator() (*jsonschema.Schema, error) {
	s := d.solver
	s.spend(200 + 100*d.subschemas + d.subschemas*d.subschemas/200)

	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(refusingLoader{})
	compiler.AssertFormat()
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		return s.compilePattern(source), nil
	})
	for _, name := range d.opaqueFormats {
		compiler.RegisterFormat(s.opaqueFormat(name))
	}
	for _, link := range d.links {
		compiler.RegisterFormat(s.linkFormat(link))
	}
	if err := compiler.AddResource(schemaURL, d.root); err != nil {
		return nil, err
	}
	validator, err := compiler.Compile(schemaURL)
	if err != nil {
		return nil, err
	}
	d.resources, err = d.findResources(compiler)
	return validator, err
}

// A refusingLoader keeps the validator's compiler from reading a file or the network.
type refusingLoader struct{}

func (refusingLoader) Load(string) (any, error) {
	return nil, errors.New("nothing is fetched")
}

// failureReason says why a document did not compile.
func failureReason(root any, err error) change.Reason {
	loadErr, isRemote := errors.AsType[*jsonschema.LoadURLError](err)
	_, badMetaschemaURL := errors.AsType[*jsonschema.InvalidMetaSchemaURLError](err)
	_, unsupportedDraft := errors.AsType[*jsonschema.UnsupportedDraftError](err)
	remoteMetaschema := isRemote && strings.HasPrefix(schematree.Text(root, "$schema"), loadErr.URL)

	switch {
	case remoteMetaschema, badMetaschemaURL, unsupportedDraft:
		return change.ReasonUnsupportedSchemaDialect
	case isRemote:
		return change.ReasonRemoteRefNotResolved
	default:
		return change.ReasonSchemaInvalid
	}
}
