package openapi_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/openapi"
)

// document returns OpenAPI 3.1 in YAML, with some paths and further members at the top.
func document(paths string, further ...string) string {
	return "openapi: 3.1.0\ninfo: {title: a, version: '1'}\npaths: {" + paths + "}\n" + strings.Join(further, "\n")
}

func TestWhatIsRefused(t *testing.T) {
	tests := map[string]string{
		`{"swagger": "1.2"}`:                                           "it reads 2.0",
		`{"openapi": "4.0.0", "info": {}}`:                             "it reads 3.0, 3.1 and 3.2",
		`{"openapi": "3.1.0", "info": {"title": "a"}}`:                 "$.info.version: missing",
		`{"openapi": 3.1.0}`:                                           "not valid JSON",
		"openapi: 3.0.3\ninfo: {title: a, version: 1}\ncomponents: {}": "$.paths: missing",
		document(`/a: 1`):                                              "want an object",
		document(`/a: {get: 1}`):                                       "an operation is not an object",
		document(`/a: {additionalOperations: {GET: {}}}`):              "no further method",
	}
	for content, want := range tests {
		formattest.CheckRefused(t, openapi.Format{}, content, want)
	}
}

func TestWhichOperationsAreRead(t *testing.T) {
	// Each operation is written as its key, and then any reason why it is incomplete.
	tests := map[string]string{
		document(`/b: {post: {}, get: {}}, /a: {summary: a}, x-note: {get: {}}`):                      "GET /b, POST /b",
		document(`/a: {additionalOperations: {COPY: {}}}`):                                            "COPY /a",
		document(``, `webhooks: {paid: {post: {}}}`):                                                  "POST paid",
		document(`/a: {$ref: '#/components/pathItems/A'}`, `components: {pathItems: {A: {get: {}}}}`): "GET /a",

		document(`/a: {$ref: other.yaml}`):                               "* /a REMOTE_REF_NOT_RESOLVED",
		document(`/a: {get: {}, parameters: [{$ref: other.yaml}]}`):      "GET /a REMOTE_REF_NOT_RESOLVED",
		document(`/a: {get: {parameters: [{$ref: '#/components/no'}]}}`): "GET /a LOCAL_REF_INVALID",
	}
	for content, want := range tests {
		var got []string
		for _, operation := range formattest.Read(t, openapi.Format{}, content).Capabilities {
			got = append(got, strings.TrimSpace(operation.Key+" "+operation.Inventory.TruncatedReason))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\ngot %q, want %q", content, got, want)
		}
	}
}

func TestNoPriceIsKept(t *testing.T) {
	const fixedByCard = `{"offers":[{"currency":"usd","method":"card","pricingMode":"fixed"}]}`
	tests := map[string]string{
		`{method: card, currency: usd, amount: 777, description: costs 777}`: fixedByCard,
		`{$ref: '#/x-price'}`:                                    fixedByCard,
		`{offers: [{method: card, amount: null}]}`:               `{"offers":[{"method":"card","pricingMode":"dynamic"}]}`,
		`{protocols: [x402], price: {mode: fixed, amount: 777}}`: `{"offers":[{"method":"x402","pricingMode":"fixed"}]}`,
		`{cost: 777}`: `{"offers":[]}`,
	}
	for declaration, want := range tests {
		content := document(`/a: {get: {x-payment-info: ` + declaration + `}}`)
		if strings.Contains(declaration, "$ref") {
			content += `x-price: {method: card, currency: usd, amount: 777}`
		}
		reading := formattest.Read(t, openapi.Format{}, content)
		operation := reading.Capabilities[0]
		if string(operation.Payment.Value) != want {
			t.Errorf("%s: got %s, want %s", declaration, operation.Payment.Value, want)
		}
		kept := string(operation.Definition) + string(reading.Document.Value)
		if strings.Contains(kept, "777") {
			t.Errorf("%s: the price is in %s", declaration, kept)
		}
	}
}
