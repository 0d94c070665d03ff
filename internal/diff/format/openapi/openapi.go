// Package openapi reads and compares OpenAPI 3.0, 3.1 and 3.2, and Swagger 2.0. It contacts no server,
// callback or example.
//
// Reading first takes in what the document refers to in other files, and converts Swagger. It then
// takes the document apart. Each operation and each webhook becomes a capability, as it was
// written, under a key such as "GET /pets/{id}". The rest of the document is kept beside them.
//
// Comparing puts both documents back together, so that references resolve again, and translates
// their schemas to JSON Schema 2020-12. It then compares each operation's parameters, body, responses,
// payment and security, and last what lies outside the operations. All schemas go to one
// [schemadiff.Comparison]. A change to a component that several operations share is reported once.
package openapi

import (
	"regexp"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

type object = format.Object

const maxSize = 32 << 20

// Format is the [format.Format] of OpenAPI documents.
type Format struct{}

var traits = format.Traits{
	Term: surface.Term{
		Protocol:     surface.OpenAPI,
		Noun:         "OpenAPI document",
		Capabilities: map[surface.CapabilityKind]string{surface.Operation: "operation", surface.Webhook: "webhook"},
	},
	Type:  "openapi",
	Paths: regexp.MustCompile(`[/.](openapi|swagger)\.(json|ya?ml)$`),
	MediaTypes: []string{
		"application/vnd.oai.openapi+json",
		"application/vnd.oai.openapi+yaml",
		"application/vnd.oai.openapi",
		"application/openapi+json",
		"application/openapi+yaml",
	},
	Marks:   []string{"openapi", "swagger"},
	MaxSize: maxSize,
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// kinds is the kinds of capability, in the order of an inventory.
var kinds = []surface.CapabilityKind{surface.Operation, surface.Webhook}

// memberOfKind has the member of a document that holds the path items of each kind.
var memberOfKind = map[surface.CapabilityKind]string{
	surface.Operation: "paths",
	surface.Webhook:   "webhooks",
}

// methods are the members of a path item that are operations. From 3.2, any other method is a
// member of its "additionalOperations".
var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// anyMethod is the method in the key that stands for all operations of a path item which is behind
// a reference that could not be read.
const anyMethod = "*"

// operationKey returns the key of a capability. The path is a name in "paths" or "webhooks".
func operationKey(method, path string) string {
	return method + " " + path
}

func splitKey(key string) (method, path string) {
	method, path, _ = strings.Cut(key, " ")
	return method, path
}

// isExtension reports whether a member is one of the author's own, which the specification ignores.
func isExtension(name string) bool {
	return strings.HasPrefix(name, "x-")
}

// is30 reports whether a document is of OpenAPI 3.0, whose schemas are not quite JSON Schema.
func is30(root object) bool {
	return strings.HasPrefix(format.As[string](root["openapi"]), "3.0")
}
