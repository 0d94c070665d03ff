package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

const (
	// maxMarks bounds the line breaks, commas and the like, and so the parser's nodes.
	maxMarks = 4_000_000
	// maxAliased bounds what aliases add, in bytes, with nodeCost for each node.
	maxAliased, nodeCost = 32 << 20, 16
)

var yamlLine = regexp.MustCompile(`line \d+`)

// decodeYAML gives what [canon.Decode] would for the same document in JSON. Scalars
// follow YAML 1.2, so "no" and dates are strings.
func decodeYAML(data []byte) (any, error) {
	marks := 0
	for _, mark := range []string{"\n", ",", "[", "{", "- ", "? "} {
		marks += bytes.Count(data, []byte(mark))
	}
	if err := TooMany(marks, maxMarks, "lines, commas and brackets"); err != nil {
		return nil, err
	}
	var root, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil { // its own message can quote the document
		return nil, errors.New(strings.TrimSuffix("not valid YAML: "+yamlLine.FindString(err.Error()), ": "))
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].Tag != "!!null") {
		return nil, errors.New("not valid YAML: more follows the first document")
	}
	return new(expansion).value(root.Content[0], 0, false)
}

type expansion struct{ aliased int }

func (e *expansion) value(n *yaml.Node, depth int, aliased bool) (any, error) {
	if aliased {
		e.aliased += nodeCost + len(n.Value)
	}
	switch {
	case e.aliased > maxAliased, aliased && depth > surface.MaxDepth:
		return nil, fmt.Errorf("%w: its YAML aliases expand to more than %d MiB or %d levels", text.ErrTooLarge, maxAliased>>20, surface.MaxDepth)
	case depth >= surface.MaxDepth && n.Kind != yaml.ScalarNode && !aliased:
		return nil, fmt.Errorf("nested more than %d levels deep", surface.MaxDepth)
	case !utf8.ValidString(n.Value):
		return nil, fmt.Errorf("line %d: not valid Unicode", n.Line)
	case n.Kind == yaml.AliasNode:
		return e.value(n.Alias, depth, true)
	case n.Kind == yaml.MappingNode:
		return e.object(n, depth, aliased)
	case n.Kind == yaml.ScalarNode:
		return scalar(n), nil
	}
	list := make([]any, len(n.Content))
	for i, item := range n.Content {
		var err error
		if list[i], err = e.value(item, depth+1, aliased); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (e *expansion) object(n *yaml.Node, depth int, aliased bool) (any, error) {
	object := make(Object, len(n.Content)/2)
	var merged []any
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind == yaml.AliasNode || aliased {
			if key.Kind == yaml.AliasNode {
				key = key.Alias
			}
			e.aliased += nodeCost + len(key.Value)
		}
		v, err := e.value(n.Content[i+1], depth+1, aliased)
		switch _, repeated := object[key.Value]; {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode || !utf8.ValidString(key.Value):
			return nil, fmt.Errorf("line %d: a key is not text", key.Line)
		case repeated:
			return nil, fmt.Errorf("line %d: duplicate key", key.Line)
		case key.Tag == "!!merge":
			merged = append(append(merged, v), As[[]any](v)...)
		default:
			object[key.Value] = v
		}
	}
	for _, from := range merged {
		for name, v := range As[Object](from) {
			if _, own := object[name]; !own {
				object[name] = v
			}
		}
	}
	return object, nil
}

var (
	decimal = regexp.MustCompile(`^(?:\+|(-))?(?:0*([0-9]+)(?:\.([0-9]*))?|\.([0-9]+))([eE][-+]?[0-9]+)?$`)
	// One too long for 64 bits is an address or a hash, which emitters leave unquoted.
	radix = regexp.MustCompile(`^0(x[0-9a-fA-F]{1,16}|o[0-7]{1,21})$`)
)

func scalar(n *yaml.Node) any {
	if quoted := n.Style != 0 && n.Style&yaml.TaggedStyle == 0; quoted || n.Style != 0 && n.Tag == "!!str" {
		return n.Value
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	number := n.Value
	if !strings.Contains("+-.0123456789", number[:1]) {
		return number
	}
	if m := decimal.FindStringSubmatch(number); m != nil {
		number = m[1] + max(m[2], "0") + strings.TrimSuffix("."+m[3]+m[4], ".") + m[5]
	} else if radix.MatchString(number) {
		whole, _ := new(big.Int).SetString(number, 0)
		number = whole.String()
	} else {
		return number
	}
	if spelt, exact := canon.Respell(number); exact {
		number = spelt
	}
	return json.Number(number)
}
