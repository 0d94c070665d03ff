package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

const (
	// maxSeparators bounds the line breaks, commas and the like in a document. Each node needs one,
	// so this bounds the parser's memory before it starts.
	maxSeparators = 4_000_000
	// maxAliasedBytes bounds what aliases add to a document. Each node counts as nodeCost bytes
	// besides its text.
	maxAliasedBytes = 32 << 20
	nodeCost        = 16
)

var (
	yamlSeparators = []string{"\n", ",", "[", "{", "- ", "? "}
	lineInError    = regexp.MustCompile(`line \d+`)
)

// decodeYAML gives what [canon.Decode] would give for the same document in JSON.
func decodeYAML(data []byte) (any, error) {
	separators := 0
	for _, separator := range yamlSeparators {
		separators += bytes.Count(data, []byte(separator))
	}
	if err := CheckCount(separators, maxSeparators, "lines, commas and brackets"); err != nil {
		return nil, err
	}

	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	}
	if err != nil {
		return nil, yamlSyntaxError(err)
	}
	if hasFurtherDocument(decoder) {
		return nil, errors.New("not valid YAML: more follows the first document")
	}
	return new(yamlConverter).convert(document.Content[0], 0, false)
}

// yamlSyntaxError keeps only the line number of the parser's error, which may quote the document.
func yamlSyntaxError(err error) error {
	line := lineInError.FindString(err.Error())
	if line == "" {
		return errors.New("not valid YAML")
	}
	return errors.New("not valid YAML: " + line)
}

// hasFurtherDocument reports whether anything follows, other than the empty document that a closing
// "---" begins.
func hasFurtherDocument(decoder *yaml.Decoder) bool {
	var next yaml.Node
	err := decoder.Decode(&next)
	if errors.Is(err, io.EOF) {
		return false
	}
	return err != nil || next.Content[0].Tag != "!!null"
}

// A yamlConverter turns YAML nodes into JSON values, and expands aliases within a limit.
type yamlConverter struct {
	aliasedBytes int
}

// convert returns the value of a node at some depth. If inAlias is set, the node was reached through
// an alias, and counts against the limit.
func (c *yamlConverter) convert(node *yaml.Node, depth int, inAlias bool) (any, error) {
	if inAlias {
		c.charge(node)
	}
	if err := c.check(node, depth, inAlias); err != nil {
		return nil, err
	}

	switch node.Kind {
	case yaml.AliasNode:
		return c.convert(node.Alias, depth, true)
	case yaml.MappingNode:
		return c.convertMapping(node, depth, inAlias)
	case yaml.ScalarNode:
		return convertScalar(node), nil
	default:
		return c.convertSequence(node, depth, inAlias)
	}
}

func (c *yamlConverter) charge(node *yaml.Node) {
	c.aliasedBytes += nodeCost + len(node.Value)
}

func (c *yamlConverter) check(node *yaml.Node, depth int, inAlias bool) error {
	expandsTooDeeply := inAlias && depth > surface.MaxDepth
	if c.aliasedBytes > maxAliasedBytes || expandsTooDeeply {
		return fmt.Errorf("%w: its YAML aliases expand to more than %d MiB or %d levels",
			text.ErrTooLarge, maxAliasedBytes>>20, surface.MaxDepth)
	}
	if !inAlias && depth >= surface.MaxDepth && node.Kind != yaml.ScalarNode {
		return fmt.Errorf("nested more than %d levels deep", surface.MaxDepth)
	}
	if !utf8.ValidString(node.Value) {
		return fmt.Errorf("line %d: not valid Unicode", node.Line)
	}
	return nil
}

func (c *yamlConverter) convertSequence(node *yaml.Node, depth int, inAlias bool) (any, error) {
	list := make([]any, len(node.Content))
	for i, item := range node.Content {
		value, err := c.convert(item, depth+1, inAlias)
		if err != nil {
			return nil, err
		}
		list[i] = value
	}
	return list, nil
}

func (c *yamlConverter) convertMapping(node *yaml.Node, depth int, inAlias bool) (any, error) {
	object := make(Object, len(node.Content)/2)
	var mergeSources []any
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		keyIsAlias := key.Kind == yaml.AliasNode
		if keyIsAlias {
			key = key.Alias
		}
		if keyIsAlias || inAlias {
			c.charge(key)
		}

		value, err := c.convert(node.Content[i+1], depth+1, inAlias)
		if err != nil {
			return nil, err
		}
		if key.Kind != yaml.ScalarNode || !utf8.ValidString(key.Value) {
			return nil, fmt.Errorf("line %d: a key is not text", key.Line)
		}
		if _, ok := object[key.Value]; ok {
			return nil, fmt.Errorf("line %d: duplicate key", key.Line)
		}

		if key.Tag == "!!merge" {
			// The key "<<" takes one mapping, or a list of them.
			mergeSources = append(mergeSources, value)
			mergeSources = append(mergeSources, As[[]any](value)...)
		} else {
			object[key.Value] = value
		}
	}

	// A mapping's own members win over merged ones, and an earlier source wins over a later.
	for _, source := range mergeSources {
		for name, value := range As[Object](source) {
			if _, ok := object[name]; !ok {
				object[name] = value
			}
		}
	}
	return object, nil
}
