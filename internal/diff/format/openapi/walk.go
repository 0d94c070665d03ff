package openapi

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// byName are the members whose keys the author chose.
var byName = strings.Fields("paths webhooks responses content headers callbacks encoding additionalOperations parameters requestBodies pathItems mediaTypes")

// walk visits the objects that the specification defines, and the root of each schema.
func walk(v any, visit func(object), schema func(any)) {
	for _, item := range format.As[[]any](v) {
		walk(item, visit, schema)
	}
	o, isObject := v.(object)
	if !isObject {
		return
	}
	for key, member := range o {
		named, isNamed := member.(object)
		switch {
		case key == "schema" || key == "itemSchema":
			schema(member)
		case key == "schemas":
			for _, s := range named {
				schema(s)
			}
		case key == "example" || key == "examples" || key == "links" || strings.HasPrefix(key, "x-"):
		case isNamed && slices.Contains(byName, key):
			for _, item := range named {
				walk(item, visit, schema)
			}
		default:
			walk(member, visit, schema)
		}
	}
	visit(o)
}

var intoList = regexp.MustCompile(`/(allOf|anyOf|oneOf|parameters)/\d`)

// normalize sorts the lists whose order means nothing, unless a reference depends on it.
func (d *document) normalize() {
	if slices.ContainsFunc(references(d.root), intoList.MatchString) {
		return
	}
	walk(d.root, func(o object) {
		for _, unordered := range []string{"parameters", "tags", "security"} {
			schematree.Sort(o[unordered])
		}
	}, schematree.Normalize)
}

var integerBounds = map[any][2]json.Number{"int32": {"-2147483648", "2147483647"}, "int64": {"-9223372036854775808", "9223372036854775807"}}

// translate rewrites the schemas as plain JSON Schema 2020-12, each in its place.
func (d *document) translate() {
	old := strings.HasPrefix(format.As[string](d.root["openapi"]), "3.0")
	walk(d.root, func(object) {}, func(root any) {
		schematree.Walk(root, func(_ []string, s object) {
			if old {
				from30(s)
			}
			if example, given := s["example"]; given && s["examples"] == nil {
				s["examples"] = []any{example}
				delete(s, "example")
			}
			if bounds, known := integerBounds[format.As[string](s["format"])]; known && (s["type"] == "integer" || slices.Contains(format.As[[]any](s["type"]), "integer")) {
				delete(s, "format")
				for i, keyword := range []string{"minimum", "maximum"} {
					looser := []int{-1, +1}[i] // how the schema's own bound then compares with the format's
					if own := canon.Rat(string(format.As[json.Number](s[keyword]))); own == nil || own.Cmp(canon.Rat(string(bounds[i]))) == looser {
						s[keyword] = bounds[i]
					}
				}
			}
		})
	})
}

// from30 leaves "nullable" without a type as it is, and so unknown: the specification
// gives it no effect there, but authors mean it to have one.
func from30(s object) {
	if s["$ref"] != nil {
		for keyword := range s {
			if schematree.RoleOf(keyword) > schematree.Annotation && keyword != "$ref" {
				delete(s, keyword)
			}
		}
	}
	if name, typed := s["type"].(string); typed && s["nullable"] == true {
		s["type"] = []any{name, "null"}
		schematree.Sort(s["type"])
		delete(s, "nullable")
	} else if s["nullable"] == false {
		delete(s, "nullable")
	}
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if is, isFlag := s[exclusive].(bool); is && s[bound] != nil {
			s[exclusive] = s[bound]
			delete(s, bound)
		} else if isFlag {
			delete(s, exclusive)
		}
	}
}
