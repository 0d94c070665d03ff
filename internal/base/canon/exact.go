package canon

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Exact is [Transform] for what other people wrote. It leaves numbers as they are spelt, where
// RFC 8785 would round 9007199254740993 to its neighbour.
func Exact(data []byte) ([]byte, error) {
	if err := CheckDepth(data, MaxDepth); err != nil {
		return nil, err
	}
	exact, err := canonicalizeAllButNumbers(bytes.Clone(data))
	if err != nil {
		return nil, explain(data, err)
	}
	return exact, nil
}

// canonicalizeAllButNumbers may overwrite its argument.
func canonicalizeAllButNumbers(value jsontext.Value) ([]byte, error) {
	err := value.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	return value, err
}

// MarshalExact returns the [Exact] form of v.
func MarshalExact(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return Exact(data)
}

// CheckDepth refuses JSON that is malformed, or that nests more than limit levels deep.
func CheckDepth(data []byte, limit int) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for {
		_, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return explain(data, err)
		}
		if decoder.StackDepth() > limit {
			return errTooDeep(limit)
		}
	}
}
