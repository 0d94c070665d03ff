package webmcp

import (
	"cmp"
	"encoding/json"
	"math/big"
	"strings"

	"golang.org/x/net/html"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
)

// numberSchema returns the schema of an input of type "number" or "range", with HTML's defaults.
func numberSchema(control *html.Node) format.Object {
	minimum := numberAttribute(control, "min")
	maximum := numberAttribute(control, "max")
	step := cmp.Or(numberAttribute(control, "step"), "1")
	if controlType(control) == "range" {
		minimum = cmp.Or(minimum, "0")
		maximum = cmp.Or(maximum, "100")
	}

	schema := format.Object{"type": "number"}
	if minimum != "" {
		schema["minimum"] = minimum
	}
	if maximum != "" {
		schema["maximum"] = maximum
	}
	takesAnyStep := strings.EqualFold(attribute(control, "step"), "any")
	if !takesAnyStep && stepsAreMultiples(minimum, step) {
		schema["multipleOf"] = step
	}
	return schema
}

// numberAttribute returns the number in an attribute, or "" if it holds none.
func numberAttribute(control *html.Node, name string) json.Number {
	written := strings.TrimSpace(attribute(control, name))
	if strings.HasPrefix(written, ".") {
		written = "0" + written
	}
	value, _ := canon.Decode([]byte(written)) // What is not JSON gives no number.
	number := format.As[json.Number](value)
	if canon.Rat(string(number)) == nil {
		return ""
	}
	return number
}

// stepsAreMultiples reports whether "multipleOf" can express a step. HTML counts steps from the
// minimum, and JSON Schema counts them from zero.
func stepsAreMultiples(minimum, step json.Number) bool {
	size := canon.Rat(string(step))
	if size.Sign() <= 0 {
		return false
	}
	start := canon.Rat(string(minimum))
	return start == nil || new(big.Rat).Quo(start, size).IsInt()
}
