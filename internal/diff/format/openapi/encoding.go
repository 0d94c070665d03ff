package openapi

// This file is about bodies that are forms, whose fields travel as text.

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

const (
	urlEncodedForm = "application/x-www-form-urlencoded"
	multipartForm  = "multipart/form-data"
)

// carrierOf returns how the values in a body of some media type travel.
func carrierOf(mediaType string) schemadiff.Carrier {
	switch mediaType, _, _ = strings.Cut(mediaType, ";"); mediaType {
	case urlEncodedForm:
		return schemadiff.AsText
	case multipartForm:
		return schemadiff.AsParts
	}
	return schemadiff.AsJSON
}

// compareEncoding compares the "encoding" of two media types, field by field. A field that has none is
// written as a parameter in a query is.
func (c *comparer) compareEncoding(d format.Diff, f flow, parent []string, old, current object) {
	for _, name := range change.Names(objectAt(old, "encoding"), objectAt(current, "encoding")) {
		path := format.Extend(parent, "encoding", name)
		before := without(objectAt(old, "encoding", name))
		after := without(objectAt(current, "encoding", name))
		c.compareMembers(d, path, before, after, "style", "explode", "contentType")

		oldTypes, currentTypes := c.typesOf(f, parent, old, current, name)
		isOnBothSides := len(oldTypes) > 0 && len(currentTypes) > 0
		oldContentType := change.Member(before, "contentType")
		currentContentType := change.Member(after, "contentType")
		switch {
		case oldContentType.Equal(currentContentType):
		case !oldContentType.Present && isDefaultContentType(currentContentType.V, oldTypes),
			!currentContentType.Present && isDefaultContentType(oldContentType.V, currentTypes):
			d.AtDefault(format.Extend(path, "contentType"), oldContentType, currentContentType)
		default:
			reportMember(d, format.Extend(path, "contentType"), oldContentType, currentContentType)
		}

		if isOnBothSides {
			for _, field := range []object{before, after} {
				field["name"] = name
				field["in"] = "query"
			}
			compareSerialization(d, f, path, before, after, oldTypes)
		}
	}
}

// isDefaultContentType reports whether a part of some types has a content type without saying so.
// The default for a string depends on whether it is a file, and a list has that of its items.
func isDefaultContentType(contentType any, types []string) bool {
	defaults := map[string][]any{
		"object":  {"application/json"},
		"string":  {"text/plain", "application/octet-stream"},
		"integer": {"text/plain"},
		"number":  {"text/plain"},
		"boolean": {"text/plain"},
	}
	name, isName := contentType.(string)
	return isName && len(types) == 1 && slices.Contains(defaults[types[0]], any(name))
}
