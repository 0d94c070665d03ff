// Package delta stores a document as its difference from another, so that an inventory in which one
// tool has changed costs about that tool.
//
// # Format
//
// A delta is an object, and so is canonical JSON:
//
//	{"pieces":[[0,1840],"\"description\":\"Saves a note.\"",[1903,20417]]}
//
// The document is its pieces, one after another. A string stands for its UTF-8 bytes. A pair is an
// offset and a length, and stands for those bytes of the base. Applying a delta parses neither the
// base nor the result, so every implementation gets the same bytes.
//
// The format is frozen. The way in which [Make] finds the pieces is not.
package delta

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
)

// A delta is the content of a delta's object.
type delta struct {
	Pieces []json.RawMessage `json:"pieces"`
}

// Apply returns the document that a delta makes of its base. It refuses a document of more than
// limit bytes, since a small delta could otherwise repeat its base until memory runs out.
func Apply(base, object []byte, limit int) ([]byte, error) {
	var parsed delta
	if err := canon.Unmarshal(object, &parsed); err != nil {
		return nil, err
	}
	document := make([]byte, 0, len(base))
	for i, piece := range parsed.Pieces {
		data, err := bytesOf(piece, base)
		if err != nil {
			return nil, fmt.Errorf("$.pieces[%d]: %w", i, err)
		}
		if len(document)+len(data) > limit {
			return nil, fmt.Errorf("it makes a document of over %d bytes", limit)
		}
		document = append(document, data...)
	}
	return document, nil
}

// bytesOf returns the bytes that a piece stands for.
func bytesOf(piece json.RawMessage, base []byte) ([]byte, error) {
	if piece[0] == '"' {
		var literal string
		err := canon.Unmarshal(piece, &literal)
		return []byte(literal), err
	}

	var pair []int
	if err := canon.Unmarshal(piece, &pair); err != nil || len(pair) != 2 {
		return nil, errors.New("want a string, or an offset and a length")
	}
	offset := pair[0]
	length := pair[1]
	if offset < 0 || length < 0 || length > len(base)-offset {
		return nil, fmt.Errorf("it is not within the %d bytes of the base", len(base))
	}
	return base[offset : offset+length], nil
}
