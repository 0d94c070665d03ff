package subjects_test

import (
	"testing"

	"github.com/passport/passport/internal/operator/subjects"
)

func TestOutcomesAreSplitAtEitherLineEnd(t *testing.T) {
	for _, file := range []string{"eyA\neyB\n", "eyA\reyB\r"} {
		all := subjects.ParseSubmissions("f", []byte(file))
		if len(all) != 2 || all[1].From != "f:2" {
			t.Errorf("%q has %d outcomes", file, len(all))
		}
	}
}
