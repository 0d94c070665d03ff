package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

const pets = `openapi: 3.0.3
info: {title: Pets, version: "1"}
paths:
  /pets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      summary: Gets one.
      parameters: [{name: X-Trace, in: header, schema: {type: string}}]
      security: [{key: []}, {oauth: [read]}]
      responses:
        "200": {description: It., content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
        "404": {description: None.}
    put:
      requestBody: {required: false, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses: {"204": {description: Done.}}
  /far: {$ref: "far.yaml#/a"}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth: {type: oauth2, flows: {}}
  schemas:
    Unused: {type: string}
    Pet:
      type: object
      required: [name]
      properties:
        serial: {type: integer, readOnly: true}
        name: {type: string, maxLength: 20}
        age: {type: integer, minimum: 0, exclusiveMinimum: true}
        parent: {$ref: "#/components/schemas/Pet"}
`

func TestOpenAPIRules(t *testing.T) {
	read := func(doc string) *surface.Observation {
		o, err := observe.File([]byte(doc), "")
		if err != nil || o.Status != surface.Valid {
			t.Fatalf("%v: %+v", err, o)
		}
		return o
	}
	for _, c := range [][3]string{
		{"maxLength: 20", "maxLength: 10", "PUT breaking MAX_LENGTH_LOWERED"},
		{"maxLength: 20", "maxLength: 20, nullable: true", "GET breaking TYPE_SET_RELAXED"},
		{"required: [name]", "required: [name, serial]", "GET non_breaking REQUIRED_PROPERTY_ADDED"},
		{"required: [name]", "required: []", "GET breaking REQUIRED_PROPERTY_REMOVED"},
		{"minimum: 0, exclusiveMinimum: true", "minimum: 1, exclusiveMinimum: true", "PUT breaking LOWER_BOUND_RAISED"},
		{"in: header, schema", "in: header, required: true, schema", "GET breaking REQUIRED_PROPERTY_ADDED"},
		{"X-Trace", "x-trace", "openapi informational DOCUMENT_REWRITTEN"},
		{"{id}:\n    parameters: [{name: id", "{pet}:\n    parameters: [{name: pet", "openapi informational DOCUMENT_REWRITTEN"},
		{"required: false", "required: true", "PUT breaking REQUEST_BODY_NOW_REQUIRED"},
		{"false, content: {application/json", "false, content: {text/xml", "PUT breaking MEDIA_TYPE_REMOVED, PUT non_breaking MEDIA_TYPE_ADDED"},
		{`"204"`, `"202"`, "PUT breaking SUCCESS_RESPONSE_REMOVED, PUT indeterminate SUCCESS_RESPONSES_CHANGED"},
		{`"404"`, `"410"`, "GET non_breaking OTHER_RESPONSES_CHANGED"},
		{"[read]", "[read, write]", "GET breaking SECURITY_RESTRICTED"},
		{"[read]}", "[read]}, {}", "GET non_breaking SECURITY_RELAXED"},
		{"paths:", "security: [{key: []}]\npaths:", "* breaking PREVIOUSLY_OPEN, PUT breaking PREVIOUSLY_OPEN"},
		{"Gets one.", "Gets one. Call it first.", "GET indeterminate DESCRIPTION_CHANGED"},
		{"Gets one.", "Gets one.\n      callbacks: {a: {}}", "GET indeterminate MEMBER_CHANGED"},
		{"Unused: {type: string}", "Unused: {type: number}", "Unused indeterminate UNUSED_COMPONENT_CHANGED"},
		{`{$ref: "far.yaml#/a"}`, `{get: {responses: {}}}`, "* indeterminate INVENTORY_INCOMPLETE_ON_ONE_OR_BOTH_SIDES, GET indeterminate INVENTORY_INCOMPLETE_ON_ONE_OR_BOTH_SIDES"},
	} {
		var got []string
		edited := read(strings.Replace(pets, c[0], c[1], 1))
		for _, ch := range compare.Observations(read(pets), edited, compare.Options{}).Changes {
			got = append(got, strings.Fields(ch.EntityID)[0]+" "+string(ch.Class)+" "+string(ch.Reason))
			if ch.Class == "breaking" && strings.HasSuffix(string(ch.Code), "SCHEMA_CHANGED") && ch.Example == nil {
				t.Errorf("%s: no example", c[1])
			}
		}
		slices.Sort(got)
		if strings.Join(slices.Compact(got), ", ") != c[2] {
			t.Errorf("%s:\n got %q\nwant %s", c[1], got, c[2])
		}
	}
}
