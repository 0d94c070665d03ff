package canon

import (
	"bytes"
	stdjson "encoding/json"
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

// Decode returns a document as maps and slices, with each number as a [stdjson.Number]. Equal
// numbers get one spelling wherever RFC 8785 has one that does not round them.
func Decode(data []byte) (any, error) {
	var v any
	err := json.Unmarshal(data, &v, decodeNumbersExactly)
	return v, explain(data, err)
}

var decodeNumbersExactly = json.WithUnmarshalers(json.UnmarshalFromFunc(decodeNumber))

func decodeNumber(decoder *jsontext.Decoder, v *any) error {
	if decoder.PeekKind() != numberKind {
		return errors.ErrUnsupported // This leaves the value to the default decoding.
	}
	raw, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	number := string(raw)
	respelt, exact := Respell(number)
	if exact {
		number = respelt
	}
	*v = stdjson.Number(number)
	return nil
}

// Encode returns the [Exact] form of a value that [Decode] could have given. It panics on a value
// that JSON cannot hold.
func Encode(v any) []byte {
	data, err := json.Marshal(v, encodeNumbersExactly)
	if err != nil {
		panic("canon: " + err.Error())
	}
	exact, err := canonicalizeAllButNumbers(data)
	if err != nil {
		panic("canon: " + err.Error())
	}
	return exact
}

var encodeNumbersExactly = json.WithMarshalers(json.MarshalToFunc(encodeNumber))

func encodeNumber(encoder *jsontext.Encoder, number stdjson.Number) error {
	return encoder.WriteValue(jsontext.Value(number))
}
