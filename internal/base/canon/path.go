package canon

import (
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
