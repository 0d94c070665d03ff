package canon

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/text"
)

var (
	indexToken = regexp.MustCompile(`^[0-9]{1,9}$`)
	nameToken  = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,79}$`)
)

// Path spells a place in a document as JSONPath, such as $.engine.tools[2].
func Path(tokens ...string) string {
	var b strings.Builder
	b.WriteByte('$')
	for _, token := range tokens {
		switch {
		case indexToken.MatchString(token):
			b.WriteString("[" + token + "]")
		case nameToken.MatchString(token):
			b.WriteString("." + token)
		default:
			b.WriteString("[" + text.Quote(token) + "]")
		}
	}
	return b.String()
}

func pointerPath(p jsontext.Pointer) string {
	return Path(slices.Collect(p.Tokens())...)
}

// Duplicates returns the path of every repeated key, where the strict readers
// stop at the first. It fails if data is not otherwise one JSON value.
func Duplicates(data []byte) ([]string, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	var paths []string
	var seen []map[string]bool // the names so far in each open object
	for {
		tok, err := dec.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("not valid JSON: the file is empty")
		} else if err != nil {
			return nil, explain(data, err)
		}
		depth := dec.StackDepth()
		switch within, count := dec.StackIndex(depth); {
		case depth > MaxDepth:
			return nil, fmt.Errorf("nested more than %d levels deep", MaxDepth)
		case tok.Kind() == '{':
			seen = append(seen, map[string]bool{})
		case tok.Kind() == '}':
			seen = seen[:len(seen)-1]
		case within == '{' && count%2 == 1:
			names := seen[len(seen)-1]
			if names[tok.String()] {
				paths = append(paths, pointerPath(dec.StackPointer()))
			}
			names[tok.String()] = true
		}
		if depth == 0 {
			if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
				return nil, errors.New("not valid JSON: more text follows the document")
			}
			return paths, nil
		}
	}
}

// Differ returns the path of the first place where two documents hold
// different values, or "" if they are equal.
func Differ(a, b []byte) (string, error) {
	x, err1 := Decode(a)
	y, err2 := Decode(b)
	if err := errors.Join(err1, err2); err != nil {
		return "", err
	}
	return differ(x, y, nil), nil
}

func differ(a, b any, at []string) string {
	switch a := a.(type) {
	case map[string]any:
		if b, ok := b.(map[string]any); ok {
			names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				x, inA := a[name]
				y, inB := b[name]
				if inA != inB {
					return Path(append(at, name)...)
				}
				if path := differ(x, y, append(at, name)); path != "" {
					return path
				}
			}
			return ""
		}
	case []any:
		if b, ok := b.([]any); ok && len(a) == len(b) {
			for i := range a {
				if path := differ(a[i], b[i], append(at, fmt.Sprint(i))); path != "" {
					return path
				}
			}
			return ""
		}
	}
	if reflect.DeepEqual(a, b) {
		return ""
	}
	return Path(at...)
}
