package contain

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// unknownPrefix begins the name of a format that stands for an unknown schema.
// The reason follows, and then a hash: equal unknowns are the same unknown.
const unknownPrefix = "passport-unknown:"

const unreadURL = "https://unread.invalid/"

// Unread returns a schema that stands for one whose content is left out. Those of
// one name are equal, and a verdict that depends on one is [change.ReasonRemoteRefNotResolved].
func Unread(name string) map[string]any {
	return map[string]any{"$ref": unreadURL + canon.Hash([]byte(name))}
}

// maskUnread is [mask] for the schemas from [Unread], which saves a failed attempt
// to compile. It leaves alone a document that could define their URLs itself.
func (v survey) maskUnread() (names []string) {
	for _, schema := range v.unread {
		if len(schema) == 1 && !v.identifies {
			names = append(names, unknownPrefix+string(change.ReasonRemoteRefNotResolved)+" "+schema["$ref"].(string))
			delete(schema, "$ref")
			schema["format"] = names[len(names)-1]
		}
	}
	return names
}

// mask replaces the subschemas that kept a document from compiling, and returns
// the names of the formats that now stand for them.
func mask(doc any, err error) (names []string) {
	if failureOf(doc, err) == change.ReasonUnsupportedSchemaDialect {
		return nil
	}
	invalid := invalidPlaces(err)
	whole := canon.Encode(doc)
	schematree.Walk(doc, func(path []string, schema map[string]any) {
		ref, refers := schema["$ref"].(string)
		within := func(place []string) bool { return len(place) > len(path) && slices.Equal(place[:len(path)], path) }
		var reason change.Reason
		switch {
		case slices.ContainsFunc(invalid, within):
			reason, invalid = change.ReasonSchemaInvalid, slices.DeleteFunc(invalid, within)
		case invalid != nil || !refers || resolves(doc, ref):
			return
		case strings.HasPrefix(ref, "#"):
			reason = change.ReasonLocalRefInvalid
		default:
			reason = change.ReasonRemoteRefNotResolved
		}
		if format, _ := schema["format"].(string); strings.HasPrefix(format, unknownPrefix) {
			return // masking it did not help
		}
		names = append(names, unknownPrefix+string(reason)+" "+identity(schema, reason, whole))
		maps.DeleteFunc(schema, func(keyword string, _ any) bool {
			return !slices.Contains([]string{"$schema", "$defs", "definitions"}, keyword)
		})
		schema["format"] = names[len(names)-1]
	})
	return names
}

// identity hashes what a schema asserts. If its meaning may depend on the rest of
// its document, that is hashed too.
func identity(schema map[string]any, reason change.Reason, whole []byte) string {
	asserted := maps.Clone(schema)
	maps.DeleteFunc(asserted, func(keyword string, _ any) bool { return schematree.RoleOf(keyword) == schematree.Annotation })
	data := string(canon.Encode(asserted))
	refs := strings.Count(data, `"$ref"`)
	if reason == change.ReasonSchemaInvalid && refs > 0 || refs > 1 || strings.Contains(string(whole), `"$id"`) || strings.Contains(string(whole), `"$anchor"`) {
		data += canon.Hash(whole)
	}
	return canon.Hash([]byte(data))
}

// resolves reports whether a reference is a JSON Pointer to a part of doc.
func resolves(doc any, ref string) bool {
	fragment, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	_, found := schematree.AtPointer(doc, pointer)
	return local && err == nil && found
}

// invalidPlaces returns where a document breaks its metaschema, if that is the error.
func invalidPlaces(err error) (places [][]string) {
	var collect func(*jsonschema.ValidationError)
	collect = func(e *jsonschema.ValidationError) {
		if len(e.Causes) == 0 {
			places = append(places, e.InstanceLocation)
		}
		for _, cause := range e.Causes {
			collect(cause)
		}
	}
	if e, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](e.Err); ok {
			collect(cause)
		}
	}
	return places
}

func failureOf(doc any, err error) change.Reason {
	name := schematree.Text(doc, "$schema")
	load, remote := errors.AsType[*jsonschema.LoadURLError](err)
	switch {
	case remote && strings.HasPrefix(name, load.URL), errors.As(err, new(*jsonschema.InvalidMetaSchemaURLError)), errors.As(err, new(*jsonschema.UnsupportedDraftError)):
		return change.ReasonUnsupportedSchemaDialect
	case remote:
		return change.ReasonRemoteRefNotResolved
	}
	return change.ReasonSchemaInvalid
}
