package openapi

import (
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// The specification has these declared elsewhere, and ignores them as parameters.
var ignoredHeaders = []string{"accept", "content-type", "authorization"}

// parameters returns those of an operation, by names such as "query.limit". One in
// the path is named as in variables, by its position.
func (d *document) parameters(o operation, variables []string) (all map[string]object, unresolved []any) {
	all = map[string]object{}
	for _, v := range slices.Concat(format.As[[]any](o.item["parameters"]), format.As[[]any](o.members["parameters"])) {
		p := d.component(v)
		in, name := format.As[string](p["in"]), format.As[string](p["name"])
		if i := slices.Index(o.variables, "{"+name+"}"); in == "path" && i >= 0 && i < len(variables) {
			name = strings.Trim(variables[i], "{}")
		} else if in == "header" {
			name = strings.ToLower(name)
		}
		if p["$ref"] != nil || in == "" {
			unresolved = append(unresolved, v)
		} else if in != "header" || !slices.Contains(ignoredHeaders, name) {
			all[in+"."+name] = p
		}
	}
	return all, unresolved
}

func (c *comparer) parameters(d format.Diff, f flow, old, current operation) {
	path := []string{"parameters"}
	if slices.Equal(old.variables, current.variables) && c.same(old.item["parameters"], current.item["parameters"]) && c.same(old.members["parameters"], current.members["parameters"]) {
		return
	}
	a, unreadBefore := c.old.parameters(old, current.variables)
	b, unreadAfter := c.current.parameters(current, current.variables)
	if !c.same(unreadBefore, unreadAfter) {
		unread(d, path, change.Is(unreadBefore), change.Is(unreadAfter))
		// Any that came or went may be the one behind the reference.
		maps.DeleteFunc(a, func(name string, _ object) bool { return b[name] == nil })
		maps.DeleteFunc(b, func(name string, _ object) bool { return a[name] == nil })
	}
	c.fields(d, f, path, a, b)
}

func (c *comparer) headers(d format.Diff, f flow, path []string, before, after any) {
	if c.same(before, after) {
		return
	}
	byName := func(doc *document, headers any) map[string]object {
		all, written := map[string]object{}, format.As[object](headers)
		for _, name := range slices.Sorted(maps.Keys(written)) {
			all[strings.ToLower(name)] = doc.component(written[name])
		}
		return all
	}
	c.fields(d, f, path, byName(c.old, before), byName(c.current, after))
}

// fields compares parameters or headers as the properties of one object, so that the
// rules for schemas apply to them, and an example is a whole set of them.
func (c *comparer) fields(d format.Diff, f flow, path []string, a, b map[string]object) {
	before, after := asObject(a), asObject(b)
	for _, name := range change.Names(a, b) {
		x, y, at := a[name], b[name], append(slices.Clip(path), name)
		if c.spent(d) {
			return
		} else if x == nil || y == nil {
			continue
		}
		c.members(d, at, x, y, "name", "in", "required", "schema", "content")
		settled := true
		if (x["content"] == nil) != (y["content"] == nil) {
			d.Add(f.code, change.Indeterminate, change.ReasonSerializationChanged, "its value is written in another way").At(at...)
		} else if !c.same(x["content"], y["content"]) {
			c.content(d, f, f.code, at, x["content"], y["content"])
		} else {
			settled = !f.output && c.retyped(d, f, at, c.old.resolve(x["schema"]), c.current.resolve(y["schema"]))
		}
		if settled {
			format.As[object](before["properties"])[name], format.As[object](after["properties"])[name] = object{}, object{}
		}
	}
	c.schema(d, f, path, before, after)
}

func asObject(fields map[string]object) object {
	properties, required := object{}, []any{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if properties[name] = fields[name]["schema"]; properties[name] == nil {
			properties[name] = object{}
		}
		if fields[name]["required"] == true || fields[name]["in"] == "path" {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required}
}
