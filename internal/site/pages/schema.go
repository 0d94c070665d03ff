package pages

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// This file puts a JSON Schema into a few words. The browser derives the same words in
// templates/inventory/schema.js, to compare a page with what was signed, so the two must agree.

const (
	// maxSchemaSteps bounds the work for one capability, since references can multiply a small schema.
	maxSchemaSteps = 5000
	// maxSchemaNesting bounds how deeply references, allOf and alternatives are followed.
	maxSchemaNesting = 8

	maxValueLength = 80 // in characters
	maxTypeOptions = 24

	seeDefinition = "see the definition"
)

// A schema is a JSON Schema whose $ref and allOf have been merged into it.
type schema struct {
	keywords map[string]any
	// name is the last segment of the reference that led here, or "".
	name string
	// trail has the references that led here, from the capability down.
	trail []string
	// isOpaque is set if a reference was not followed, because it is remote, broken or recursive.
	isOpaque bool
}

// A schemaReader reads the schemas of one capability.
type schemaReader struct {
	root  any // what references point into
	steps int
}

func (r *schemaReader) isExhausted() bool {
	return r.steps > maxSchemaSteps
}

// read merges what a schema refers to with its own keywords, which take precedence.
func (r *schemaReader) read(value any, trail []string, nesting int) schema {
	own, _ := value.(map[string]any)
	r.steps++
	if r.isExhausted() || nesting > maxSchemaNesting {
		return schema{isOpaque: true}
	}
	ref, hasRef := own["$ref"].(string)
	allOf, _ := own["allOf"].([]any)
	if !hasRef && len(allOf) == 0 {
		return schema{keywords: own, trail: trail}
	}

	merged := schema{trail: trail}
	if hasRef {
		merged = r.follow(ref, trail, nesting)
	} else if len(allOf) == 1 {
		// Pydantic 1 wraps a reference like this, to give it a description.
		merged = r.read(allOf[0], trail, nesting+1)
		allOf = nil
	}
	for _, member := range allOf {
		if r.isExhausted() {
			break
		}
		merged.keywords = mergeKeywords(merged.keywords, r.read(member, trail, nesting+1).keywords)
	}
	merged.keywords = mergeKeywords(merged.keywords, own)
	return merged
}

func (r *schemaReader) follow(ref string, trail []string, nesting int) schema {
	name := ref[strings.LastIndex(ref, "/")+1:]
	target, found := lookUp(r.root, ref)
	if !found {
		return schema{isOpaque: true}
	}
	if slices.Contains(trail, ref) {
		return schema{name: name, isOpaque: true}
	}
	followed := r.read(target, append(slices.Clip(trail), ref), nesting+1)
	followed.name = name
	return followed
}

// lookUp returns what a reference within a document points to.
func lookUp(root any, ref string) (any, bool) {
	fragment, isLocal := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if !isLocal || err != nil {
		return nil, false
	}
	return schematree.AtPointer(root, pointer)
}

// mergeKeywords joins the properties of two schemas, and their required names. Of any other keyword,
// it keeps the later.
func mergeKeywords(earlier, later map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, earlier)
	maps.Copy(merged, later)
	earlierProperties := valueAt[map[string]any](earlier, "properties")
	laterProperties := valueAt[map[string]any](later, "properties")
	if earlierProperties != nil && laterProperties != nil {
		properties := maps.Clone(earlierProperties)
		maps.Copy(properties, laterProperties)
		merged["properties"] = properties
	}
	// In a parameter or a request body of OpenAPI, this keyword is a boolean and not a list.
	required := slices.Concat(valueAt[[]any](earlier, "required"), valueAt[[]any](later, "required"))
	if len(required) > 0 {
		merged["required"] = required
	}
	return merged
}

// alternatives returns the options of a schema's anyOf or oneOf, with nested ones in their place.
func (r *schemaReader) alternatives(s schema, nesting int) []schema {
	options := valueAt[[]any](s.keywords, "anyOf")
	if len(options) == 0 {
		options = valueAt[[]any](s.keywords, "oneOf")
	}
	var all []schema
	for _, option := range options {
		read := r.read(option, s.trail, nesting+1)
		nested := r.alternatives(read, nesting+1)
		if len(nested) == 0 {
			nested = []schema{read}
		}
		all = append(all, nested...)
		if r.isExhausted() {
			break
		}
	}
	return all
}

// withoutNull leaves out the option that only makes a value nullable.
func withoutNull(options []schema) []schema {
	return slices.DeleteFunc(slices.Clone(options), func(s schema) bool { return s.keywords["type"] == "null" })
}

// typeOf describes the values of a schema, as in `"asc" | "desc" | null` or "array of string".
func (r *schemaReader) typeOf(s schema, nesting int) string {
	var options []string
	seen := map[string]bool{}
	for _, option := range r.typeOptions(s, nesting) {
		if !seen[option] {
			seen[option] = true
			options = append(options, option)
		}
	}
	if s.keywords["nullable"] == true && !seen["null"] {
		options = append(options, "null")
	}
	if len(options) > maxTypeOptions {
		more := "… and " + strconv.Itoa(len(options)-maxTypeOptions) + " more"
		options = append(options[:maxTypeOptions], more)
	}
	return strings.Join(options, " | ")
}

func (r *schemaReader) typeOptions(s schema, nesting int) []string {
	if constant, ok := s.keywords["const"]; ok {
		return []string{showValue(constant)}
	}
	var options []string
	for _, value := range valueAt[[]any](s.keywords, "enum") {
		options = append(options, showValue(value))
	}
	if len(options) > 0 {
		return options
	}

	// An option that says nothing of the type, such as one that only requires a name, has the parent's.
	own := r.declaredTypes(s, nesting)
	for _, alternative := range r.alternatives(s, nesting) {
		for _, option := range r.typeOptions(alternative, nesting+1) {
			if option == "any" {
				options = append(options, own...)
			} else {
				options = append(options, option)
			}
		}
	}
	if len(options) > 0 {
		return options
	}
	return own
}

// declaredTypes describes each type that the keyword "type" names.
func (r *schemaReader) declaredTypes(s schema, nesting int) []string {
	names, isList := s.keywords["type"].([]any)
	if !isList {
		names = []any{s.keywords["type"]}
	}
	var types []string
	for _, value := range names {
		name, _ := value.(string)
		items := valueAt[map[string]any](s.keywords, "items")
		switch {
		case name == "array" && items != nil:
			types = append(types, arrayOf(r.typeOf(r.read(items, s.trail, nesting+1), nesting+1)))
		case name == "object", name == "" && s.keywords["properties"] != nil:
			types = append(types, cut(cmp.Or(s.name, "object"), maxValueLength))
		case name != "":
			types = append(types, cut(name, maxValueLength))
		}
	}
	switch {
	case len(types) > 0:
		return types
	case s.isOpaque:
		return []string{cut(cmp.Or(s.name, seeDefinition), maxValueLength)}
	default:
		return []string{"any"}
	}
}

func arrayOf(itemType string) string {
	if strings.Contains(itemType, " | ") {
		return "array of (" + itemType + ")"
	}
	return "array of " + itemType
}

var limitKeywords = []string{
	"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems",
	"format", "pattern", "default",
}

// limitsOf lists the limits among some keywords, such as "minimum 1, default 10".
func limitsOf(keywords map[string]any) string {
	var limits []string
	for _, keyword := range limitKeywords {
		if value, ok := keywords[keyword]; ok {
			limits = append(limits, keyword+" "+showValue(value))
		}
	}
	if keywords["deprecated"] == true {
		limits = append(limits, "deprecated")
	}
	return strings.Join(limits, ", ")
}

// showValue writes a value as JSON. If that is long, it writes the start and says so.
func showValue(value any) string {
	encoded := string(canon.Encode(value))
	length := utf8.RuneCountInString(encoded)
	if length <= maxValueLength {
		return encoded
	}
	return cut(encoded, maxValueLength) + " (cut from " + strconv.Itoa(length) + " characters)"
}
