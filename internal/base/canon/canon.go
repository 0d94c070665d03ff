// Package canon reads and writes the JSON that gets hashed and signed.
//
// The canonical form is RFC 8785: no white space, names sorted, and one spelling for each string
// and number. [Marshal] and [Transform] give that form. It rounds numbers to 64-bit floats, so for
// documents that other people wrote, [Exact] gives the same form with the numbers left alone.
//
// Reading is strict, because a signature is worth little if two parsers can see two documents in
// the same bytes: names match by exact case, and duplicate names and invalid Unicode are refused.
package canon

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gowebpki/jcs"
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

// checkDomain refuses JSON that is malformed or too deep. It also refuses an integer so large that
// RFC 8785 would round its neighbours to the same bytes, since two documents would then have one hash.
func checkDomain(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return explain(data, err)
		}
		if decoder.StackDepth() > MaxDepth {
			return errTooDeep(MaxDepth)
		}
		if token.Kind() == numberKind && isUnsafeInteger(token.String()) {
			return fmt.Errorf("%s: integer is outside ±(2^53-1)", pointerPath(decoder.StackPointer()))
		}
	}
}

// numberKind is the [jsontext.Kind] of every number.
const numberKind = '0'

func isUnsafeInteger(number string) bool {
	if strings.ContainsAny(number, ".eE") {
		return false
	}
	value, err := strconv.ParseFloat(number, 64)
	return err != nil || math.Abs(value) > maxSafeInteger
}

// Marshal returns the canonical form of v. Nil slices and maps are empty, not null.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	if err := checkDomain(data); err != nil {
		return nil, err
	}

	// The encoder's own RFC 8785 is several times as fast as Transform's. A test holds the two together.
	value := jsontext.Value(data)
	if err := value.Canonicalize(); err != nil {
		return nil, err
	}
	return value, nil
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

// ExtractLoosely is [Extract] for the outer layers of a reply. It tolerates repeated names and bad
// Unicode, so that one odd item in the reply can be judged apart from the rest.
func ExtractLoosely(data []byte, v any) error {
	err := json.Unmarshal(data, v, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return explain(data, err)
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
