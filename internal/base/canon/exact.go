package canon

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Exact is [Transform] for what other people wrote: it leaves numbers as they
// are spelt, where RFC 8785 would round 9007199254740993 to its neighbour.
func Exact(data []byte) ([]byte, error) {
	if err := CheckDepth(data, MaxDepth); err != nil {
		return nil, err
	}
	v := jsontext.Value(bytes.Clone(data))
	err := v.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	return v, explain(data, err)
}

// MarshalExact returns the [Exact] form of v.
func MarshalExact(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return Exact(data)
}

// CheckDepth refuses JSON that is malformed or nests more than most levels deep.
func CheckDepth(data []byte, most int) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data))
	for {
		if _, err := dec.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explain(data, err)
		}
		if dec.StackDepth() > most {
			return fmt.Errorf("nested more than %d levels deep", most)
		}
	}
}

// Decode returns a document as maps and slices, with each number as a
// [stdjson.Number]. Equal numbers get one spelling wherever RFC 8785 has one.
func Decode(data []byte) (v any, err error) {
	err = json.Unmarshal(data, &v, exactNumbers)
	return v, explain(data, err)
}

var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v *any) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported // which leaves it to the default
	}
	raw, err := dec.ReadValue()
	*v = stdjson.Number(raw)
	if spelt, exact := Respell(string(raw)); exact {
		*v = stdjson.Number(spelt)
	}
	return err
}))

// Encode returns the [Exact] form of a value that [Decode] could have given.
func Encode(v any) []byte {
	data, err := json.Marshal(v, rawNumbers)
	if err == nil {
		err = (*jsontext.Value)(&data).Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	}
	if err != nil {
		panic("canon: " + err.Error())
	}
	return data
}

var rawNumbers = json.WithMarshalers(json.MarshalToFunc(func(enc *jsontext.Encoder, n stdjson.Number) error {
	return enc.WriteValue(jsontext.Value(n))
}))

// Respell returns a number as RFC 8785 writes it, and whether that is its value.
func Respell(number string) (spelt string, exact bool) {
	v := jsontext.Value(number)
	if v.Canonicalize() != nil || string(v) == number {
		return number, true
	}
	before, after := Rat(number), Rat(string(v))
	return string(v), before != nil && after != nil && before.Cmp(after) == 0
}

// Rat returns a number's value, or nil if it has so many digits, or so large an
// exponent, that arithmetic on it would be slow.
func Rat(number string) *big.Rat {
	const most = 400
	_, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	if e, err := strconv.Atoi(exponent); len(number) > most || exponent != "" && (err != nil || e > most || e < -most) {
		return nil
	}
	r, _ := new(big.Rat).SetString(number)
	return r
}

// ExtractLoosely decodes the outer layers of a reply, and tolerates repeated names and bad
// Unicode, so that one odd item in it can be judged apart from the rest.
func ExtractLoosely(data []byte, v any) error {
	return explain(data, json.Unmarshal(data, v, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)))
}

// IndentedSize returns about how long [Indent] would make compact JSON, which for
// a deep document is many times its length, without making it.
func IndentedSize(data []byte) int {
	dec, size := jsontext.NewDecoder(bytes.NewBuffer(data)), len(data)
	for {
		if _, err := dec.ReadToken(); err != nil {
			return size
		}
		if within, count := dec.StackIndex(dec.StackDepth()); within != '{' || count%2 == 1 || count == 0 {
			size += 2 + 2*dec.StackDepth()
		}
	}
}
