package canon

import (
	"bytes"
	stdjson "encoding/json"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const indentation = "  "

// Format returns v as a file for people to read: indented, with struct fields in their declared
// order. Equal values give equal bytes.
func Format(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.WithIndent(indentation))
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// FormatCompact is [Format] without the indentation.
func FormatCompact(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// Indent adds white space and nothing else, so that [Compact] gives data back.
func Indent(data []byte) ([]byte, error) {
	var indented bytes.Buffer
	if err := stdjson.Indent(&indented, data, "", indentation); err != nil {
		return nil, err
	}
	return append(indented.Bytes(), '\n'), nil
}

// Compact removes white space and nothing else.
func Compact(data []byte) ([]byte, error) {
	value := jsontext.Value(bytes.Clone(data))
	if err := value.Compact(); err != nil {
		return nil, err
	}
	return value, nil
}

// IndentedSize returns about how long [Indent] would make compact JSON, without making it. For a
// deep document that is many times its length.
func IndentedSize(data []byte) int {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	size := len(data)
	for {
		if _, err := decoder.ReadToken(); err != nil {
			return size
		}
		// Every token but a member's value is taken to begin a line.
		depth := decoder.StackDepth()
		container, tokensRead := decoder.StackIndex(depth)
		endsMember := container == '{' && tokensRead > 0 && tokensRead%2 == 0
		if !endsMember {
			size += len("\n ") + len(indentation)*depth
		}
	}
}
