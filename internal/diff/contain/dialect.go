package contain

import (
	"strings"

	"github.com/passport/passport/internal/base/schematree"
)

const (
	draft7    = "http://json-schema.org/draft-07/schema#"
	draft2019 = "https://json-schema.org/draft/2019-09/schema"
	draft2020 = "https://json-schema.org/draft/2020-12/schema"
)

// Dialects has the $schema URL of each dialect that a user may name.
var Dialects = map[string]string{
	"draft-07": draft7,
	"2019-09":  draft2019,
	"2020-12":  draft2020,
}

// dependsOnDialect reports whether a document names no dialect, and may mean one thing in draft-07
// and another in 2020-12. That is so if it refers to "definitions", as is usual in draft-07, and
// has a constraint beside such a $ref. Draft-07 ignores that constraint, and 2020-12 applies it.
func dependsOnDialect(doc any) bool {
	if _, named := schematree.At(doc, "$schema"); named {
		return false
	}
	depends := false
	schematree.Walk(doc, func(_ []string, schema map[string]any) {
		ref, _ := schema["$ref"].(string)
		if !strings.Contains(ref, "/definitions/") {
			return
		}
		for keyword := range schema {
			if isConstraint(keyword) && keyword != "$ref" && keyword != "definitions" {
				depends = true
			}
		}
	})
	return depends
}
