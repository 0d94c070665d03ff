package canon_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
)

func TestRFC8785Vectors(t *testing.T) {
	for _, name := range []string{"arrays", "french", "structures", "unicode", "values", "weird"} {
		want := fixture.Data(t, "jcs/output/"+name+".json")
		got, err := canon.Transform(fixture.Data(t, "jcs/input/"+name+".json"))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
}

func TestTransformRefusesAmbiguousDocuments(t *testing.T) {
	for doc, want := range map[string]string{
		`{"a":1,"\u0061":2}`:         "$.a: duplicate key",
		`["\ude00\ud83d"]`:           "not valid JSON",
		"[\"\xff\"]":                 "not valid JSON",
		`{"max":9007199254740993}`:   "$.max: integer is outside",
		`[-9007199254740992]`:        "$[0]: integer is outside",
		strings.Repeat("[", 100_000): "levels deep",
	} {
		_, err := canon.Transform([]byte(doc))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", doc, err, want)
		}
	}

	got, err := canon.Transform([]byte(`[-0, 9007199254740991]`))
	if err != nil || string(got) != `[0,9007199254740991]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestUnmarshalMatchesNamesExactly(t *testing.T) {
	var v struct {
		Tier string `json:"tier"`
	}
	err := canon.Unmarshal([]byte(`{"tier":"a","Tier":"b"}`), &v)
	if err == nil || err.Error() != "$.Tier: unknown key" {
		t.Errorf("got %v", err)
	}
}

func TestDuplicatesFindsEveryOne(t *testing.T) {
	got, err := canon.Duplicates([]byte(`{"a":"a","b":[{"x":1},{"x":1,"x":{"x":1}}],"c":{},"a":["a","a"]}`))
	want := []string{"$.b[1].x", "$.a"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, doc := range []string{"", "{} {}", `{"a":1,}`, `{"a"`} {
		if _, err := canon.Duplicates([]byte(doc)); err == nil {
			t.Errorf("%q was accepted", doc)
		}
	}
}

func TestDiffer(t *testing.T) {
	for _, tt := range []struct{ a, b, want string }{
		{`{"a":[1,{"b":2}]}`, `{ "a": [1.0, {"b": 2}] }`, ""},
		{`{"a":[1,{"b":2}]}`, `{"a":[1,{"b":3}]}`, "$.a[1].b"},
		{`{"a":null}`, `{}`, "$.a"},
		{`{}`, `{"x y":null}`, `$["x y"]`},
		{`{"a":[1]}`, `{"a":[1,1]}`, "$.a"},
	} {
		got, err := canon.Differ([]byte(tt.a), []byte(tt.b))
		if err != nil || got != tt.want {
			t.Errorf("Differ(%s, %s) = %q, %v; want %q", tt.a, tt.b, got, err, tt.want)
		}
	}
}

// Stored files are canonical bytes plus white space, so compacting one must
// give back exactly what was signed.
func FuzzIndentKeepsCanonicalBytes(f *testing.F) {
	f.Add([]byte(`{"b":"<\u2028&>","a":[1e21,0.5,{},[]],"é":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		canonical, err := canon.Transform(data)
		if err != nil {
			return
		}
		indented, err := canon.Indent(canonical)
		if err != nil {
			t.Fatal(err)
		}
		var compact bytes.Buffer
		err = json.Compact(&compact, indented)
		if err != nil || !bytes.Equal(compact.Bytes(), canonical) {
			t.Errorf("%s came back as %s, %v", canonical, &compact, err)
		}
	})
}

func FuzzMarshalAgreesWithTransform(f *testing.F) {
	f.Add([]byte(`{"\ud83d\ude00":-0.0,"\uffff":[1e21,1e-7,333333333.33333329],"a":"\u007f\u2028<\/"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		want, err := canon.Transform(data)
		if err != nil {
			return
		}
		got, err := canon.Marshal(jsontext.Value(data))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	})
}

func TestUnmarshalSaysWhatAnIntegerIs(t *testing.T) {
	var v struct{ N int }
	err := canon.Unmarshal([]byte(`{"N":1.0}`), &v)
	if err == nil || !strings.Contains(err.Error(), "$.N: want a whole number") {
		t.Errorf("got %v", err)
	}
}
