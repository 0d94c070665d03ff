package delta_test

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/signed/delta"
)

func TestApplyGivesTheDocumentBack(t *testing.T) {
	// Pieces are longer than a block and have characters of several bytes, so that matches are found
	// and would end inside a character.
	piece := rapid.SampledFrom([]string{
		strings.Repeat("é", 30), strings.Repeat("è", 30), strings.Repeat("語", 20) + "誤", `"quoted\\"`,
		"The quick brown fox jumps over the lazy dog, twice over.", "\u2028", "",
	})
	document := rapid.Custom(func(t *rapid.T) []byte {
		return []byte(strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), ""))
	})
	fixture.Property(t, func(t *rapid.T) {
		base := document.Draw(t, "base")
		want := document.Draw(t, "document")
		object, err := delta.Make(base, want)
		if err != nil {
			t.Fatal(err)
		}
		got, err := delta.Apply(base, object, len(want))
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%s gives %q, %v", object, got, err)
		}
	})
}

func TestApplyFollowsTheFormat(t *testing.T) {
	const base = "abcdef"
	got, err := delta.Apply([]byte(base), []byte(`{"pieces":[[4,2],"é",[0,1]]}`), 100)
	if err != nil || string(got) != "eféa" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, object := range []string{
		`{"pieces":[[4,3]]}`, `{"pieces":[[-1,1]]}`, `{"pieces":[[1,-1]]}`, `{"pieces":[[7,0]]}`, `{"pieces":[[1]]}`,
		`{"pieces":[[1,9223372036854775807]]}`, `{"pieces":[null]}`, `{"pieces":[],"more":1}`,
		`{"pieces":[[0,6],[0,6]]}`, // past the limit
	} {
		if got, err := delta.Apply([]byte(base), []byte(object), 10); err == nil {
			t.Errorf("%s gives %q", object, got)
		}
	}
}
