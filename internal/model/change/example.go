package change

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
)

const (
	// maxExampleSize is how many bytes an example may take before it is described and not written out.
	maxExampleSize = 2 << 10
	// A string, list or object that is longer than these limits is described by its length.
	maxWrittenCharacters = 80
	maxWrittenItems      = 10
	maxWrittenMembers    = 100
)

// SetExample gives the change a value from [canon.Decode] as its example. An example that is large
// only because of a long string, list or object is described instead, so that the member "example"
// always holds a value that can be validated.
func (c *Change) SetExample(value any, direction Direction) {
	c.Direction = direction
	description, abridged := describeValue(value)
	if abridged && leastSize(value) > maxExampleSize {
		c.ExampleDescription = description
		return
	}
	c.Example = canon.Encode(value)
}

// ExampleText returns the example as people are shown it, or "" if there is none. It is JSON, in
// which a long value is replaced by words, as in {"blob":<a string of 5000 characters>}.
func (c Change) ExampleText() string {
	if c.Example == nil {
		return c.ExampleDescription
	}
	value, err := canon.Decode(c.Example)
	if err != nil {
		return string(c.Example)
	}
	description, _ := describeValue(value)
	return description
}

// describeValue writes a value for [Change.ExampleText], and reports whether it replaced any of it.
func describeValue(value any) (description string, abridged bool) {
	var parts []string
	switch value := value.(type) {
	case string:
		length := utf8.RuneCountInString(value)
		if length > maxWrittenCharacters {
			return fmt.Sprintf("<a string of %d characters>", length), true
		}
	case []any:
		if len(value) > maxWrittenItems {
			return fmt.Sprintf("<a list of %d items>", len(value)), true
		}
		for _, item := range value {
			part, partAbridged := describeValue(item)
			parts = append(parts, part)
			abridged = abridged || partAbridged
		}
		return "[" + strings.Join(parts, ",") + "]", abridged
	case map[string]any:
		if len(value) > maxWrittenMembers {
			return fmt.Sprintf("<an object of %d members>", len(value)), true
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			part, partAbridged := describeValue(value[name])
			parts = append(parts, string(canon.Encode(name))+":"+part)
			abridged = abridged || partAbridged
		}
		return "{" + strings.Join(parts, ",") + "}", abridged
	}
	return string(canon.Encode(value)), false
}

// leastSize returns a lower bound on the size of a value as JSON, without encoding it.
func leastSize(value any) int {
	size := 1
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += leastSize(item) + 1
		}
	case map[string]any:
		for name, member := range value {
			size += len(name) + leastSize(member) + 1
		}
	}
	return size
}
