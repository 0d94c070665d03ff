package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// A Class says what a change means for an existing caller. It is no rating of severity or safety.
type Class string

// The classes.
const (
	Breaking      Class = "breaking"      // something that worked is refused or gone
	Indeterminate Class = "indeterminate" // a model reads it, or it could not be decided
	NonBreaking   Class = "non_breaking"  // it is proven to be compatible, or plainly is
	Informational Class = "informational" // it has no effect on calls
)

// Classes lists every [Class], from the highest to the lowest.
var Classes = []Class{Breaking, Indeterminate, NonBreaking, Informational}

// ParseClass reads a class by its name, or by its [Class.Words] with any of "-", "_" and " " between them.
func ParseClass(name string) (Class, error) {
	joined := strings.NewReplacer("-", "_", " ", "_")
	for _, class := range Classes {
		if name == string(class) || joined.Replace(name) == joined.Replace(class.Words()) {
			return class, nil
		}
	}
	return "", fmt.Errorf("want breaking, needs-review, non-breaking or informational, not %s", text.Quote(name))
}

// rank returns 0 for the highest class, more for each lower one, and -1 for what is no class.
func (c Class) rank() int {
	return slices.Index(Classes, c)
}

// AtLeast reports whether c ranks as high as other. It is false if either is no class.
func (c Class) AtLeast(other Class) bool {
	return c.rank() >= 0 && c.rank() <= other.rank()
}

// Words returns the class as people are shown it.
func (c Class) Words() string {
	if c == Indeterminate {
		return "needs review"
	}
	return strings.ReplaceAll(string(c), "_", "-")
}

// MarshalJSON writes the empty class as null.
func (c Class) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return canon.Marshal(string(c))
}
