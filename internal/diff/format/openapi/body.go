package openapi

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// compareBody compares the "requestBody" of an operation, which either side may lack.
func (c *comparer) compareBody(d format.Diff, f flow, before, after any) {
	const code = change.CodeOpenAPIRequestBodyChanged
	path := []string{"requestBody"}
	old, current, ok := c.resolveChanged(d, path, before, after)
	if !ok {
		return
	}
	path = sharedPath(path, before, after)
	if current == nil {
		d.Add(code, change.Indeterminate, change.ReasonRequestBodyRemoved,
			"it no longer declares a body, so one may be ignored or refused").At(path...)
		return
	}

	wasRequired := old["required"] == true
	isRequired := current["required"] == true
	var found *change.Change
	switch {
	case isRequired && !wasRequired:
		found = d.Add(code, f.class(change.Breaking), change.ReasonRequestBodyNowRequired, "a body is now required").At(path...)
	case old == nil:
		found = d.Add(code, f.class(change.NonBreaking), change.ReasonRequestBodyAdded, "it now takes an optional body").At(path...)
	case wasRequired && !isRequired:
		d.Add(code, f.class(change.NonBreaking), change.ReasonRequestBodyNowOptional, "a body is now optional").At(path...)
	}
	if old == nil {
		c.markNewText(found, current, bodyKind)
		return
	}
	c.compareMembers(d, path, old, current, "required", "content")
	c.compareContent(d, f, code, path, old["content"], current["content"])
}

// schemaMembers are the members of a media type that hold a schema.
var schemaMembers = []string{"schema", "itemSchema"}

// compareContent compares the "content" of a body, a response or a parameter. Each media type is
// compared with the one that stands for it on the other side, which may be a range such as "text/*".
// The code is for a media type that came or went.
func (c *comparer) compareContent(d format.Diff, f flow, code change.Code, parent []string, before, after any) {
	old := byMediaType(before)
	current := byMediaType(after)
	for _, mediaType := range change.Names(old, current) {
		path := format.Extend(parent, "content", mediaType)
		oldName := firstPresent(old, format.Covering(mediaType)...)
		currentName := firstPresent(current, format.Covering(mediaType)...)
		if oldName == "" {
			found := d.Add(code, f.class(change.NonBreaking), change.ReasonMediaTypeAdded, "it has a further media type").At(path...)
			c.markNewText(found, current[currentName], otherKind)
			continue
		}
		if currentName == "" {
			d.Add(code, f.class(change.Breaking), change.ReasonMediaTypeRemoved, "it no longer has a media type").At(path...)
			continue
		}
		if currentName != mediaType && f.isOutput() {
			d.Add(code, change.Indeterminate, change.ReasonMediaTypeWidened, "it may now answer in other media types").At(path...)
		}
		c.compareMediaType(d, f, path, carrierOf(mediaType), old[oldName], current[currentName])
	}
}

func (c *comparer) compareMediaType(d format.Diff, f flow, path []string, carrier schemadiff.Carrier, before, after any) {
	old, current, ok := c.resolveChanged(d, path, before, after)
	if !ok {
		return
	}
	path = sharedPath(path, before, after)
	c.compareMembers(d, path, old, current, "schema", "itemSchema", "encoding")
	c.compareEncoding(d, f, path, old, current)
	for _, name := range schemaMembers {
		m := schemadiff.Message{Path: format.Extend(path, name), Old: old[name], Current: current[name], Carrier: carrier}
		c.compareSchema(d, f, message{Message: m})
	}
}

var charset = regexp.MustCompile(`;charset=[^;]*`)

// byMediaType returns the members of "content" under one spelling for each media type: lowercase,
// without spaces, and without a charset, which no client chooses by. If two members then have one
// name, the later gets a number.
func byMediaType(content any) object {
	written := format.As[object](content)
	normal := object{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		key := strings.ReplaceAll(strings.ToLower(name), " ", "")
		key = charset.ReplaceAllString(key, "")
		for n := 2; normal[key] != nil; n++ {
			key = fmt.Sprintf("%s#%d", name, n)
		}
		normal[key] = format.As[object](written[name])
	}
	return normal
}

// firstPresent returns the first of some names that an object has, or "".
func firstPresent(o object, names ...string) string {
	for _, name := range names {
		if o[name] != nil {
			return name
		}
	}
	return ""
}
