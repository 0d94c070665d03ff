package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// An operation is one with what it inherits.
type operation struct {
	members, item object
	variables     []string // of its path
	security      format.Security
}

func (d *document) operation(c surface.Capability) operation {
	_, name, _ := strings.Cut(c.Key, " ")
	item, _ := schematree.At(d.root, homes[c.Kind], name)
	o := operation{members: d.operations[string(c.Kind)+c.Key], item: maps.Clone(format.As[object](item)), variables: template.FindAllString(name, -1)}
	maps.DeleteFunc(o.item, func(member string, _ any) bool {
		return slices.Contains(methods, member) || member == "additionalOperations" || member == "$ref"
	})
	requirements, own := o.members["security"]
	if !own {
		requirements = d.root["security"]
	}
	if d.resolvedSchemes == nil {
		d.resolvedSchemes = d.schemes()
	}
	o.security = format.Security{Requirements: format.As[[]any](requirements), Schemes: d.resolvedSchemes}
	return o
}

// A flow is the direction of one message, and the code for a change to its schema.
type flow struct {
	code    change.Code
	request bool
	output  bool // the service sends it, as it does a response or a webhook's request
}

// class returns that of a change for which the service's callers are in mind. With
// a webhook it is the service that calls, so it takes a person to tell.
func (f flow) class(c change.Class) change.Class {
	if f.request == f.output {
		return change.Indeterminate
	}
	return c
}

func (c *comparer) operation(d format.Diff, old, current surface.Capability) {
	webhook := current.Kind == surface.Webhook
	a, b := c.old.operation(old), c.current.operation(current)
	if !c.spent(d) {
		c.touched = c.touched || old.Key != current.Key || !c.same(a.members, b.members) || !c.same(a.item, b.item)
		c.members(d, nil, a.members, b.members, "parameters", "requestBody", "responses", "security", paymentKey)
		c.members(d, []string{"pathItem"}, a.item, b.item, "parameters")
		c.parameters(d, flow{change.CodeOpenAPIParameterSchemaChanged, true, webhook}, a, b)
		c.body(d, flow{change.CodeOpenAPIRequestSchemaChanged, true, webhook}, a.members["requestBody"], b.members["requestBody"])
		c.responses(d, flow{change.CodeOpenAPIResponseSchemaChanged, false, !webhook}, a.members["responses"], b.members["responses"])
		payment(d, a.members, b.members, old.Inventory.Complete && current.Inventory.Complete)
		c.same(a.security.Requirements, a.security.Requirements) // only to charge their size to c.work
		d.Security(a.security, b.security)
	}
	if c.spent(d) {
		d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonSchemaAnalysisLimitReached, "it was not compared in full, since "+schemadiff.Doubt(change.ReasonSchemaAnalysisLimitReached))
	}
}

func (c *comparer) body(d format.Diff, f flow, before, after any) {
	const code = change.CodeOpenAPIRequestBodyChanged
	path := []string{"requestBody"}
	a, b, differ := c.resolve(d, path, before, after)
	switch was, is := a["required"] == true, b["required"] == true; {
	case !differ:
		return
	case b == nil:
		d.Add(code, change.Indeterminate, change.ReasonRequestBodyRemoved, "it no longer declares a body, so one may be ignored or refused").At(path...)
	case is && !was:
		d.Add(code, f.class(change.Breaking), change.ReasonRequestBodyNowRequired, "a body is now required").At(path...)
	case a == nil || was && !is:
		d.Add(code, f.class(change.NonBreaking), change.ReasonRequestBodyNowOptional, "a body is now optional").At(path...)
	}
	if a != nil && b != nil {
		c.members(d, path, a, b, "required", "content")
		c.content(d, f, code, path, a["content"], b["content"])
	}
}

const responsesChanged = change.CodeOpenAPIResponsesChanged

func (c *comparer) responses(d format.Diff, f flow, before, after any) {
	a, b, _ := c.resolve(d, []string{"responses"}, before, after)
	// An operation with no status of success has a redirect in its place.
	succeeds := "23"
	if slices.ContainsFunc(change.Names(a, nil), func(status string) bool { return strings.HasPrefix(status, "2") }) {
		succeeds = "2"
	}
	for _, status := range change.Names(a, b) {
		path, class := []string{"responses", status}, fmt.Sprintf("%.1s", status)
		x, y, success := change.Member(a, status), change.Member(b, status), strings.ContainsAny(class, succeeds)
		switch covered := b[class+"XX"] != nil || status == class+"XX"; {
		case strings.HasPrefix(status, "x-"):
			c.members(d, path[:1], object{status: x.V}, object{status: y.V})
			continue
		case !y.Present && success && !covered:
			d.Add(responsesChanged, f.class(change.Breaking), change.ReasonSuccessResponseRemoved, "it no longer answers with a status of success that it did").At(path...)
		case x.Present != y.Present && success:
			d.Add(responsesChanged, change.Indeterminate, change.ReasonSuccessResponsesChanged, "it may answer with another status of success").At(path...)
		case x.Present != y.Present:
			d.Add(responsesChanged, f.class(change.NonBreaking), change.ReasonOtherResponsesChanged, "a response other than success was "+cameOrWent(y)).At(path...)
		}
		// A status that one side lacks falls under its range there, and a new failure under the default.
		was, is := first(a, status, class+"XX"), first(b, status, class+"XX")
		if was == "" && !success {
			was = first(a, "default")
		}
		if was == "" || is == "" {
			continue
		}
		if x, y, differ := c.resolve(d, path, a[was], b[is]); differ {
			if was == is {
				c.members(d, path, x, y, "content", "headers")
			}
			if was == is || x["content"] != nil && y["content"] != nil {
				c.content(d, f, responsesChanged, path, x["content"], y["content"])
			}
			c.headers(d, f, append(path, "headers"), x["headers"], y["headers"])
		}
	}
}

// first returns the first of some names that an object has, or "".
func first(o object, names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return o[name] != nil }); i >= 0 {
		return names[i]
	}
	return ""
}

// content compares each media type with the one that stands for it on the other side.
func (c *comparer) content(d format.Diff, f flow, code change.Code, parent []string, before, after any) {
	a, b := byMediaType(before), byMediaType(after)
	for _, name := range change.Names(a, b) {
		path := append(slices.Clip(parent), "content", name)
		was, is := first(a, format.Covering(name)...), first(b, format.Covering(name)...)
		switch {
		case was == "":
			d.Add(code, f.class(change.NonBreaking), change.ReasonMediaTypeAdded, "it has a further media type").At(path...)
			continue
		case is == "":
			d.Add(code, f.class(change.Breaking), change.ReasonMediaTypeRemoved, "it no longer has a media type").At(path...)
			continue
		case is != name && f.output:
			d.Add(code, change.Indeterminate, change.ReasonMediaTypeWidened, "it may now answer in other media types").At(path...)
		}
		if x, y, differ := c.resolve(d, path, a[was], b[is]); differ {
			c.members(d, path, x, y, "schema", "itemSchema")
			for _, slot := range []string{"schema", "itemSchema"} {
				c.schema(d, f, append(path, slot), x[slot], y[slot])
			}
		}
	}
}

// byMediaType drops the one parameter that says nothing.
func byMediaType(content any) object {
	written, all := format.As[object](content), object{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		key := strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(name), " ", ""), ";charset=utf-8")
		for n := 2; all[key] != nil; n++ {
			key = fmt.Sprint(name, "#", n)
		}
		all[key] = format.As[object](written[name])
	}
	return all
}
