package openapi

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// maxHops bounds a chain of references, which may be a cycle.
const maxHops = 32

// pointerEscaper escapes a name for a JSON Pointer (RFC 6901).
var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// referenceOf returns an object's $ref. It undoes percent escapes, so that each place in the
// document has one spelling.
func referenceOf(o object) (string, bool) {
	ref, ok := o["$ref"].(string)
	if !ok {
		return "", false
	}
	unescaped, err := url.PathUnescape(ref)
	if err != nil {
		return ref, true
	}
	return unescaped, true
}

// referencesIn returns the references anywhere within some values. One in an example counts too,
// which can only add doubt.
func referencesIn(values ...any) []string {
	var refs []string
	eachObject(values, func(o object) {
		if ref, ok := referenceOf(o); ok {
			refs = append(refs, ref)
		}
	})
	return refs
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
func (d *document) referenceGraph(start []string) referenceGraph {
	graph := referenceGraph{}
	for _, ref := range start {
		graph[ref] = nil
	}
	queue := slices.Collect(maps.Keys(graph))
	for len(queue) > 0 {
		referrer := queue[0]
		queue = queue[1:]
		for _, ref := range referencesIn(d.target(referrer)) {
			if !graph.has(ref) {
				queue = append(queue, ref)
			}
			graph[ref] = append(graph[ref], referrer)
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
