package openapi

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// maxHops bounds a chain of references.
const maxHops = 32

// A document is a decoded description, and the graph of its references.
type document struct {
	root       object
	operations map[string]object // by kind and key
	anchored   object            // schemas by their $id, or "#" and their $anchor
	edges      map[string][]string

	resolvedSchemes object // see [document.operation]
}

func newDocument(root object) *document {
	d := &document{root: root, anchored: object{}, edges: map[string][]string{}}
	if strings.HasPrefix(format.As[string](root["openapi"]), "3.0") {
		return d
	}
	eachObject(root, func(o object) {
		for prefix, keyword := range map[string]string{"": "$id", "#": "$anchor"} {
			if name, ok := o[keyword].(string); ok {
				if _, taken := d.anchored[prefix+name]; taken {
					o = nil // which is meant cannot be told
				}
				d.anchored[prefix+name] = o
			}
		}
	})
	return d
}

// eachObject visits every object within a value, in no set order.
func eachObject(v any, visit func(object)) {
	switch v := v.(type) {
	case object:
		visit(v)
		for _, member := range v {
			eachObject(member, visit)
		}
	case []any:
		for _, item := range v {
			eachObject(item, visit)
		}
	}
}

// reference returns an object's $ref, with one spelling for each place.
func reference(o object) (string, bool) {
	ref, refers := o["$ref"].(string)
	if refers && strings.Contains(ref, "%") {
		if plain, err := url.PathUnescape(ref); err == nil {
			return plain, true
		}
	}
	return ref, refers
}

// references returns those within a value. One in an example counts too, which can
// only add doubt.
func references(v any) (refs []string) {
	eachObject(v, func(o object) {
		if ref, refers := reference(o); refers {
			refs = append(refs, ref)
		}
	})
	return refs
}

// target returns what a reference leads to, or nil if that is not in the document.
func (d *document) target(ref string) any {
	if schema := format.As[object](d.anchored[ref]); schema != nil {
		return schema
	}
	base, pointer, local := strings.Cut(ref, "#/")
	if !local || base != "" && base != d.root["$self"] {
		return nil
	}
	v, _ := schematree.AtPointer(d.root, "/"+pointer)
	return v
}

// resolve follows the references of an object, whose own members win over its
// target's. The result still has a $ref if one led nowhere.
func (d *document) resolve(v any) object {
	o := format.As[object](v)
	for range maxHops {
		ref, refers := reference(o)
		if !refers {
			break
		}
		target, found := d.target(ref).(object)
		if !found {
			break
		}
		if len(o) > 1 {
			target = maps.Clone(target)
			for name, member := range o {
				if name != "$ref" {
					target[name] = member
				}
			}
		}
		o = target
	}
	return o
}

// component is [document.resolve] for a Reference Object, which can replace only the
// words of its target.
func (d *document) component(v any) object {
	o := format.As[object](v)
	if _, refers := reference(o); refers && len(o) > 1 {
		o = maps.Clone(o)
		maps.DeleteFunc(o, func(name string, _ any) bool { return name != "$ref" && name != "summary" && name != "description" })
	}
	return d.resolve(o)
}

// reached returns the references that some others lead to, themselves included,
// each with those that lead straight to it.
func (d *document) reached(from []string) map[string][]string {
	referrers := map[string][]string{}
	for _, ref := range from {
		referrers[ref] = nil
	}
	for queue := slices.Collect(maps.Keys(referrers)); len(queue) > 0; queue = queue[1:] {
		ref := queue[0]
		if _, known := d.edges[ref]; !known {
			d.edges[ref] = references(d.target(ref))
		}
		for _, next := range d.edges[ref] {
			if _, seen := referrers[next]; !seen {
				queue = append(queue, next)
			}
			referrers[next] = append(referrers[next], ref)
		}
	}
	return referrers
}

// reaching returns those of the reached references that are marked, or lead to one that is.
func (d *document) reaching(from []string, marked func(ref string) bool) map[string]bool {
	referrers, found := d.reached(from), map[string]bool{}
	queue := slices.DeleteFunc(slices.Collect(maps.Keys(referrers)), func(ref string) bool { return !marked(ref) })
	for ; len(queue) > 0; queue = queue[1:] {
		if ref := queue[0]; !found[ref] {
			found[ref], queue = true, append(queue, referrers[ref]...)
		}
	}
	return found
}
