package schemadiff

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// Collapsed reports whether a schema with parameters has become one that says nothing, as happens
// when a server's schema generator fails. By containment that breaks nothing, yet callers can no
// longer tell what to send.
func Collapsed(before, after any) bool {
	if !SaysSomething(before) || SaysSomething(after) {
		return false
	}
	properties, _ := schematree.At(before, "properties")
	parameters, _ := properties.(map[string]any)

	// If "properties" stays and loses its only entry, that one parameter was dropped.
	if _, keepsProperties := schematree.At(after, "properties"); keepsProperties {
		return len(parameters) > 1
	}
	return len(parameters) > 0 || isComposed(before)
}

// SaysSomething reports whether a schema tells a caller more than to send an object.
func SaysSomething(schema any) bool {
	if schema == false {
		return true
	}
	keywords, _ := schema.(map[string]any)
	for keyword, value := range keywords {
		if !isText(keyword) && !isVacuous(keyword, value) {
			return true
		}
	}
	return false
}

// isVacuous reports whether a keyword with some value tells a caller nothing of the parameters.
func isVacuous(keyword string, value any) bool {
	if keyword == "$schema" || value == true {
		return true
	}
	if keyword == "type" && value == "object" {
		return true
	}
	encoded := string(canon.Encode(value))
	return encoded == "{}" || encoded == "[]"
}

// isComposed reports whether a schema may declare its parameters in other schemas.
func isComposed(schema any) bool {
	for _, keyword := range []string{"$ref", "anyOf", "oneOf", "allOf"} {
		if _, found := schematree.At(schema, keyword); found {
			return true
		}
	}
	return false
}
