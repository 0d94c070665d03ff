package contain

// A schema of an API may reach thousands of others, of which a search needs a few. A caller can
// therefore put a [Link] wherever a subschema belongs, and it is compiled only if it is needed.
//
// The validator knows nothing of links. To it, a link is a made-up format that passes a value on to
// the linked schema.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

const linkPrefix = "passport-link:"

// A Link stands for a subschema that is made when it is first needed. Two uses of one link are known
// to be equal without that. A link must not lead back to itself except through a member or an item,
// and "unevaluatedProperties" and "unevaluatedItems" cannot see into one.
type Link struct {
	// Schema returns the subschema, in 2020-12, which may hold further links.
	Schema func() any
}

// An Opaque stands for a subschema whose content is not known. Two with the same fields are equal,
// and an answer that depends on one is [Unknown] for its reason.
type Opaque struct {
	Reason change.Reason
	Name   string
}

// A linkState is what a solver knows of one link.
type linkState struct {
	link     *Link
	name     string  // of its format
	compiled *Schema // nil until it is first needed
}

// copyIn returns a copy of a schema, with each [Link] and [Opaque] written as a format.
func (d *document) copyIn(value any) any {
	switch value := value.(type) {
	case *Link:
		state := d.solver.linkState(value)
		d.links[state.name] = state
		return map[string]any{"format": state.name}
	case Opaque:
		schema := map[string]any{}
		d.mask(schema, value.Reason, value.Name)
		return schema
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = d.copyIn(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, name := range sortedKeys(value) {
			object[name] = d.copyIn(value[name])
		}
		// No validator knows such a format, so it means nothing, and it must not pass for a link.
		if strings.HasPrefix(schematree.Text(object, "format"), linkPrefix) {
			delete(object, "format")
		}
		return object
	default:
		return value
	}
}

func (s *solver) linkState(link *Link) *linkState {
	if s.links[link] == nil {
		s.links[link] = &linkState{link: link, name: linkPrefix + strconv.Itoa(len(s.links))}
	}
	return s.links[link]
}

// follow returns the schema that a link stands for. One that is of no use for proofs becomes opaque.
func (s *solver) follow(state *linkState) *Schema {
	if state.compiled != nil {
		return state.compiled
	}
	linked := state.link.Schema()
	schema := s.compile(linked, cheapestDialect(linked), assertFormats)
	if schema.inexact {
		schema = &Schema{failure: change.ReasonUnsupportedSchemaKeyword}
	}
	if schema.failure != "" {
		schema = s.compile(Opaque{Reason: schema.failure, Name: state.name}, "", assertFormats)
	}
	state.compiled = schema
	return schema
}

// cheapestDialect returns draft-07 for a schema of 2020-12 that means the same in both. The validator
// checks each schema against its metaschema, and that of draft-07 takes a fifth of the time.
func cheapestDialect(schema any) string {
	dialect := draft7
	schematree.Each(schema, func(keywords map[string]any) {
		for keyword, value := range keywords {
			_, isList := value.([]any)
			if slices.Contains(differInDraft7, keyword) || keyword == "items" && isList {
				dialect = draft2020
			}
		}
	})
	return dialect
}

var differInDraft7 = []string{
	"$ref", "$dynamicRef", "$recursiveRef", "prefixItems", "additionalItems", "unevaluatedItems",
	"unevaluatedProperties", "dependentRequired", "dependentSchemas", "minContains", "maxContains",
}

// referent returns the formula that a reference stands for.
func (s *solver) referent(reference *formula) *formula {
	if reference.link != nil {
		return s.follow(reference.link).formula
	}
	return reference.args[0]
}

func (s *solver) linkFormat(state *linkState) *jsonschema.Format {
	validate := func(value any) error {
		s.enter()
		defer s.leave()
		return s.follow(state).validator.Validate(value)
	}
	return &jsonschema.Format{Name: state.name, Validate: validate}
}
