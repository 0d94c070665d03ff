package contain

// A dynamic reference leads to the outermost schema resource, among those that validation has entered,
// that has an anchor of its name. So one subschema can mean different things by the way in which it
// was reached, and it is translated once for each scope.

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/base/schematree"
)

// recursiveAnchor is the name under which $recursiveAnchor, which has none, is kept.
const recursiveAnchor = ""

// A resource is the root of a document, or a subschema that has an $id.
type resource struct {
	location string
	anchors  map[string]*jsonschema.Schema
}

// A scope says where each dynamic anchor leads.
type scope struct {
	targets map[string]*jsonschema.Schema
	key     string // the same for the same targets
}

// findResources returns the resources of a compiled document, inner ones first. It returns none if
// the document has no dynamic anchor.
func (d *document) findResources(compiler *jsonschema.Compiler) ([]resource, error) {
	if !d.hasDynamicAnchor {
		return nil, nil
	}
	var resources []resource
	var anchors []*jsonschema.Schema
	var failure error
	schematree.Walk(d.root, func(path []string, keywords map[string]any) {
		isResource := len(path) == 0 || keywords["$id"] != nil
		if !isResource && keywords["$dynamicAnchor"] == nil {
			return
		}
		schema, err := compiler.Compile(locationOf(path))
		if err != nil {
			failure = err
			return
		}
		if schema.DynamicAnchor != "" || (isResource && schema.RecursiveAnchor) {
			anchors = append(anchors, schema)
		}
		if isResource {
			resources = append(resources, resource{location: schema.Location, anchors: map[string]*jsonschema.Schema{}})
		}
	})
	if failure != nil {
		return nil, failure
	}
	for _, schema := range anchors {
		resourceOf(resources, schema).anchors[schema.DynamicAnchor] = schema
	}
	return resources, nil
}

func locationOf(path []string) string {
	return schemaURL + (&url.URL{Fragment: schematree.Pointer(path...)}).String()
}

// resourceOf returns the innermost resource that holds a schema, or the zero resource.
func resourceOf(resources []resource, schema *jsonschema.Schema) resource {
	i := slices.IndexFunc(resources, func(r resource) bool {
		return strings.HasPrefix(schema.Location+"/", r.location+"/")
	})
	if i < 0 {
		return resource{}
	}
	return resources[i]
}

// enterScope adds the anchors of a schema's resource to the scope. It returns the scope from before,
// which the caller puts back when it leaves the schema.
func (t *translator) enterScope(schema *jsonschema.Schema) scope {
	outer := t.scope
	t.spend(len(t.resources))
	anchors := resourceOf(t.resources, schema).anchors
	if len(anchors) == 0 {
		return outer
	}
	targets := maps.Clone(anchors)
	maps.Copy(targets, outer.targets)
	t.scope = scope{targets: targets}
	for _, name := range sortedKeys(targets) {
		t.scope.key += fmt.Sprintf("%q%q", name, targets[name].Location)
	}
	return outer
}

// references returns the schemas that a schema refers to in the current scope.
func (t *translator) references(schema *jsonschema.Schema) []*jsonschema.Schema {
	var targets []*jsonschema.Schema
	if schema.Ref != nil {
		targets = append(targets, schema.Ref)
	}
	if schema.RecursiveRef != nil {
		target := schema.RecursiveRef
		if target.RecursiveAnchor {
			target = t.dynamicTarget(target, recursiveAnchor)
		}
		targets = append(targets, target)
	}
	if schema.DynamicRef != nil {
		target := schema.DynamicRef.Ref
		anchor := schema.DynamicRef.Anchor
		if anchor != "" && target.DynamicAnchor == anchor {
			target = t.dynamicTarget(target, anchor)
		}
		targets = append(targets, target)
	}
	return targets
}

// dynamicTarget returns where a dynamic reference leads, given its initial target.
func (t *translator) dynamicTarget(initial *jsonschema.Schema, anchor string) *jsonschema.Schema {
	if !strings.HasPrefix(initial.Location, schemaURL) {
		t.inexact = true // The target is in a metaschema, whose resources are not listed.
	}
	if target := t.scope.targets[anchor]; target != nil {
		return target
	}
	return initial
}
