package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
)

func decode(content string) (format.Object, error) {
	document := &format.Document{Data: []byte(content)}
	return document.JSONOrYAML()
}

func TestYAMLReadsAsJSON(t *testing.T) {
	tests := map[string]string{
		`a: [no, on, 2026-01-02, 1_000, 12:30]`:     `{"a":["no","on","2026-01-02","1_000","12:30"]}`,
		`a: [~, Null, True, 'true', !!str 1]`:       `{"a":[null,null,true,"true","1"]}`,
		`a: [+.5, 010, 0x1F, 0o17, 1e2, 1., -0.50]`: `{"a":[0.5,10,31,15,100,1,-0.5]}`,
		`a: 9007199254740993`:                       `{"a":9007199254740993}`,
		`{a: b}`:                                    `{"a":"b"}`,
		`200: a`:                                    `{"200":"a"}`,
		"a: &x {b: 1, c: 1}\nd: {<<: *x, c: 2}":     `{"a":{"b":1,"c":1},"d":{"b":1,"c":2}}`,
		"\ufeffa: 1\r\n---\r\n":                     `{"a":1}`,
	}
	for content, want := range tests {
		got, err := decode(content)
		if err != nil || string(canon.Encode(got)) != want {
			t.Errorf("%s: got %s and the error %v, want %s", content, canon.Encode(got), err, want)
		}
	}
}

func TestADocumentIsRefusedWithoutBeingQuoted(t *testing.T) {
	// Each list holds ten copies of the one before it.
	bomb := "a0: &a0 " + strings.Repeat("SECRET", 1000) + "\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	tests := []struct{ content, want string }{
		{"", "it is empty"},
		{"- SECRET", "want an object"},
		{"a: *SECRET", "not valid YAML"},
		{"SECRET: 1\nSECRET: 2", "line 2: duplicate key"},
		{"[SECRET]: 1", "a key is not text"},
		{"a: 1\n---\nSECRET", "more follows the first document"},
		{"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "nested more than 100 levels"},
		{"a: &a [*a]", "aliases expand"},
		{bomb, "aliases expand"},
	}
	for _, test := range tests {
		_, err := decode(test.content)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.40q: got the error %v, want %q", test.content, err, test.want)
		}
	}
}

func TestOnlyANameOrATypeMakesYAMLOfWhatBeginsAsJSON(t *testing.T) {
	data := []byte(`{"a": b}`)
	tests := map[*format.Document]bool{
		{Data: data, Name: "a.json"}:                  false,
		{Data: data, Name: "a.yml"}:                   true,
		{Data: data, ContentType: "application/yaml"}: true,
	}
	for document, want := range tests {
		_, err := document.JSONOrYAML()
		if (err == nil) != want {
			t.Errorf("%q of type %q: got the error %v", document.Name, document.ContentType, err)
		}
	}
}
