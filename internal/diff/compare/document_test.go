package compare_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

func readDocument(t *testing.T, yaml string) *surface.Observation {
	t.Helper()
	o, err := observe.File([]byte(yaml), "")
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// api returns a document of one operation.
func api(operation, components string) string {
	return fmt.Sprintf("openapi: 3.0.3\ninfo: {title: t, version: v}\npaths: {/a: {post: {%s}}}\ncomponents: {%s}",
		operation, components)
}

// Each document has its two sides in place of «old|new».
func TestDocumentRules(t *testing.T) {
	query := func(schema string) string { return api(`parameters: [{name: q, in: query, schema: {`+schema+`}}]`, "") }
	body := func(schema, schemas string) string {
		return api(`requestBody: {content: {application/json: {schema: {`+schema+`}}}}`, "schemas: {"+schemas+"}")
	}
	issuer := func(name string) string {
		return `{type: oauth2, flows: {clientCredentials: {tokenUrl: "https://` + name + `.example"}}}`
	}
	card := func(capabilities, modes, detail string) string {
		return "name: n\ndescription: d\nversion: v\nskills: []\ncapabilities: {" + capabilities + "}\n" + modes +
			"\nsupportedInterfaces: [{url: u, protocolBinding: GRPC, protocolVersion: v, " + detail + "}]"
	}
	const modes, ref = "defaultInputModes: []\ndefaultOutputModes: []", `$ref: "#/components/schemas/`
	for _, c := range [][2]string{
		{query(`type: «integer|string»`), "N PARAMETER_TYPE_CHANGED"},
		{query(`«type: integer, enum: [1, 2]|type: string, enum: ["1", "2"]»`), "N PARAMETER_TYPE_CHANGED"},
		{query(`type: «integer|string, maxLength: 1»`), `B PARAMETER_TYPE_CHANGED {"query.q":10}`},
		{query(`type: «integer|string, anyOf: [{format: uuid}]»`), `B PARAMETER_TYPE_CHANGED {"query.q":0}`},
		{query(`type: «integer|string, maxLength: 20»`), "? PARAMETER_TYPE_CHANGED"},
		{query(`type: «string|array»`), "N PARAMETER_TYPE_CHANGED"},
		{api(`parameters: [{name: q, in: query, «schema: {type: string}|content: {application/json: {}}»}]`, ""), "? SERIALIZATION_CHANGED"},
		{api(`parameters: [«|{name: Accept, in: header, required: true}»]`, ""), "I METADATA_CHANGED"},
		{api(`parameters: [{$ref: "#/components/parameters/L", required: false}]`, `parameters: {L: {name: l, in: query, required: «false|true»}}`), "B REQUIRED_PROPERTY_ADDED {}"},

		{api(`requestBody: {content: {"*/*": {schema: {type: object}}«|, a/b: {schema: {type: object, required: [x]}}»}}`, ""), "B REQUIRED_PROPERTY_ADDED {}"},
		{body(`properties: {id: {readOnly: true, description: «a|b»}}`, ""), "? SCHEMA_ANNOTATION_CHANGED"},
		{body(`allOf: [{`+ref+`B"}, {type: object«|, required: [id]»}]`, "B: {properties: {id: {readOnly: true}}}"), "N SCHEMA_REWRITTEN"},
		{body(`«type: object, required: [id]|$ref: far.yaml»`, ""), "? REMOTE_REF_NOT_RESOLVED"},
		{body(ref+`Pet"`, `Pet: {discriminator: {propertyName: kind}}«, Dog: {allOf: [{`+ref+`Pet"}]}|»`), "? SCHEMA_COLLAPSED; N SCHEMA_REWRITTEN"},

		{api(`responses: {«"200": {content: {a/b: {schema: {const: 1}}}}|2XX: {content: {a/b: {schema: {const: 2}}}}»}`, ""), "? SUCCESS_RESPONSES_CHANGED; B ENUM_WIDENED 2"},
		{api(`responses: {default: {content: {a/b: {schema: {const: 1}}}}«|, "404": {content: {a/b: {schema: {const: 2}}}}»}`, ""), "B ENUM_WIDENED 2; N OTHER_RESPONSES_CHANGED"},
		{api(`responses: {"«302|410»": {}}`, ""), "B SUCCESS_RESPONSE_REMOVED; N OTHER_RESPONSES_CHANGED"},
		{api(`responses: {"200": {content: {"«a/b|*/*»": {}}}}`, ""), "? MEDIA_TYPE_WIDENED; N MEDIA_TYPE_ADDED"},
		{api(`x-payment-info: {method: m}, responses: {«|"402": {}»}`, ""), "B PAYMENT_DECLARED_WITH_402_RESPONSE; N OTHER_RESPONSES_CHANGED"},

		{api(`security: [{«user|admin»: []}]`, "securitySchemes: {user: "+issuer("a")+", admin: "+issuer("b")+"}"), "B SECURITY_RESTRICTED"},
		{api(`security: [{«a|b»: []}]`, "securitySchemes: {«a|b»: "+issuer("a")+"}"), "I SCHEME_DEFINITION_CHANGED; I SECURITY_REWRITTEN"},

		{card("«|extensions: [{uri: e, required: true}]»", modes, ""), "B EXTENSION_NOW_REQUIRED; I SERVER_CAPABILITY_ADDED"},
		{card("«|streaming: false»", modes, "tenant: «a|b»"), "? MEMBER_CHANGED; I SERVER_CAPABILITY_RESTATED"},
		{card("", "defaultInputModes: [«image/png|image/*»]\ndefaultOutputModes: [«a/b|a/*»]", ""), "? MEDIA_TYPE_WIDENED; N MEDIA_TYPE_ADDED"},
	} {
		var got []string
		old := readDocument(t, choice.ReplaceAllString(c[0], "$1"))
		current := readDocument(t, choice.ReplaceAllString(c[0], "$2"))
		for _, ch := range compare.Observations(old, current, compare.Options{}).Changes {
			got = append(got, strings.TrimSpace(letters[string(ch.Class)]+" "+string(ch.Reason)+" "+string(ch.Example)))
		}
		slices.Sort(got)
		if strings.Join(slices.Compact(got), "; ") != c[1] {
			t.Errorf("%s:\n got %q\nwant %s", c[0], got, c[1])
		}
	}
}

var (
	choice  = regexp.MustCompile(`«(.*?)\|(.*?)»`)
	letters = map[string]string{"breaking": "B", "indeterminate": "?", "non_breaking": "N", "informational": "I"}
)

func TestSharedPayments(t *testing.T) {
	shared := func(operations, offers int) string {
		doc := "openapi: 3.1.0\ninfo: {title: t, version: v}\nx-pay: {offers: [" +
			strings.Repeat(`{method: m, amount: "7331"},`, offers) + "]}\npaths:\n"
		for i := range operations {
			doc += fmt.Sprintf("  /%d: {get: {x-payment-info: {$ref: '#/x-pay'}}, "+
				"put: {x-payment-info: {$ref: '#/paths/~1%[1]d/get/x-payment-info'}}}\n", i)
		}
		return doc
	}
	o := readDocument(t, shared(20, 1))
	for _, c := range o.Capabilities {
		got := string(c.Payment.Value)
		if got != `{"offers":[{"method":"m","pricingMode":"fixed"}]}` {
			t.Errorf("%s: got %s", c.Key, got)
		}
	}
	saved, err := canon.Format(o)
	if err != nil || strings.Contains(string(saved), `"7331"`) || len(o.Capabilities) != 40 {
		t.Errorf("%v: %s", err, saved)
	}
	expanded := readDocument(t, shared(100, 2000))
	if expanded.Status != surface.TooLarge {
		t.Errorf("got %s", expanded.Status)
	}
}
