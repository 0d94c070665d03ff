package schematree_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

func decode(t *testing.T, document string) any {
	t.Helper()
	value, err := canon.Decode([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestWalkVisitsSchemasAndNoData(t *testing.T) {
	schema := decode(t, `{"properties":{"default":{"items":{}}},"default":{"not":{}},"anyOf":[true,{}]}`)
	var got []string
	schematree.Walk(schema, func(path []string, _ map[string]any) { got = append(got, strings.Join(path, "/")) })

	want := []string{"anyOf/1", "properties/default/items", "properties/default", ""}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNormalizeSortsUnorderedLists(t *testing.T) {
	for document, want := range map[string]string{
		`{"items":{"enum":[2,1],"required":["b","a"]}}`:          `{"items":{"enum":[1,2],"required":["a","b"]}}`,
		`{"dependentRequired":{"a":["c","b"]}}`:                  `{"dependentRequired":{"a":["b","c"]}}`,
		`{"oneOf":[true,false]}`:                                 `{"oneOf":[false,true]}`,
		`{"$ref":"#/oneOf/0","enum":[2,1],"oneOf":[true,false]}`: `{"$ref":"#/oneOf/0","enum":[1,2],"oneOf":[true,false]}`,
		`{"const":{"enum":[2,1]},"prefixItems":[true,false]}`:    `{"const":{"enum":[2,1]},"prefixItems":[true,false]}`,
	} {
		schema := decode(t, document)
		schematree.Normalize(schema)
		got := string(canon.Encode(schema))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAtPointer(t *testing.T) {
	document := decode(t, `{"a/b":["first","second"]}`)
	got, found := schematree.AtPointer(document, "/a~1b/1")
	if !found || got != "second" {
		t.Errorf("got %v, %v", got, found)
	}
	for _, pointer := range []string{"a~1b", "/a/b", "/a~1b/2", "/a~1b/-1", "/a~1b/01", "/a~1b/0/0"} {
		if got, ok := schematree.AtPointer(document, pointer); ok {
			t.Errorf("%s gave %v", pointer, got)
		}
	}
}
