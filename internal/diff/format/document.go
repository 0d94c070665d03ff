package format

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

// ErrVersion marks a document of a version that is not read.
var ErrVersion = errors.New("this release does not read that version")

// A Document is the input of a [Format].
type Document struct {
	Data        []byte
	ContentType string
	// Value is set for a document that has already been decoded. It takes the place of Data.
	Value Object
	// Fetch gets a small file that the document names, if that file is on the document's origin.
	Fetch func(url string) ([]byte, error)
	// Name is what other files beside the document call it, and Include reads one of those by its
	// address from here. Include is nil for a document that has no place.
	Name    string
	Include func(address string) ([]byte, error)
	// Reads reports whether any format reads a media type.
	Reads func(mediaType string) bool
}

// An Object is a JSON object, as [canon.Decode] gives it.
type Object = map[string]any

// As returns v if it is a T, and otherwise the zero T. It lets code walk a document of any shape,
// because a member of the wrong type reads as an empty one.
func As[T any](v any) T {
	t, _ := v.(T)
	return t
}

// JSON decodes the document, which must be an object. The caller may change the result.
func (d *Document) JSON() (Object, error) {
	return d.decode(decodeJSON)
}

// JSONOrYAML is like [Document.JSON], but also takes YAML. A document that begins as JSON does is held
// to JSON, unless its name or content type says YAML, since YAML would accept many slips in it.
func (d *Document) JSONOrYAML() (Object, error) {
	return d.decode(func(data []byte) (any, error) {
		if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
			return decodeYAML(data)
		}
		value, err := decodeJSON(data)
		mayBeYAML := !startOfJSON.Match(data) || yamlName.MatchString(d.Name) || strings.Contains(d.ContentType, "yaml")
		if err == nil || !mayBeYAML {
			return value, err
		}
		return decodeYAML(data)
	})
}

var (
	startOfJSON = regexp.MustCompile(`^\s*\{\s*(["}]|$)`)
	yamlName    = regexp.MustCompile(`(?i)\.ya?ml$`)
)

func (d *Document) decode(parse func([]byte) (any, error)) (Object, error) {
	if d.Value != nil {
		return d.Value, nil
	}
	// This drops a byte order mark and converts UTF-16, which can make the text longer.
	data, err := text.Read(bytes.NewReader(d.Data), 2*len(d.Data))
	if err != nil {
		return nil, err
	}
	value, err := parse(data)
	if err != nil {
		return nil, err
	}
	if err := Require(value, nil); err != nil {
		return nil, err
	}
	return As[Object](value), nil
}

func decodeJSON(data []byte) (any, error) {
	if err := canon.CheckDepth(data, surface.MaxDepth); err != nil {
		return nil, err
	}
	return canon.Decode(data)
}
