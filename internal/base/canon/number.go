package canon

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Respell returns a number as RFC 8785 writes it, and whether that spelling has the same value.
func Respell(number string) (respelt string, exact bool) {
	value := jsontext.Value(number)
	if err := value.Canonicalize(); err != nil {
		return number, true
	}
	if string(value) == number {
		return number, true
	}

	respelt = string(value)
	before := Rat(number)
	after := Rat(respelt)
	return respelt, before != nil && after != nil && before.Cmp(after) == 0
}

// Rat returns a number's value. It returns nil if the number has so many digits, or so large an
// exponent, that arithmetic on it would be slow.
func Rat(number string) *big.Rat {
	const (
		maxLength   = 400
		maxExponent = 400
	)
	if len(number) > maxLength {
		return nil
	}
	_, exponentDigits, _ := strings.Cut(strings.ToLower(number), "e")
	if exponentDigits != "" {
		exponent, err := strconv.Atoi(exponentDigits)
		if err != nil || exponent > maxExponent || exponent < -maxExponent {
			return nil
		}
	}
	value, _ := new(big.Rat).SetString(number)
	return value
}
