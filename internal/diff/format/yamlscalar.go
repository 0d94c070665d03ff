package format

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/passport/passport/internal/base/canon"
)

var (
	// The groups of yamlDecimal are a minus sign, the whole part without leading zeros, the fraction
	// after a whole part, a fraction that stands alone, and the exponent.
	yamlDecimal = regexp.MustCompile(`^(?:\+|(-))?(?:0*([0-9]+)(?:\.([0-9]*))?|\.([0-9]+))([eE][-+]?[0-9]+)?$`)

	// yamlHexOrOctal stops at about 64 bits. Anything longer is an address or a hash, which emitters
	// leave unquoted.
	yamlHexOrOctal = regexp.MustCompile(`^0(x[0-9a-fA-F]{1,16}|o[0-7]{1,21})$`)
)

// convertScalar follows YAML 1.2, so "no" and dates are strings.
func convertScalar(node *yaml.Node) any {
	if isExplicitString(node) {
		return node.Value
	}
	switch node.Value {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}

	number, ok := asJSONNumber(node.Value)
	if !ok {
		return node.Value
	}
	if canonical, ok := canon.Respell(number); ok {
		return json.Number(canonical)
	}
	return json.Number(number)
}

// isExplicitString reports whether a scalar is tagged as a string, or else is quoted or a block.
func isExplicitString(node *yaml.Node) bool {
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag == "!!str"
	}
	return node.Style != 0
}

// asJSONNumber rewrites a YAML number, such as +.5 or 0x1F, in JSON's grammar. The scalar is not empty.
func asJSONNumber(scalar string) (string, bool) {
	// Most scalars are words, and this spares them the regular expressions.
	if !strings.Contains("+-.0123456789", scalar[:1]) {
		return "", false
	}
	if yamlHexOrOctal.MatchString(scalar) {
		integer, _ := new(big.Int).SetString(scalar, 0) // The pattern has checked the digits.
		return integer.String(), true
	}

	groups := yamlDecimal.FindStringSubmatch(scalar)
	if groups == nil {
		return "", false
	}
	sign := groups[1]
	whole := cmp.Or(groups[2], "0")
	fraction := cmp.Or(groups[3], groups[4])
	exponent := groups[5]
	if fraction == "" {
		return sign + whole + exponent, true
	}
	return sign + whole + "." + fraction + exponent, true
}
