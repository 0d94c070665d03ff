package problem

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestTheOutermostKindIsTheExitStatus(t *testing.T) {
	for _, test := range []struct {
		err  error
		want int
	}{
		{Invalidf("no"), 1},
		{fmt.Errorf("wrapped: %w", Usagef("a bad flag")), 2},
		{Unknownf("outer: %w", Invalidf("inner")), 3},
		{errors.New("the disk failed"), 3},
		{Code("REPLAY").Errorf("again"), 1},
		{Code("LATER").Unknownf("not yet"), 3},
	} {
		got := int(KindOf(test.err))
		if got != test.want {
			t.Errorf("%v: got %d, want %d", test.err, got, test.want)
		}
	}
}

func TestCodeOf(t *testing.T) {
	err := fmt.Errorf("line 2: %w", Code("REPLAY").Errorf("it was used"))
	code, message := CodeOf(err)
	if code != "REPLAY" || message != "it was used" || err.Error() != "line 2: REPLAY: it was used" {
		t.Errorf("got %q and %q from %q", code, message, err)
	}
}

func TestPrintFindsAnInnerHintAndLetsNoLinePoseAsAnother(t *testing.T) {
	inner := Invalidf("bad\x1b[2J\npassport: ok").Hintf("try again")
	var got strings.Builder
	Print(&got, "passport", Usagef("file: %w", inner))

	const want = "passport: error: file: bad<U+001B>[2J\n  passport: ok\npassport: hint: try again\n"
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
