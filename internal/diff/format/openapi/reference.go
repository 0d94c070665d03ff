package openapi

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// maxHops bounds a chain of references, which may be a cycle.
const maxHops = 32

// componentRef returns the reference to a component.
func componentRef(group, name string) string {
	return "#" + schematree.Pointer("components", group, name)
}

// referenceOf returns an object's $ref. It undoes percent escapes, so that each place in the
// document has one spelling.
func referenceOf(o object) (string, bool) {
	ref, ok := o["$ref"].(string)
	return unescape(ref), ok
}

func unescape(ref string) string {
	unescaped, err := url.PathUnescape(ref)
	if err != nil {
		return ref
	}
	return unescaped
}

// pathOf returns the path of what a reference leads to. A schema that is known by a name has that alone.
func pathOf(ref string) []string {
	_, pointer, hasPointer := strings.Cut(ref, "#/")
	if !hasPointer {
		return []string{ref}
	}
	return slices.Collect(jsontext.Pointer("/" + pointer).Tokens())
}

// A reference is a $ref where the specification allows one. One in an example or an extension is data.
type reference struct {
	ref    string
	holder object
	at     position
}

// referencesIn returns the references within a value, in no set order.
func referencesIn(value any, at position) []reference {
	var references []reference
	collect := func(o object, at position) {
		if ref, ok := referenceOf(o); ok {
			references = append(references, reference{ref: ref, holder: o, at: at})
		}
	}
	collectInSchema := func(root any) {
		schematree.Each(root, func(schema object) { collect(schema, position{kind: schemaKind}) })
	}
	walker{visitObject: collect, visitSchema: collectInSchema}.walk(value, at)
	return references
}

// isLocal reports whether a reference names no other document.
func isLocal(ref string) bool {
	return strings.HasPrefix(ref, "#")
}

// target returns what a reference leads to, or nil if that is not in the document.
func (d *document) target(ref string) any {
	schema := d.namedSchemas[ref]
	if schema != nil {
		return schema
	}
	base, pointer, hasPointer := strings.Cut(ref, "#/")
	inThisDocument := base == "" || base == d.root["$self"]
	if !hasPointer || !inThisDocument {
		return nil
	}
	value, _ := schematree.AtPointer(d.root, "/"+pointer)
	return value
}

// resolve follows the references of an object, whose own members win over its target's. If a
// reference leads nowhere, the result still has a $ref. The result may be part of the document.
func (d *document) resolve(value any) object {
	resolved := format.As[object](value)
	for range maxHops {
		ref, ok := referenceOf(resolved)
		if !ok {
			break
		}
		target, ok := d.target(ref).(object)
		if !ok {
			break
		}
		resolved = withSiblings(target, resolved)
	}
	return resolved
}

// withSiblings returns a target, overlaid with the members that stand beside a $ref to it.
func withSiblings(target, referrer object) object {
	if len(referrer) == 1 {
		return target
	}
	merged := maps.Clone(target)
	for name, member := range referrer {
		if name != "$ref" {
			merged[name] = member
		}
	}
	return merged
}

// resolveComponent is [document.resolve] for what the specification calls a Reference Object. That
// may replace only the summary and description of its target, and its other members are ignored.
func (d *document) resolveComponent(value any) object {
	component := format.As[object](value)
	_, isReference := referenceOf(component)
	if isReference && len(component) > 1 {
		component = maps.Clone(component)
		maps.DeleteFunc(component, func(name string, _ any) bool {
			return name != "$ref" && name != "summary" && name != "description"
		})
	}
	return d.resolve(component)
}

// A referenceGraph has, for each of some references, the references whose targets contain it.
type referenceGraph map[string][]string

// referenceGraph returns the graph of some references and of all that they lead to.
func (d *document) referenceGraph(start []reference) referenceGraph {
	graph := referenceGraph{}
	var queue []reference
	enqueue := func(r reference) {
		if !graph.has(r.ref) {
			graph[r.ref] = nil
			queue = append(queue, r)
		}
	}
	for _, r := range start {
		enqueue(r)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		referrer := queue[0]
		for _, r := range referencesIn(d.target(referrer.ref), referrer.at) {
			enqueue(r)
			graph[r.ref] = append(graph[r.ref], referrer.ref)
		}
	}
	return graph
}

func (g referenceGraph) has(ref string) bool {
	_, ok := g[ref]
	return ok
}

// leadingTo returns the set of references that match, or that lead in any number of steps to one
// that does.
func (g referenceGraph) leadingTo(matches func(ref string) bool) map[string]bool {
	var queue []string
	for ref := range g {
		if matches(ref) {
			queue = append(queue, ref)
		}
	}
	found := map[string]bool{}
	for len(queue) > 0 {
		ref := queue[0]
		queue = queue[1:]
		if !found[ref] {
			found[ref] = true
			queue = append(queue, g[ref]...)
		}
	}
	return found
}
