package canon

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/text"
)

func errTooDeep(limit int) error { return fmt.Errorf("nested more than %d levels deep", limit) }

// explain rewords a decoding error in terms of the document, not of Go types. It returns nil for nil.
func explain(data []byte, err error) error {
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return explainSyntax(data, syntactic)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return explainValue(semantic)
	}
	return err
}

func explainSyntax(data []byte, e *jsontext.SyntacticError) error {
	if errors.Is(e.Err, jsontext.ErrDuplicateName) {
		return fmt.Errorf("%s: duplicate key", pointerPath(e.JSONPointer))
	}
	before := data[:min(int(e.ByteOffset), len(data))]
	line := 1 + bytes.Count(before, []byte("\n"))
	return fmt.Errorf("not valid JSON: line %d: %s", line, text.Visible(e.Err.Error()))
}

func explainValue(e *json.SemanticError) error {
	path := pointerPath(e.JSONPointer)
	switch {
	case e.Err == nil:
		return fmt.Errorf("%s: value has the wrong type", path)
	case errors.Is(e.Err, json.ErrUnknownName):
		return fmt.Errorf("%s: unknown key", path)
	case errors.Is(e.Err, strconv.ErrSyntax):
		return fmt.Errorf("%s: want a whole number, with no point or exponent", path)
	default:
		return fmt.Errorf("%s: %s", path, text.Visible(e.Err.Error()))
	}
}
