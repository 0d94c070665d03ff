package canon

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// Duplicates returns the path of every repeated key, where the strict readers stop at the first. It
// fails if data is not otherwise one JSON value.
func Duplicates(data []byte) ([]string, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	var paths []string
	var openObjects []map[string]bool // the names that each has had so far
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("not valid JSON: the file is empty")
		}
		if err != nil {
			return nil, explain(data, err)
		}
		if decoder.StackDepth() > MaxDepth {
			return nil, errTooDeep(MaxDepth)
		}

		switch {
		case token.Kind() == '{':
			openObjects = append(openObjects, map[string]bool{})
		case token.Kind() == '}':
			openObjects = openObjects[:len(openObjects)-1]
		case justReadName(decoder):
			names := openObjects[len(openObjects)-1]
			if names[token.String()] {
				paths = append(paths, pointerPath(decoder.StackPointer()))
			}
			names[token.String()] = true
		}
		if decoder.StackDepth() == 0 {
			break
		}
	}

	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not valid JSON: more text follows the document")
	}
	return paths, nil
}

// justReadName reports whether a decoder's last token was the name of a member. In an object, names
// and values take turns.
func justReadName(decoder *jsontext.Decoder) bool {
	container, tokensRead := decoder.StackIndex(decoder.StackDepth())
	return container == '{' && tokensRead%2 == 1
}
