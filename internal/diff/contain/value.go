package contain

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/canon"
)

// A jsonType is the type of a JSON value.
type jsonType uint8

// The types are in the order in which the solver looks for a model.
const (
	anyType jsonType = iota // for a formula that is about no one type
	stringType
	numberType
	booleanType
	nullType
	objectType
	arrayType
)

// typesByName has the values of the keyword "type", except "integer".
var typesByName = map[string]jsonType{
	"string":  stringType,
	"number":  numberType,
	"boolean": booleanType,
	"null":    nullType,
	"object":  objectType,
	"array":   arrayType,
}

func typeOf(value any) jsonType {
	switch value.(type) {
	case string:
		return stringType
	case json.Number:
		return numberType
	case bool:
		return booleanType
	case map[string]any:
		return objectType
	case []any:
		return arrayType
	default:
		return nullType
	}
}

// valueKey returns a string that two values share exactly if JSON Schema calls them equal.
func (s *solver) valueKey(value any) string {
	s.spend(1)
	switch value := value.(type) {
	case string:
		s.spend(len(value) / 64)
		return strconv.Quote(value)
	case json.Number:
		return s.rational(value).RatString()
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, s.valueKey(item))
		}
		return "[" + strings.Join(items, ",") + "]"
	case map[string]any:
		var members []string
		for _, name := range sortedKeys(value) {
			members = append(members, s.valueKey(name)+":"+s.valueKey(value[name]))
		}
		return "{" + strings.Join(members, ",") + "}"
	default:
		return fmt.Sprint(value)
	}
}

// rational returns the exact value of a number. It gives up on one that is too large for arithmetic.
func (s *solver) rational(number json.Number) *big.Rat {
	s.spend(3 + len(number)/8)
	exact := canon.Rat(string(number))
	if exact == nil {
		s.giveUp()
	}
	return exact
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
