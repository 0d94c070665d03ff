package gate

import (
	"strings"
	"testing"
)

func TestDigestsAreComparedByTheStrongestInCommon(t *testing.T) {
	for _, test := range []struct {
		old, current string
		want         bool
	}{
		{"sha1-a sha512-b", "sha1-a", true},
		{"sha1-a", "sha1-a sha512-b", true},
		{"sha1-a sha512-b", "sha1-a sha512-c", false},
		{"sha512-b", "sha1-a", false},
		{"sha256-a", "sha256-a sha256-b", false},
	} {
		if got := sameFiles(strings.Fields(test.old), strings.Fields(test.current)); got != test.want {
			t.Errorf("%s, then %s: got %v", test.old, test.current, got)
		}
	}
}
