package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// A parameter travels as text, in which 1, "1" and ["1"] all look alike. The rules for schemas would
// call each change of type breaking, so this file judges those changes that may not be.

const (
	// textBudget bounds the steps that are spent on one parameter.
	textBudget = 50_000
	// maxSamples bounds the values that are tried for one parameter.
	maxSamples = 20
)

// mayShareText reports whether a parameter has a new type that may take the same text as its old one.
func mayShareText(old, current object) bool {
	oldType := soleType(old)
	currentType := soleType(current)
	if oldType == "" || currentType == "" || oldType == currentType {
		return false
	}
	return currentType == "string" || currentType == "array" || oldType == "array"
}

// compareRetyped judges the schemas of a parameter for which [mayShareText] holds.
func (c *comparer) compareRetyped(d format.Diff, f flow, path []string, name string, old, current object) {
	const reason = change.ReasonParameterTypeChanged
	oldType := soleType(old)
	currentType := soleType(current)

	var refusedText string
	var takesAll bool
	wasScalar := oldType == "integer" || oldType == "number" || oldType == "boolean"
	if wasScalar && currentType == "string" {
		refusedText, takesAll = c.tryAsText(old, current)
	}

	var found *change.Change
	switch {
	case refusedText != "":
		found = d.Add(f.code, change.Breaking, reason, "a parameter has another type, which refuses text that the old one took")
		found.Example = canon.Encode(object{name: refusedText})
		found.Direction = change.Input
	case takesAll:
		found = d.Add(f.code, change.NonBreaking, reason, "a parameter is now a string, which takes the same text")
	default:
		found = d.Add(f.code, change.Indeterminate, reason, "a parameter has another type, which may or may not take the same text")
	}
	found.At(format.Extend(path, "type")...).Show(change.Is(oldType), change.Is(currentType))

	c.compareMembers(d, path, annotationsOf(old), annotationsOf(current))
}

// annotationsOf returns a schema without its constraints.
func annotationsOf(schema object) object {
	annotations := object{}
	for keyword, value := range schema {
		if !constrains(keyword) && keyword != "nullable" {
			annotations[keyword] = value
		}
	}
	return annotations
}

// tryAsText gives values of a number or boolean schema, as text, to a string schema. It returns text
// that is refused, if it finds any. Otherwise it reports whether every value is proven to be taken.
func (c *comparer) tryAsText(old, current object) (refusedText string, takesAll bool) {
	constrainsOnlyType := !slices.ContainsFunc(slices.Collect(maps.Keys(current)), func(keyword string) bool {
		return keyword != "type" && constrains(keyword)
	})
	if constrainsOnlyType {
		return "", true
	}

	c.schemas.Charge(textBudget)
	checker := contain.NewChecker(textBudget)
	oldSchema := checker.Compile(c.old.forSchemas().Constraints(schemadiff.Message{Current: old}))
	currentSchema := checker.Compile(c.current.forSchemas().Constraints(schemadiff.Message{Current: current}))

	samples, takesAll := sampleValues(old)
	for _, sample := range samples {
		value := checker.Compile(object{"const": sample})
		wasTaken := checker.Find([]*contain.Schema{value, oldSchema}, nil).Answer
		if wasTaken == contain.None {
			continue
		}

		asText := checker.Compile(object{"const": fmt.Sprint(sample)})
		isRefused := checker.Find([]*contain.Schema{asText}, []*contain.Schema{currentSchema}).Answer
		if wasTaken == contain.Found && isRefused == contain.Found {
			return fmt.Sprint(sample), false
		}
		if isRefused != contain.None {
			takesAll = false
		}
	}
	return "", takesAll
}

// sampleValues returns values that a number or boolean schema may take, and whether it takes no others.
func sampleValues(schema object) (samples []any, exhaustive bool) {
	if enum, ok := schema["enum"].([]any); ok {
		return enum[:min(len(enum), maxSamples)], len(enum) <= maxSamples
	}
	samples = []any{
		true, false,
		json.Number("1"), json.Number("10"), schema["minimum"], schema["maximum"], json.Number("1000000"),
	}
	return samples, soleType(schema) == "boolean"
}
