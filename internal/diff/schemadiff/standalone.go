package schemadiff

// This file makes a document of a schema that stands alone, as that of a tool does.

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// dialectURL matches the $schema of a known dialect. Its group is the dialect's name, if it has one.
var dialectURL = regexp.MustCompile(`^https?://json-schema\.org/(?:draft-(0[467])/|draft/(2019-09|2020-12)/)?schema#?$`)

// laterKeywords has, for each dialect, the keywords that only the next one defines.
var laterKeywords = []struct {
	dialect  string
	keywords []string
}{
	{"04", []string{"const", "contains", "propertyNames"}},
	{"06", []string{"if", "then", "else"}},
	{"07", []string{
		"unevaluatedProperties", "unevaluatedItems", "dependentRequired", "dependentSchemas",
		"minContains", "maxContains", "$recursiveRef",
	}},
	{"2019-09", []string{"prefixItems", "$dynamicRef"}},
}

// standalone returns a copy of a schema as a document of 2020-12.
func standalone(schema any) *Document {
	root := schematree.Clone(schema)
	d := &Document{Root: root, Dialect: schematree.Text(root, "$schema")}

	// References are settled first, because translating moves some keywords and drops others.
	index := indexSchemas(root)
	d.Resolve = func(ref string) (any, []string) {
		target := index.targets[ref]
		return target.schema, target.path
	}
	for _, n := range index.schemas {
		translate(n.keywords(), d.dialectName())
	}
	delete(as[object](root), "$schema")
	return d
}

// dialectName returns the name of the document's dialect, or "" if the dialect is not known. That of
// OpenAPI adds only annotations to 2020-12.
func (d *Document) dialectName() string {
	const latest = "2020-12"
	if d.Dialect == "" || strings.HasPrefix(d.Dialect, "https://spec.openapis.org/") {
		return latest
	}
	groups := dialectURL.FindStringSubmatch(d.Dialect)
	if groups == nil {
		return ""
	}
	return cmp.Or(groups[1], groups[2], latest)
}

// prepare readies a document for a comparison.
func (d *Document) prepare() {
	d.expansions = map[nodeID]*expansion{}
	d.formatIsOptional = d.dialectName() >= "2019-09"
	if d.dialectName() == "" {
		d.unreadable = change.ReasonUnsupportedSchemaDialect
	}
}

// translate rewrites the keywords of one schema as 2020-12 has them. Dialects sort by their names.
func translate(schema object, dialect string) {
	if dialect == "" {
		return
	}
	for _, later := range laterKeywords {
		if dialect <= later.dialect {
			maps.DeleteFunc(schema, func(keyword string, _ any) bool { return slices.Contains(later.keywords, keyword) })
		}
	}
	if dialect < "2019-09" {
		DropSiblingsOfReference(schema)
	}
	if dialect == "04" {
		TranslateExclusiveBounds(schema)
	}
	if tuple, isTuple := schema["items"].([]any); isTuple {
		schema["prefixItems"] = tuple
		delete(schema, "items")
		if rest, ok := schema["additionalItems"]; ok {
			schema["items"] = rest
		}
	}
	delete(schema, "additionalItems")
	if onlyIndexesBranches(schema) {
		delete(schema, "discriminator")
	}
}

// onlyIndexesBranches reports whether a schema has the "discriminator" that Pydantic writes beside a
// union. That repeats the tag and the reference of each branch, and has nothing else for a model to read.
func onlyIndexesBranches(schema object) bool {
	discriminator := as[object](schema["discriminator"])
	property, hasProperty := discriminator["propertyName"].(string)
	mapping, hasMapping := discriminator["mapping"].(object)
	if !hasProperty || isProse(property) || !hasMapping || len(discriminator) > 2 {
		return false
	}
	isBranch := map[string]bool{}
	for _, branch := range slices.Concat(as[[]any](schema["oneOf"]), as[[]any](schema["anyOf"])) {
		isBranch[schematree.Text(branch, "$ref")] = true
	}
	for tag, ref := range mapping {
		if isProse(tag) || as[string](ref) == "" || !isBranch[as[string](ref)] {
			return false
		}
	}
	return true
}

// DropSiblingsOfReference removes the constraints beside a $ref, which dialects before 2019-09 ignore.
func DropSiblingsOfReference(schema map[string]any) {
	if schema["$ref"] == nil {
		return
	}
	maps.DeleteFunc(schema, func(keyword string, _ any) bool {
		return keyword != "$ref" && !isText(keyword) && !isStructural(keyword)
	})
}

// TranslateExclusiveBounds turns each flag of draft-04 that qualifies a bound into a bound of its own.
func TranslateExclusiveBounds(schema map[string]any) {
	for exclusive, inclusive := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		isExclusive, isFlag := schema[exclusive].(bool)
		if !isFlag {
			continue
		}
		delete(schema, exclusive)
		if isExclusive && schema[inclusive] != nil {
			schema[exclusive] = schema[inclusive]
			delete(schema, inclusive)
		}
	}
}

// A schemaIndex has the subschemas of a document, and what their references lead to.
type schemaIndex struct {
	schemas []node
	bases   map[nodeID]*url.URL
	// named has schemas by their $id, and by the URL of their anchor.
	named map[string]node
	// dynamicAnchors counts each $dynamicAnchor by its name, and $recursiveAnchor under "".
	dynamicAnchors map[string]int
	// targets has the target of each reference that resolves.
	targets map[string]node
}

// indexSchemas finds the target of each reference, and rewrites the reference as a pointer from the
// root. A dynamic reference that can lead to only one schema becomes a $ref.
func indexSchemas(root any) *schemaIndex {
	x := &schemaIndex{
		bases:          map[nodeID]*url.URL{},
		named:          map[string]node{},
		dynamicAnchors: map[string]int{},
		targets:        map[string]node{},
	}
	base := &url.URL{Scheme: "https", Host: "schema.invalid", Path: "/"}
	x.named[base.String()] = node{schema: root}
	x.add(node{schema: root}, base)

	// The list grows if a reference leads to a schema under a keyword that no dialect defines.
	for i := 0; i < len(x.schemas); i++ {
		x.settleReference(x.schemas[i].keywords())
	}
	return x
}

func (x *schemaIndex) add(n node, base *url.URL) {
	schema := n.keywords()
	if schema == nil || x.bases[idOf(schema)] != nil {
		return
	}
	if id, ok := schema["$id"].(string); ok {
		if named, err := base.Parse(id); err == nil {
			x.named[named.String()] = n
			base = withFragment(named, "")
		}
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor, ok := schema[keyword].(string); ok {
			x.named[withFragment(base, anchor).String()] = n
		}
	}
	anchor, isDynamic := schema["$dynamicAnchor"].(string)
	if isDynamic || schema["$recursiveAnchor"] == true {
		x.dynamicAnchors[anchor]++
	}

	x.schemas = append(x.schemas, n)
	x.bases[idOf(schema)] = base
	for tokens := range schematree.Subschemas(schema) {
		x.add(n.child(tokens...), base)
	}
}

func withFragment(u *url.URL, fragment string) *url.URL {
	copied := *u
	copied.Fragment = fragment
	copied.RawFragment = ""
	return &copied
}

func (x *schemaIndex) settleReference(schema object) {
	for _, keyword := range []string{"$dynamicRef", "$recursiveRef"} {
		ref, ok := schema[keyword].(string)
		_, anchor, _ := strings.Cut(ref, "#")
		if ok && schema["$ref"] == nil && x.dynamicAnchors[anchor] <= 1 {
			schema["$ref"] = ref
			delete(schema, keyword)
		}
	}
	ref, ok := schema["$ref"].(string)
	if !ok {
		return
	}
	address, err := x.bases[idOf(schema)].Parse(ref)
	if err != nil {
		return
	}

	base := withFragment(address, "")
	target := x.named[address.String()]
	resource, isInDocument := x.named[base.String()]
	if isInDocument && strings.HasPrefix(address.Fragment, "/") {
		target = resource.child(slices.Collect(jsontext.Pointer(address.Fragment).Tokens())...)
	}
	if target.schema == nil {
		if isInDocument {
			// The mark keeps this from being taken for a pointer from the root that resolves.
			schema["$ref"] = "#!" + address.Fragment
		}
		return
	}
	pointer := "#" + schematree.Pointer(target.path...)
	schema["$ref"] = pointer
	x.targets[pointer] = target
	x.add(target, base)
}
