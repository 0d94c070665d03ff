package openapi

import (
	"encoding/json"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// wireBudget is the steps for one parameter, and maxSamples the values that are tried.
const wireBudget, maxSamples = 50_000, 20

// retyped judges a parameter whose new type may take the same text as its old one, and
// reports whether that is the case. On the wire 1, "1" and ["1"] are all alike.
func (c *comparer) retyped(d format.Diff, f flow, path []string, was, is object) bool {
	from, to := format.As[string](was["type"]), format.As[string](is["type"])
	scalar := from == "integer" || from == "number" || from == "boolean"
	if from == "" || to == "" || from == to || to != "string" && from != "array" && to != "array" {
		return false
	}
	class, reason, message := change.Indeterminate, change.ReasonParameterTypeChanged, "a parameter has another type, which may or may not take the same text"
	var example json.RawMessage
	if scalar && to == "string" {
		if refused, proven := c.asText(was, is); refused != "" {
			class, message, example = change.Breaking, "a parameter has another type, which refuses text that the old one took", canon.Encode(object{path[len(path)-1]: refused})
		} else if proven {
			class, message = change.NonBreaking, "a parameter is now a string, which takes the same text"
		}
	}
	ch := d.Add(f.code, class, reason, message).At(append(path, "type")...).Show(change.Is(from), change.Is(to))
	if ch.Example = example; example != nil {
		ch.Direction = change.Input
	}
	c.members(d, path, annotations(was), annotations(is))
	return true
}

func annotations(schema object) object {
	kept := object{}
	for keyword, v := range schema {
		if schematree.RoleOf(keyword) <= schematree.Annotation {
			kept[keyword] = v
		}
	}
	return kept
}

// asText looks for a value of a number or boolean that a string schema refuses as text.
func (c *comparer) asText(was, is object) (refused string, proven bool) {
	if len(annotations(is))+1 == len(is) {
		return "", true
	}
	samples, listed := was["enum"].([]any)
	if !listed {
		samples = []any{true, false, json.Number("1"), json.Number("10"), was["minimum"], was["maximum"], json.Number("1000000")}
	}
	c.work += wireBudget
	checker := contain.NewChecker(wireBudget)
	old, current := checker.Compile(was), checker.Compile(is)
	proven = (listed || was["type"] == "boolean") && len(samples) <= maxSamples
	for _, v := range samples[:min(len(samples), maxSamples)] {
		taken := checker.Find([]*contain.Schema{checker.Compile(object{"const": v}), old}, nil).Answer
		if taken == contain.None {
			continue
		}
		answer := checker.Find([]*contain.Schema{checker.Compile(object{"const": fmt.Sprint(v)})}, []*contain.Schema{current}).Answer
		if taken == contain.Found && answer == contain.Found {
			return fmt.Sprint(v), false
		}
		proven = proven && answer == contain.None
	}
	return "", proven
}
