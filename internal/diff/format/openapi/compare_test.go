package openapi_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/openapi"
)

const schemes = `components: {securitySchemes: {key: {type: apiKey, in: header, name: K}, oauth: {type: oauth2}}}`

// operation returns a document whose one operation has some members.
func operation(members string) string {
	return document(`/a: {post: {`+members+`}}`, schemes)
}

func parameter(members string) string {
	return operation(`parameters: [{name: p, in: query, ` + members + `}]`)
}

func request(schema string) string {
	return operation(`requestBody: {content: {application/json: {schema: ` + schema + `}}}`)
}

func response(schema string) string {
	return operation(`responses: {200: {content: {application/json: {schema: ` + schema + `}}}}`)
}

// An edit is two documents, and the changes between them as [formattest.CheckChanges] takes them.
type edit struct{ old, current, want string }

func checkEdits(t *testing.T, edits map[string]edit) {
	for name, e := range edits {
		t.Run(name, func(t *testing.T) {
			formattest.CheckChanges(t, openapi.Format{}, e.old, e.current, e.want)
		})
	}
}

func TestOperations(t *testing.T) {
	byID := func(name string) string {
		return document(`'/a/{` + name + `}': {get: {parameters: [{name: ` + name + `, in: path}]}}`)
	}
	checkEdits(t, map[string]edit{
		"unchanged": {request(`{type: string}`), request(`{type: string}`), ""},
		"added": {
			document(``), document(`/a: {get: {}}`),
			"non_breaking OPENAPI_OPERATION_ADDED CURRENTLY_PRESENT_PREVIOUSLY_ABSENT_COMPLETE_INVENTORIES",
		},
		"removed": {
			document(`/a: {get: {}}`), document(``),
			"breaking OPENAPI_OPERATION_REMOVED PREVIOUSLY_PRESENT_CURRENTLY_ABSENT_COMPLETE_INVENTORIES",
		},
		"described": {
			operation(`summary: a`), operation(`summary: b`),
			"indeterminate CAPABILITY_DESCRIPTION_CHANGED DESCRIPTION_CHANGED",
		},
		"a renamed path variable": {byID("id"), byID("name"), "informational OPENAPI_DOCUMENT_CHANGED DOCUMENT_REWRITTEN"},
		"moved to another file": {
			document(`/a: {get: {}}`), document(`/a: {$ref: other.yaml}`),
			"indeterminate INVENTORY_COMPARISON_INDETERMINATE INVENTORY_INCOMPLETE_ON_ONE_OR_BOTH_SIDES; " +
				"indeterminate INVENTORY_COMPARISON_INDETERMINATE INVENTORY_INCOMPLETE_ON_ONE_OR_BOTH_SIDES",
		},
		"other servers": {
			document(``, `servers: [{url: /v1}]`), document(``, `servers: [{url: /v2}]`),
			"indeterminate OPENAPI_SERVERS_CHANGED DECLARATION_CHANGED",
		},
	})
}

func TestRequests(t *testing.T) {
	viaComponent := func(schema string) string {
		return document(`/a: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}}}}`,
			`components: {schemas: {A: `+schema+`}}`)
	}
	in30 := func(content string) string { return strings.Replace(content, "3.1.0", "3.0.3", 1) }
	checkEdits(t, map[string]edit{
		"an optional parameter": {
			operation(``), parameter(`required: false`),
			"non_breaking OPENAPI_PARAMETER_SCHEMA_CHANGED OPTIONAL_PROPERTY_ADDED",
		},
		"a required parameter": {
			operation(``), parameter(`required: true`),
			"breaking OPENAPI_PARAMETER_SCHEMA_CHANGED REQUIRED_PROPERTY_ADDED",
		},
		"a narrower parameter": {
			parameter(`schema: {enum: [a, b]}`), parameter(`schema: {enum: [a]}`),
			"breaking OPENAPI_PARAMETER_SCHEMA_CHANGED ENUM_NARROWED",
		},
		"a parameter in another file": {
			parameter(`required: true`), operation(`parameters: [{$ref: other.yaml}]`),
			"indeterminate INVENTORY_COMPARISON_INDETERMINATE REMOTE_REF_NOT_RESOLVED",
		},
		"a required body": {
			operation(``), operation(`requestBody: {required: true}`),
			"breaking OPENAPI_REQUEST_BODY_CHANGED REQUEST_BODY_NOW_REQUIRED",
		},
		"a wider body": {
			request(`{enum: [a]}`), request(`{enum: [a, b]}`),
			"non_breaking OPENAPI_REQUEST_SCHEMA_CHANGED ENUM_WIDENED",
		},
		"a narrower component": {
			viaComponent(`{maximum: 9}`), viaComponent(`{maximum: 5}`),
			"breaking OPENAPI_REQUEST_SCHEMA_CHANGED UPPER_BOUND_LOWERED",
		},
		"no longer nullable": {
			in30(request(`{type: string, nullable: true}`)), in30(request(`{type: string}`)),
			"breaking OPENAPI_REQUEST_SCHEMA_CHANGED TYPE_SET_RESTRICTED",
		},
		"another media type": {
			operation(`requestBody: {content: {text/csv: {}}}`), operation(`requestBody: {content: {text/xml: {}}}`),
			"breaking OPENAPI_REQUEST_BODY_CHANGED MEDIA_TYPE_REMOVED; " +
				"non_breaking OPENAPI_REQUEST_BODY_CHANGED MEDIA_TYPE_ADDED",
		},
	})
}

func TestWhatTheServiceSendsIsJudgedTheOtherWayRound(t *testing.T) {
	webhook := func(schema string) string {
		return document(``, `webhooks: {paid: {post: {requestBody: {content: {application/json: {schema: `+schema+`}}}}}}`)
	}
	checkEdits(t, map[string]edit{
		"a wider response": {
			response(`{enum: [a]}`), response(`{enum: [a, b]}`),
			"breaking OPENAPI_RESPONSE_SCHEMA_CHANGED ENUM_WIDENED",
		},
		"a narrower response": {
			response(`{enum: [a, b]}`), response(`{enum: [a]}`),
			"non_breaking OPENAPI_RESPONSE_SCHEMA_CHANGED ENUM_NARROWED",
		},
		"a wider webhook": {
			webhook(`{enum: [a]}`), webhook(`{enum: [a, b]}`), "breaking OPENAPI_REQUEST_SCHEMA_CHANGED ENUM_WIDENED",
		},
		"a success fewer": {
			operation(`responses: {200: {}, 204: {}}`), operation(`responses: {200: {}}`),
			"breaking OPENAPI_RESPONSES_CHANGED SUCCESS_RESPONSE_REMOVED",
		},
		"a failure more": {
			operation(`responses: {200: {}}`), operation(`responses: {200: {}, 404: {}}`),
			"non_breaking OPENAPI_RESPONSES_CHANGED OTHER_RESPONSES_CHANGED",
		},
	})
}

func TestAccess(t *testing.T) {
	security := func(requirements string) string { return operation(`security: [` + requirements + `]`) }
	paid := func(amount, responses string) string {
		return operation(`x-payment-info: {method: card, amount: ` + amount + `}, responses: {` + responses + `}`)
	}
	checkEdits(t, map[string]edit{
		"inherited credentials": {
			operation(``), operation(``) + "\nsecurity: [{key: []}]", "breaking ACCESS_NOW_REQUIRES_AUTH PREVIOUSLY_OPEN",
		},
		"a further scope": {
			security(`{oauth: [read]}`), security(`{oauth: [read, write]}`),
			"breaking SECURITY_REQUIREMENTS_CHANGED SECURITY_RESTRICTED",
		},
		"a further alternative": {
			security(`{key: []}`), security(`{key: []}, {oauth: []}`),
			"non_breaking SECURITY_REQUIREMENTS_CHANGED SECURITY_RELAXED",
		},
		"payment with a 402": {
			operation(`responses: {402: {}}`), paid("1", `402: {}`),
			"breaking OPENAPI_OPERATION_NOW_REQUIRES_PAYMENT PAYMENT_DECLARED_WITH_402_RESPONSE",
		},
		"payment without a 402": {
			operation(`responses: {}`), paid("1", ``),
			"indeterminate OPENAPI_PAYMENT_DECLARATION_CHANGED DECLARATION_CHANGED",
		},
		"another price": {paid("1", `402: {}`), paid("2", `402: {}`), ""},
	})
}
