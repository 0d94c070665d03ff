// Package format is the interface behind which each kind of document is read and
// compared, and what they share. No format touches the network by itself.
package format

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// A Format is one kind of document.
type Format interface {
	Traits() Traits
	// Read fails for a document that is invalid, too large ([text.ErrTooLarge]) or of
	// another version ([ErrVersion]). Its error names a place, and repeats no value.
	Read(*Document) (*Reading, error)
	// Compare reports what changed between two that were read. They may come from
	// a file, so it trusts nothing about their shape.
	Compare(d Diff, old, current *surface.Section)
}

// Traits say how a format's documents are found and told from others.
type Traits struct {
	surface.Term
	// Type is what a user writes after --type for such a document.
	Type string
	// WellKnown are the paths that its specification reserves. No other is tried.
	WellKnown []string
	// Paths matches the path of a URL that a user names, if that follows a convention.
	Paths *regexp.Regexp
	// MediaTypes are those under which a catalog declares one.
	MediaTypes []string
	// Marks are members of which any one tells a local file's format.
	Marks   []string
	MaxSize int
}

// A Reading is what a document holds, and what it declares to be elsewhere.
type Reading struct {
	surface.Section
	Links []Link
}

// A Link is one declaration. It has a protocol or a media type, and a URL or a
// document of its own.
type Link struct {
	Protocol  surface.ProtocolName
	MediaType string
	URL       string // as it was written
	ID        string
	Inline    Object
}

// An Object is a JSON object, as [canon.Decode] gives it.
type Object = map[string]any

// As returns v if it is a T, and else the zero T.
func As[T any](v any) T {
	t, _ := v.(T)
	return t
}

// Keep sets the revision, and what the document holds besides its capabilities.
func (r *Reading) Keep(revision string, document Object) {
	r.Revision, r.Document = revision, surface.Fact{Evidence: surface.Declared, Value: canon.Encode(document)}
}

// Notef adds a note, up to a number that a person would read.
func (r *Reading) Notef(format string, args ...any) {
	const most = 50
	if len(r.Notes) < most {
		r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
	} else if len(r.Notes) == most {
		r.Notes = append(r.Notes, "there is more that is not listed")
	}
}

// Need checks that an object at some path has members of the right kinds. Each is
// given as "name", "name[]" or "name{}", for a string, a list or an object.
func Need(v any, path []string, members ...string) error {
	object, isObject := v.(Object)
	if !isObject {
		return fmt.Errorf("%s: want an object", canon.Path(path...))
	}
	for _, member := range members {
		name := strings.TrimRight(member, "[]{}")
		var has string
		switch object[name].(type) {
		case nil:
			return fmt.Errorf("%s: missing", canon.Path(append(path, name)...))
		case string:
			has = name
		case []any:
			has = name + "[]"
		case Object:
			has = name + "{}"
		}
		if has != member {
			return fmt.Errorf("%s: want %s", canon.Path(append(path, name)...), map[string]string{"": "a string", "[]": "a list", "{}": "an object"}[member[len(name):]])
		}
	}
	return nil
}
