package openapi

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// These bound the values that a comparison looks at and the bytes that it reports,
// which shared components could multiply. Past either, each further operation
// needs review.
const maxWork, maxReported = 200_000_000, 32 << 20

type comparer struct {
	old, current *document
	// changed has the references that lead, in any number of steps, to a difference.
	changed  map[string]bool
	touched  bool // some operation is written otherwise
	work     int
	bundled  int // subschemas
	verdicts map[string][]change.Change
	// reported is the size of the first few changes, as many as were counted.
	reported, counted int
}

// spent reports whether the comparison is past a bound.
func (c *comparer) spent(d format.Diff) bool {
	const wording = 256 // about what a change takes besides
	for _, ch := range (*d.Changes)[c.counted:] {
		c.reported += wording + len(ch.Path) + len(ch.Before) + len(ch.After) + len(ch.Example)
	}
	c.counted = len(*d.Changes)
	return c.work > maxWork || c.reported > maxReported
}

var template = regexp.MustCompile(`\{[^{}]*\}`)

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	c := &comparer{old: open(old), current: open(current), changed: map[string]bool{}, verdicts: map[string][]change.Change{}}
	used := map[string][]string{}
	for _, doc := range []*document{c.old, c.current} {
		from := references([]any{doc.root["paths"], doc.root["webhooks"]})
		maps.Copy(used, doc.reached(from))
		maps.Copy(c.changed, doc.reaching(from, func(ref string) bool { return !reflect.DeepEqual(c.old.target(ref), c.current.target(ref)) }))
	}
	start := len(*d.Changes)
	c.counted = start
	for _, kind := range kinds {
		d.List(format.List{
			Kind: kind, Both: c.operation,
			Added:    func(ch *change.Change) { ch.Code = change.CodeOpenAPIOperationAdded },
			Removed:  func(ch *change.Change) { ch.Code = change.CodeOpenAPIOperationRemoved },
			Identity: func(key string) string { return template.ReplaceAllString(key, "{}") },
			Hidden: func(side *surface.Section, key string) bool {
				_, name, _ := strings.Cut(key, " ")
				doc := c.current
				if side == old {
					doc = c.old
				}
				return doc.operations[string(kind)+anyMethod+" "+name] != nil
			},
		}, old, current)
	}
	if c.touched && len(*d.Changes) == start && old.Revision == current.Revision {
		d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonDocumentRewritten, "an operation is written in another way, and no rule finds that it means something else")
	}
	c.rest(d, used)
}

// rest compares what is outside the operations, and what none of them uses.
func (c *comparer) rest(d format.Diff, used map[string][]string) {
	a, b := c.old.root, c.current.root
	d.Members(nil, a, b, "openapi", "info", "paths", "webhooks", "components", "security", "servers")
	d.Members([]string{"info"}, a["info"], b["info"])
	if before, after := change.Member(a, "servers"), change.Member(b, "servers"); !before.Equal(after) {
		d.Add(change.CodeOpenAPIServersChanged, change.Indeterminate, change.ReasonDeclarationChanged, "the servers that it names changed").At("servers").Show(before, after)
	}
	d.Schemes([]string{"components", "securitySchemes"}, c.old.schemes(), c.current.schemes())
	change.EachMember(a["paths"], b["paths"], []string{"paths"}, 1, func(path []string, before, after change.Value) {
		if strings.HasPrefix(path[len(path)-1], "x-") {
			d.Member(path, before, after)
		}
	})
	x, y := format.As[object](a["components"]), format.As[object](b["components"])
	var discriminates bool
	eachObject([]any{a, b}, func(o object) { discriminates = discriminates || o["discriminator"] != nil })
	for _, group := range change.Names(x, y) {
		change.EachMember(x[group], y[group], []string{"components", group}, 1, func(path []string, before, after change.Value) {
			_, isUsed := used["#/components/"+group+"/"+escape.Replace(path[len(path)-1])]
			switch {
			case isUsed || group == "securitySchemes" || group == "pathItems":
			case before.Present && after.Present: // a discriminator, or another document, may use it
				d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonUnusedComponentChanged, "a component that no operation refers to changed").At(path...).Show(before, after)
			case discriminates && group == "schemas":
				d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonUnusedComponentChanged, "a schema that a discriminator may select was "+cameOrWent(after)).At(path...)
			default:
				d.Add(change.CodeOpenAPIDocumentChanged, change.Informational, change.ReasonUnusedComponentChanged, "a component that no operation refers to was "+cameOrWent(after)).At(path...)
			}
		})
	}
}

func (d *document) schemes() object {
	all, _ := schematree.At(d.root, "components", "securitySchemes")
	schemes := object{}
	for name, scheme := range format.As[object](all) {
		schemes[name] = d.resolve(scheme)
	}
	return schemes
}

// same reports whether two values are equal, and so is all that they refer to.
func (c *comparer) same(a, b any) bool {
	c.work++
	switch a := a.(type) {
	case object:
		b, isObject := b.(object)
		if ref, refers := reference(a); !isObject || len(a) != len(b) || refers && c.changed[ref] {
			return false
		}
		// Every member is looked at, so that the work does not depend on their order.
		equal := true
		for name, member := range a {
			other, present := b[name]
			equal = c.same(member, other) && present && equal
		}
		return equal
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, c.same)
	}
	return a == b
}

// members is [format.Diff.Members] for objects that may have references within them.
func (c *comparer) members(d format.Diff, path []string, a, b object, except ...string) {
	for _, name := range change.Names(a, b) {
		before, after := change.Member(a, name), change.Member(b, name)
		if at := append(slices.Clip(path), name); slices.Contains(except, name) {
			continue
		} else if !before.Equal(after) {
			d.Member(at, before, after)
		} else if !c.same(before.V, after.V) {
			d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged, "something that it refers to changed").At(at...)
		}
	}
}

// resolve returns both sides, or false if they are the same or one cannot be read.
func (c *comparer) resolve(d format.Diff, path []string, before, after any) (a, b object, differ bool) {
	if c.spent(d) || c.same(before, after) {
		return nil, nil, false
	}
	a, b = c.old.component(before), c.current.component(after)
	if a["$ref"] != nil || b["$ref"] != nil {
		unread(d, path, change.Value{V: before, Present: before != nil}, change.Value{V: after, Present: after != nil})
		return nil, nil, false
	}
	return a, b, true
}

func unread(d format.Diff, path []string, before, after change.Value) {
	d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonRemoteRefNotResolved, "a part that changed is behind a reference that was not read").At(path...).Show(before, after)
}

func cameOrWent(after change.Value) string {
	if after.Present {
		return "added"
	}
	return "removed"
}
