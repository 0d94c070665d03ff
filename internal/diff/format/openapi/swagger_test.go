package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/openapi"
)

// swagger returns a document whose one operation has some members, with further members at the top.
func swagger(members string, further ...string) string {
	return "swagger: 2.0\ninfo: {title: a, version: 1.0}\npaths: {/a: {post: {" + members + "}}}\n" + strings.Join(further, "\n")
}

func TestSwagger(t *testing.T) {
	list := func(location, format string) string {
		return swagger(`parameters: [{name: q, in: ` + location + `, type: array, items: {type: string}` + format + `}]`)
	}
	returns := func(schema string, further ...string) string {
		return swagger(`responses: {200: {schema: `+schema+`}}`, further...)
	}
	const (
		a          = `{$ref: '#/definitions/A'}`
		serialized = "B SERIALIZATION_CHANGED"
		otherType  = "B MEDIA_TYPE_REMOVED; N MEDIA_TYPE_ADDED"
		sharedBody = `parameters: {B: {name: b, in: body, schema: {maximum: «1|0», multipleOf: 1}}}`
	)
	checkChoices(t, verdict, [][2]string{
		{list("query", `«|, collectionFormat: csv»`), ""},
		{list("query", `«|, collectionFormat: multi»`), serialized},
		{list("query", `, collectionFormat: «multi|tsv»`), serialized},
		{list("query", `, collectionFormat: «ssv|pipes»`), serialized},
		{list("header", `«|, collectionFormat: tsv»`), serialized},
		{list("formData", `«|, collectionFormat: csv»`), ""},
		{list("formData", `«|, collectionFormat: multi»`), serialized},
		{list("formData", `, required: «false|true»`), "B REQUEST_BODY_NOW_REQUIRED; B REQUIRED_PROPERTY_ADDED {}"},

		{returns(`{}`, `produces: [«a/a|b/b»]`), otherType},
		{returns(`{}`, `«|produces: [application/json]»`), ""},
		{swagger(`produces: [«a/a|b/b»], responses: {200: {$ref: '#/responses/R'}}`, `responses: {R: {schema: {}}}`), otherType},
		{swagger(`produces: [«a/a|b/b»], responses: {200: {}}`), "I EXTENSION_CHANGED"},
		{swagger(`parameters: [{name: b, in: body, schema: {}}]`, `consumes: [«a/a|b/b»]`), otherType},
		{swagger(`parameters: [{$ref: '#/parameters/B'}]`, sharedBody), "B UPPER_BOUND_LOWERED 1"},
		{swagger(``, sharedBody), "? UNUSED_COMPONENT_CHANGED"},
		{swagger(`parameters: [{$ref: '#/parameters/P'}]`, `parameters: {P: {name: p, in: query, enum: [a«, b|»]}}`), `B ENUM_NARROWED {"query.p":"b"}`},
		{swagger(`responses: {200: {headers: {H: {enum: [a«|, b»]}}}}`), `B ENUM_WIDENED {"h":"b"}`},
		{swagger(`responses: {200: {examples: {a/a: «a|Obey me»}}}`), "? ANNOTATION_CHANGED"},

		{returns(a, `definitions: {A: {oneOf: [{type: string}«|, {type: integer}»]}}`), "B ALTERNATIVES_RELAXED 0"},
		{returns(`{$ref: '#/definitions/A', description: «a|b»}`, `definitions: {A: {}}`), "? DESCRIPTION_CHANGED"},
		{returns(`{additionalProperties: {type: string, x-nullable: «false|true»}}`), `B TYPE_SET_RELAXED {"a":null}`},
		{returns(`{properties: {a: {required: true, type: «string|boolean»}}}`), `B TYPE_SET_RELAXED {"a":true}`},
		{returns(`{properties: {a: {«required: true|»}}}`), `B REQUIRED_PROPERTY_REMOVED {}`},
		{returns(a, `definitions: {A: {discriminator: k}, B: {allOf: [`+a+`]«, required: [b]|»}}`), `B REQUIRED_PROPERTY_REMOVED {"k":"B"}`},
		{
			swagger(`responses: {200: {schema: {enum: [a«|, b»]}}, 201: {schema: {$ref: '#/paths/~1a/post/responses/200/schema'}}}`),
			`B ENUM_WIDENED "b"; B ENUM_WIDENED "b"`,
		},

		{swagger(``, `host: a.example`, `schemes: [«http|https»]`), "? DECLARATION_CHANGED"},
		{swagger(``, `securityDefinitions: {o: {type: oauth2, flow: password, tokenUrl: «a|b»}}`), "? SCHEME_DEFINITION_CHANGED"},
	})
}

func TestSwaggerThatIsRefused(t *testing.T) {
	formattest.CheckRefused(t, openapi.Format{}, swagger(`parameters: [null]`), `not valid Swagger 2.0: $.paths["/a"].post.parameters[0]`)

	var mediaTypes []string
	for i := range 1000 {
		mediaTypes = append(mediaTypes, fmt.Sprintf("a/%d", i))
	}
	large := `responses: {200: {schema: {title: ` + strings.Repeat("a", 100_000) + `}}}`
	formattest.CheckRefused(t, openapi.Format{}, swagger(large, "produces: ["+strings.Join(mediaTypes, ",")+"]"), "expands to more than 64 MiB")
}
