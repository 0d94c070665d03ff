// Package canon reads and writes the JSON that gets hashed and signed.
//
// The canonical form is RFC 8785. Reading is strict, because a signature is
// worth little if two parsers can see two documents in the same bytes: names
// match by exact case, and duplicate names and invalid Unicode are refused.
package canon

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gowebpki/jcs"

	"github.com/passport/passport/internal/base/text"
)

// MaxDepth is how deeply a document may nest.
const MaxDepth = 128

// maxSafeInteger is the last integer that shares its float64 with no other.
const maxSafeInteger = 1<<53 - 1

// Transform returns the canonical form of a JSON document.
func Transform(data []byte) ([]byte, error) {
	if err := checkDomain(data); err != nil {
		return nil, err
	}
	return jcs.Transform(data)
}

// checkDomain refuses what RFC 8785 would accept only by merging documents:
// integers so large that their neighbours round to the same bytes.
func checkDomain(data []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data))
	for {
		tok, err := dec.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explain(data, err)
		}
		if dec.StackDepth() > MaxDepth {
			return fmt.Errorf("nested more than %d levels deep", MaxDepth)
		}
		if tok.Kind() != '0' || strings.ContainsAny(tok.String(), ".eE") {
			continue
		}
		if f, err := strconv.ParseFloat(tok.String(), 64); err != nil || math.Abs(f) > maxSafeInteger {
			return fmt.Errorf("%s: integer is outside ±(2^53-1)", pointerPath(dec.StackPointer()))
		}
	}
}

// Marshal returns the canonical form of v. Nil slices and maps are empty, not null.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err = cmp.Or(err, checkDomain(data)); err != nil {
		return nil, err
	}
	// The encoder's own RFC 8785 is several times as fast. A test holds the two together.
	err = (*jsontext.Value)(&data).Canonicalize()
	return data, err
}

// Format returns v as a file for people to read: indented, with struct fields
// in their declared order. Equal values give equal bytes.
func Format(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// FormatCompact is [Format] without the indentation.
func FormatCompact(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true))
	return append(data, '\n'), err
}

// Indent adds white space and nothing else, so that compacting the result
// gives data back.
func Indent(data []byte) ([]byte, error) {
	var b bytes.Buffer
	if err := stdjson.Indent(&b, data, "", "  "); err != nil {
		return nil, err
	}
	return append(b.Bytes(), '\n'), nil
}

// Compact removes white space and nothing else.
func Compact(data []byte) ([]byte, error) {
	v := jsontext.Value(bytes.Clone(data))
	err := v.Compact()
	return v, err
}

// Unmarshal decodes data into v and refuses names that v does not have.
func Unmarshal(data []byte, v any) error {
	return explain(data, json.Unmarshal(data, v, json.RejectUnknownMembers(true)))
}

// Extract decodes the names that v has and ignores the rest. It is for formats
// that other people may extend.
func Extract(data []byte, v any) error {
	return explain(data, json.Unmarshal(data, v))
}

// Hash returns the SHA-256 of data in lower-case hex: the form of every id and
// fingerprint.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// IsHash reports whether s could have come from [Hash].
func IsHash(s string) bool {
	return len(s) == 2*sha256.Size && strings.Trim(s, "0123456789abcdef") == ""
}

// explain rewords a decoding error in terms of the document, not of Go types.
func explain(data []byte, err error) error {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(e.Err, jsontext.ErrDuplicateName) {
			return fmt.Errorf("%s: duplicate key", pointerPath(e.JSONPointer))
		}
		line := 1 + bytes.Count(data[:min(int(e.ByteOffset), len(data))], []byte("\n"))
		return fmt.Errorf("not valid JSON: line %d: %s", line, text.Visible(e.Err.Error()))
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		switch {
		case errors.Is(e.Err, json.ErrUnknownName):
			return fmt.Errorf("%s: unknown key", pointerPath(e.JSONPointer))
		case errors.Is(e.Err, strconv.ErrSyntax):
			return fmt.Errorf("%s: want a whole number, with no point or exponent", pointerPath(e.JSONPointer))
		case e.Err != nil:
			return fmt.Errorf("%s: %s", pointerPath(e.JSONPointer), text.Visible(e.Err.Error()))
		}
		return fmt.Errorf("%s: value has the wrong type", pointerPath(e.JSONPointer))
	}
	return err
}
