package contain

// A subschema that cannot be read is masked: it is replaced by an opaque atom, of which the solver
// knows only that it equals itself. One that is the same in two schemas therefore cancels, and an
// answer is unknown only if it depends on what the subschema says.
//
// The validator has no such atoms, so the mask is a made-up format. Its name is opaquePrefix, the
// reason why the subschema was not read, a space, and a text that identifies the subschema.

import (
	"bytes"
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

const opaquePrefix = "passport-unknown:"

// opaqueReason returns the reason in the name of a mask, from which the prefix has been cut.
func opaqueReason(name string) change.Reason {
	reason, _, _ := strings.Cut(name, " ")
	return change.Reason(reason)
}

// opaqueFormat returns the format for a mask. It accepts every value, and notes that it guessed.
func (s *solver) opaqueFormat(name string) *jsonschema.Format {
	validate := func(any) error {
		s.noteUndecided(opaqueReason(strings.TrimPrefix(name, opaquePrefix)))
		return nil
	}
	return &jsonschema.Format{Name: name, Validate: validate}
}

// mask replaces all that a subschema asserts by an opaque format. Its definitions stay, because
// other subschemas may refer to them.
func (d *document) mask(schema map[string]any, reason change.Reason, identity string) {
	maps.DeleteFunc(schema, func(keyword string, _ any) bool {
		return keyword != "$schema" && keyword != "$defs" && keyword != "definitions"
	})
	name := opaquePrefix + string(reason) + " " + identity
	schema["format"] = name
	d.opaqueFormats = append(d.opaqueFormats, name)
}

// maskFaults masks the subschemas that kept the document from compiling with err, and reports
// whether it found any. Invalid subschemas come first, and broken references in a later round.
func (d *document) maskFaults(err error) bool {
	if failureReason(d.root, err) == change.ReasonUnsupportedSchemaDialect {
		return false
	}
	violations := metaschemaViolations(err)
	hasViolations := len(violations) > 0
	wholeDocument := canon.Encode(d.root)
	masked := false

	// The walk visits inner schemas first, so each violation masks the innermost that holds it.
	schematree.Walk(d.root, func(path []string, schema map[string]any) {
		isInside := func(place []string) bool {
			return len(place) > len(path) && slices.Equal(place[:len(path)], path)
		}
		ref, hasRef := schema["$ref"].(string)

		var reason change.Reason
		switch {
		case slices.ContainsFunc(violations, isInside):
			reason = change.ReasonSchemaInvalid
			violations = slices.DeleteFunc(violations, isInside)
		case hasViolations || !hasRef || isLocalPointer(d.root, ref):
			return
		case strings.HasPrefix(ref, "#"):
			reason = change.ReasonLocalRefInvalid
		default:
			reason = change.ReasonRemoteRefNotResolved
		}

		format, _ := schema["format"].(string)
		if strings.HasPrefix(format, opaquePrefix) {
			return // The subschema is masked already, and that did not help.
		}
		d.mask(schema, reason, opaqueIdentity(schema, reason, wholeDocument))
		masked = true
	})
	return masked
}

// opaqueIdentity hashes what a subschema asserts. If its meaning may depend on the rest of its
// document, that is hashed too, or two subschemas that differ in meaning would cancel.
func opaqueIdentity(schema map[string]any, reason change.Reason, wholeDocument []byte) string {
	assertions := maps.Clone(schema)
	maps.DeleteFunc(assertions, func(keyword string, _ any) bool {
		return schematree.RoleOf(keyword) == schematree.Annotation
	})
	data := canon.Encode(assertions)

	// A reference that is itself the fault leads nowhere. Any other may lead into the document.
	otherRefs := bytes.Count(data, []byte(`"$ref"`))
	if reason != change.ReasonSchemaInvalid {
		otherRefs--
	}
	hasIdentifiers := bytes.Contains(wholeDocument, []byte(`"$id"`)) || bytes.Contains(wholeDocument, []byte(`"$anchor"`))
	if otherRefs > 0 || hasIdentifiers {
		data = append(data, canon.Hash(wholeDocument)...)
	}
	return canon.Hash(data)
}

// isLocalPointer reports whether a reference is a JSON Pointer to a part of the document.
func isLocalPointer(root any, ref string) bool {
	fragment, isLocal := strings.CutPrefix(ref, "#")
	if !isLocal {
		return false
	}
	pointer, err := url.PathUnescape(fragment)
	if err != nil {
		return false
	}
	_, found := schematree.AtPointer(root, pointer)
	return found
}

// metaschemaViolations returns the places where a document breaks its metaschema, if that is what
// err reports.
func metaschemaViolations(err error) [][]string {
	schemaErr, ok := errors.AsType[*jsonschema.SchemaValidationError](err)
	if !ok {
		return nil
	}
	cause, ok := errors.AsType[*jsonschema.ValidationError](schemaErr.Err)
	if !ok {
		return nil
	}
	return appendLeafLocations(nil, cause)
}

func appendLeafLocations(places [][]string, err *jsonschema.ValidationError) [][]string {
	if len(err.Causes) == 0 {
		return append(places, err.InstanceLocation)
	}
	for _, cause := range err.Causes {
		places = appendLeafLocations(places, cause)
	}
	return places
}
