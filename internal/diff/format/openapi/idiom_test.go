package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/openapi"
)

func ref(name string) string {
	return `{$ref: '#/components/schemas/` + name + `'}`
}

// withSchemas gives a document from [operation] some schemas among its components.
func withSchemas(content, schemas string) string {
	return strings.Replace(content, "components: {", "components: {schemas: {"+schemas+"}, ", 1)
}

func TestDiscriminators(t *testing.T) {
	const open = `{type: object, properties: {kind: {type: string}}}`
	union := func(mapping string, names ...string) string {
		var branches []string
		for _, name := range names {
			branches = append(branches, ref(name))
		}
		schema := `{oneOf: [` + strings.Join(branches, ", ") + `], discriminator: {propertyName: kind, mapping: {` + mapping + `}}}`
		return withSchemas(request(schema), "A: "+open+", B: "+open+", C: "+open)
	}
	inherited := func(maximum string) string {
		return withSchemas(request(ref("Pet")), `Pet: {type: object, discriminator: {propertyName: kind}}, `+
			`Dog: {allOf: [`+ref("Pet")+`, {properties: {age: {maximum: `+maximum+`}}}]}`)
	}
	checkEdits(t, map[string]edit{
		"a variant more":  {union("", "A", "B"), union("", "A", "B", "C"), "non_breaking OPENAPI_REQUEST_SCHEMA_CHANGED ALTERNATIVES_RELAXED"},
		"a variant fewer": {union("", "A", "B"), union("", "A"), "breaking OPENAPI_REQUEST_SCHEMA_CHANGED ALTERNATIVES_RESTRICTED"},
		"another tag":     {union("a: A", "A", "B"), union("z: A", "A", "B"), "breaking OPENAPI_REQUEST_SCHEMA_CHANGED ENUM_NARROWED"},
		"a subtype":       {inherited("9"), inherited("5"), "breaking OPENAPI_REQUEST_SCHEMA_CHANGED UPPER_BOUND_LOWERED"},
	})
}

func TestIdioms(t *testing.T) {
	const rewritten = "non_breaking OPENAPI_RESPONSE_SCHEMA_CHANGED SCHEMA_REWRITTEN"
	returns := func(schema string) string { return withSchemas(response(schema), `A: {type: object}`) }
	list := func(members string) string { return parameter(`schema: {type: array}, ` + members) }
	checkEdits(t, map[string]edit{
		"null beside allOf": {
			returns(`{allOf: [` + ref("A") + `]}`), returns(`{allOf: [` + ref("A") + `], nullable: true}`),
			"breaking OPENAPI_RESPONSE_SCHEMA_CHANGED TYPE_SET_RELAXED",
		},
		"null beside an enum": {
			returns(`{type: string, enum: [a], nullable: true}`), returns(`{type: [string, 'null'], enum: [a, null]}`), rewritten,
		},
		"null as a branch": {
			returns(`{allOf: [` + ref("A") + `], nullable: true}`), returns(`{anyOf: [` + ref("A") + `, {type: 'null'}]}`), rewritten,
		},
		"no null in a URL": {
			parameter(`schema: {type: string, nullable: true}`), parameter(`schema: {type: string}`),
			"non_breaking OPENAPI_PARAMETER_SCHEMA_CHANGED TYPE_SET_RESTRICTED",
		},
		"a property moves within allOf": {
			returns(`{allOf: [{properties: {a: {}, b: {}}}, {type: object}]}`), returns(`{allOf: [{properties: {a: {}}}, {type: object, properties: {b: {}}}]}`),
			rewritten,
		},
		"a wider integer": {
			returns(`{type: integer, format: int32}`), returns(`{type: integer, format: int64}`),
			"breaking OPENAPI_RESPONSE_SCHEMA_CHANGED FORMAT_RELAXED",
		},
		"a new property in one branch": {
			returns(`{oneOf: [{properties: {a: {}}}, {required: [b]}]}`), returns(`{oneOf: [{properties: {a: {}, c: {type: array}}}, {required: [b]}]}`),
			"non_breaking OPENAPI_RESPONSE_SCHEMA_CHANGED OPTIONAL_PROPERTY_ADDED",
		},
		"an extension": {operation(`x-a: 1`), operation(`x-a: 2`), "informational CAPABILITY_METADATA_CHANGED EXTENSION_CHANGED"},
		"a charset": {
			response(`{}`), strings.Replace(response(`{}`), "application/json", "'application/json; charset=latin1'", 1),
			"informational OPENAPI_DOCUMENT_CHANGED DOCUMENT_REWRITTEN",
		},
		"a list is joined": {list(``), list(`explode: false`), "breaking OPENAPI_PARAMETER_SCHEMA_CHANGED SERIALIZATION_CHANGED"},
		"default style":    {list(``), list(`style: form, explode: true`), "informational CAPABILITY_METADATA_CHANGED DEFAULT_WRITTEN_OUT"},
		"a string is not joined": {
			parameter(`schema: {type: string}`), parameter(`schema: {type: string}, explode: false`),
			"informational CAPABILITY_METADATA_CHANGED DEFAULT_WRITTEN_OUT",
		},
	})
}

func TestASharedComponentIsReportedOnce(t *testing.T) {
	api := func(values, words string) string {
		returns := func(schema string) string {
			return `{get: {parameters: [{$ref: '#/components/parameters/P'}], responses: {200: {content: {'*/*': {schema: ` + schema + `}}}}}}`
		}
		return document(
			`/a: `+returns(`{items: `+ref("E")+`}`)+`, /b: `+returns(ref("E"))+`, /any: `+returns(`{anyOf: [`+ref("E")+`, {type: string}]}`),
			`components: {schemas: {E: {enum: [`+values+`]}}, parameters: {P: {name: p, in: query, description: `+words+`}}}`)
	}
	var got []string
	for _, c := range formattest.Compare(t, openapi.Format{}, api("x", "old"), api("x, z", "new")) {
		got = append(got, fmt.Sprintf("%s %s %s %q %s", c.Class, c.EntityKind, c.EntityID, c.Operations, c.Example))
	}
	// The operation that took any string already is not broken.
	const want = `indeterminate component P ["GET /a" "GET /any" "GET /b"] ; breaking component E ["GET /b" "GET /a"] "z"`
	if strings.Join(got, "; ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "; "), want)
	}
}
