package change

import (
	"fmt"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
)

// maxExampleLength is the most characters of a string, or items of a list, that an example spells out.
const maxExampleLength = 5000

// ShowExample sets the value that proves a break.
func (c *Change) ShowExample(example any, direction Direction) {
	shown, isAbridged := Abridge(example, maxExampleLength, maxExampleLength)
	c.Example = canon.Encode(shown)
	c.ExampleAbridged = isAbridged
	c.Direction = direction
}

// Abridge returns a value with a description in place of each string or list that is past a length, and
// reports whether there was one.
func Abridge(value any, maxCharacters, maxItems int) (shown any, isAbridged bool) {
	var abridge func(value any) any
	abridge = func(value any) any {
		switch value := value.(type) {
		case string:
			if length := utf8.RuneCountInString(value); length > maxCharacters {
				isAbridged = true
				return fmt.Sprintf("(a string of %d characters)", length)
			}
		case []any:
			if len(value) > maxItems {
				isAbridged = true
				return []any{abridge(value[0]), fmt.Sprintf("(and %d more items)", len(value)-1)}
			}
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = abridge(item)
			}
			return items
		case map[string]any:
			members := make(map[string]any, len(value))
			for name, member := range value {
				members[name] = abridge(member)
			}
			return members
		}
		return value
	}
	shown = abridge(value)
	return shown, isAbridged
}
