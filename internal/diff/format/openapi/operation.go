package openapi

import (
	"maps"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// pathVariable matches a variable in a path, such as "{id}".
var pathVariable = regexp.MustCompile(`\{[^{}]*\}`)

// An operation is the definition of one capability, with what it inherits.
type operation struct {
	members   object
	pathItem  object   // without its operations
	variables []string // those of its path, in order and with their braces
	security  format.Security
}

func (d *document) operation(capability surface.Capability) operation {
	_, path := splitKey(capability.Key)
	members := d.operations[operationID{kind: capability.Kind, key: capability.Key}]

	pathItem := maps.Clone(objectAt(d.root, memberOfKind[capability.Kind], path))
	maps.DeleteFunc(pathItem, func(name string, _ any) bool {
		return slices.Contains(methods, name) || name == "additionalOperations" || name == "$ref"
	})

	requirements, hasOwn := members["security"]
	if !hasOwn {
		requirements = d.root["security"]
	}
	return operation{
		members:   members,
		pathItem:  pathItem,
		variables: pathVariable.FindAllString(path, -1),
		security:  format.Security{Requirements: format.As[[]any](requirements), Schemes: d.securitySchemes()},
	}
}

// A flow says which message of an operation is being compared.
type flow struct {
	// code is the code for a change to a schema in the message.
	code      change.Code
	isRequest bool
	isWebhook bool
}

// isOutput reports whether the service sends the message, as it does a response or the request of a
// webhook.
func (f flow) isOutput() bool {
	if f.isWebhook {
		return f.isRequest
	}
	return !f.isRequest
}

// class takes the class that a change has for those who call the service. With a webhook it is the
// service that calls, so a person has to tell what the change means.
func (f flow) class(forCallers change.Class) change.Class {
	if f.isWebhook {
		return change.Indeterminate
	}
	return forCallers
}

// compareOperation compares an operation or a webhook that both documents have.
func (c *comparer) compareOperation(d format.Diff, old, current surface.Capability) {
	if !c.overBudget(d) {
		c.compareDefinitions(d, old, current)
	}
	// The budget may also have run out part of the way through.
	if c.overBudget(d) {
		const reason = change.ReasonSchemaAnalysisLimitReached
		d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, reason,
			"it was not compared in full, since "+schemadiff.Doubt(reason))
	}
}

func (c *comparer) compareDefinitions(d format.Diff, oldCapability, currentCapability surface.Capability) {
	old := c.old.operation(oldCapability)
	current := c.current.operation(currentCapability)
	if !c.sawRewrite {
		c.sawRewrite = oldCapability.Key != currentCapability.Key ||
			!c.same(old.members, current.members) ||
			!c.same(old.pathItem, current.pathItem)
	}

	c.compareMembers(d, nil, old.members, current.members, "parameters", "requestBody", "responses", "security", paymentMember)
	c.compareMembers(d, []string{"pathItem"}, old.pathItem, current.pathItem, "parameters")

	isWebhook := currentCapability.Kind == surface.Webhook
	parameters := flow{code: change.CodeOpenAPIParameterSchemaChanged, isRequest: true, isWebhook: isWebhook}
	request := flow{code: change.CodeOpenAPIRequestSchemaChanged, isRequest: true, isWebhook: isWebhook}
	response := flow{code: change.CodeOpenAPIResponseSchemaChanged, isWebhook: isWebhook}
	c.compareParameters(d, parameters, old, current)
	c.compareBody(d, request, old.members["requestBody"], current.members["requestBody"])
	c.compareResponses(d, response, old.members["responses"], current.members["responses"])

	bothComplete := oldCapability.Inventory.Complete && currentCapability.Inventory.Complete
	comparePayment(d, old.members, current.members, bothComplete)

	// Every operation may inherit the same long list of requirements, so its size counts as work.
	// Comparing the list with itself does the counting.
	c.same(old.security.Requirements, old.security.Requirements)
	d.Security(old.security, current.security)
}
