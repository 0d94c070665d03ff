package known

import (
	"slices"
	"testing"

	"github.com/passport/passport/internal/diff/format"
)

// AddLine does, until a test ends, what one more line in [Formats] would do.
func AddLine(t *testing.T, f format.Format) {
	original := Formats
	t.Cleanup(func() {
		Formats = original
		Protocols = vocabularyOf(Formats)
	})
	Formats = append(slices.Clone(original), f)
	Protocols = vocabularyOf(Formats)
}
