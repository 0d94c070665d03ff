package canon

// Observed documents pass through these two functions several times, and may be many megabytes. So
// they use the token API, which is several times as fast as reflection.

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decode returns a document as maps and slices, with each number as a [stdjson.Number]. Equal
// numbers get one spelling wherever RFC 8785 has one that does not round them.
func Decode(data []byte) (any, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	value, err := decodeValue(decoder)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, explain(data, err)
	}
	if len(bytes.Trim(data[decoder.InputOffset():], " \t\r\n")) > 0 {
		// This gives the usual error for what follows a document.
		return nil, Extract(data, new(jsontext.Value))
	}
	return value, nil
}

func decodeValue(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return decodeObject(decoder)
	case '[':
		return decodeList(decoder)
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	case numberKind:
		if respelt, exact := Respell(token.String()); exact {
			return stdjson.Number(respelt), nil
		}
		return stdjson.Number(token.String()), nil
	}
	return nil, nil
}

func decodeObject(decoder *jsontext.Decoder) (any, error) {
	object := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String()
		object[name], err = decodeValue(decoder)
		if err != nil {
			return nil, err
		}
	}
}

func decodeList(decoder *jsontext.Decoder) (any, error) {
	list := []any{}
	for decoder.PeekKind() != ']' {
		item, err := decodeValue(decoder)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := decoder.ReadToken()
	return list, err
}

// Encode returns the [Exact] form of a value that [Decode] could have given. It panics on a value
// that JSON cannot hold.
func Encode(v any) []byte {
	return appendValue(nil, v)
}

func appendValue(out []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return must(jsontext.AppendQuote(out, v))
	case stdjson.Number:
		return append(out, v...)
	case bool:
		return strconv.AppendBool(out, v)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item)
		}
		return append(out, ']')
	case map[string]any:
		return appendObject(out, v)
	}
	return append(out, must(canonicalizeAllButNumbers(must(json.Marshal(v, encodeNumbersExactly))))...)
}

func appendObject(out []byte, object map[string]any) []byte {
	names := make([]string, 0, 8)
	for name := range object {
		names = append(names, name)
	}
	slices.SortFunc(names, compareNames)

	out = append(out, '{')
	for i, name := range names {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(must(jsontext.AppendQuote(out, name)), ':')
		out = appendValue(out, object[name])
	}
	return append(out, '}')
}

// compareNames orders names by their UTF-16 code units (RFC 8785, section 3.2.3). That is the order of
// their bytes unless one has a character that takes two units, whose first byte in UTF-8 is 0xF0 or more.
func compareNames(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] && max(a[i], b[i]) >= 0xF0 {
			return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
		}
		if a[i] != b[i] {
			break
		}
	}
	return strings.Compare(a, b)
}

func must(data []byte, err error) []byte {
	if err != nil {
		panic("canon: " + err.Error())
	}
	return data
}

var encodeNumbersExactly = json.WithMarshalers(json.MarshalToFunc(encodeNumber))

func encodeNumber(encoder *jsontext.Encoder, number stdjson.Number) error {
	return encoder.WriteValue(jsontext.Value(number))
}
