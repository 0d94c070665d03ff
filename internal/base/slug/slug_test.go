package slug

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for _, good := range []string{"abc", "my-server-2", "123", "console", "com10", strings.Repeat("a", 40)} {
		if err := Check(good); err != nil {
			t.Errorf("%q was refused: %v", good, err)
		}
	}
	tooLong := strings.Repeat("a", 41)
	for _, bad := range []string{"", "ab", tooLong, "Abc", "a--b", "-abc", "abc-", "a_b", "../a", "abc\n", "엔진", "nul", "lpt1"} {
		if err := Check(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
