package text

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func TestReadIgnoresHowAFileWasSaved(t *testing.T) {
	const clean = "name = \"가치 엔진\"\n\n\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	ways := map[string]string{"clean": clean, "crlf": crlf, "bom": "\xef\xbb\xbf" + clean, "utf16": utf16}
	for name, saved := range ways {
		got, err := Read(strings.NewReader(saved), len(clean))
		if err != nil || string(got) != clean {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, err := Read(strings.NewReader(saved), len(clean)-1); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: one byte past the limit gave %v", name, err)
		}
	}

	_, err = Read(strings.NewReader("caf\xe9"), 100)
	if err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("Latin-1 gave %v", err)
	}
}

func TestReadFSRefusesLinks(t *testing.T) {
	fsys := fstest.MapFS{
		"private": {Data: []byte("token")},
		"page.md": {Data: []byte("private"), Mode: fs.ModeSymlink},
	}
	data, err := ReadFS(fsys, "page.md", 100)
	if !errors.Is(err, ErrIrregular) {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestVisible(t *testing.T) {
	for in, want := range map[string]string{
		"plain 가치 é":       "plain 가치 é",
		"a\x1b[2Jb\nc":     "a<U+001B>[2Jb<U+000A>c",
		"x\u202ey\u2028":   "x<U+202E>y<U+2028>",
		"tag\U000E0041":    "tag<U+E0041>",
		"\u3164\ufe0f\xff": "<U+3164><U+FE0F><U+FFFD>",
	} {
		got := Visible(in)
		if got != want {
			t.Errorf("Visible(%q) = %q, want %q", in, got, want)
		}
	}
}
