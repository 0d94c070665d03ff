package format

import (
	"bytes"
	"errors"
	"fmt"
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
	// Value is set in place of Data for one that has been decoded.
	Value Object
	// Fetch gets a small file that the document names, if that is on its origin.
	Fetch func(url string) ([]byte, error)
	// Reads reports whether some format reads a media type.
	Reads func(mediaType string) bool
}

// Object decodes the document as JSON, or as YAML if that is allowed and it does
// not begin as JSON does. The caller may change the result.
func (d *Document) Object(orYAML bool) (Object, error) {
	if d.Value != nil {
		return d.Value, nil
	}
	data, err := text.Read(bytes.NewReader(d.Data), 2*len(d.Data))
	if err != nil {
		return nil, err
	}
	var v any
	if orYAML && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		v, err = decodeYAML(data)
	} else if err = canon.CheckDepth(data, surface.MaxDepth); err == nil {
		v, err = canon.Decode(data)
	}
	if err != nil {
		return nil, err
	}
	return As[Object](v), Need(v, nil)
}

// TooMany returns the error for a list that is past a limit, or nil.
func TooMany(n, most int, nouns string) error {
	if n > most {
		return fmt.Errorf("%w: it has more than %d %s", text.ErrTooLarge, most, nouns)
	}
	return nil
}

// Covering returns a media type and the ranges that include it, from the narrowest.
func Covering(mediaType string) []string {
	major, _, _ := strings.Cut(mediaType, "/")
	return []string{mediaType, major + "/*", "*/*"}
}
