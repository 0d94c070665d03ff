// Package formattest lets the tests of a format read and compare documents without discovery.
package formattest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// Document returns a document that is given as text, and that can fetch nothing.
func Document(content string) *format.Document {
	return &format.Document{
		Data:  []byte(content),
		Fetch: func(string) ([]byte, error) { return nil, errors.New("nothing is fetched in a test") },
		Reads: func(string) bool { return true },
	}
}

// Read reads a document, and ends the test if that fails.
func Read(t *testing.T, f format.Format, content string) *format.Reading {
	t.Helper()
	reading, err := f.Read(Document(content))
	if err != nil {
		t.Fatalf("reading %s: %v", content, err)
	}
	return reading
}

// CheckRefused checks that reading a document fails with an error that contains want.
func CheckRefused(t *testing.T, f format.Format, content, want string) {
	t.Helper()
	_, err := f.Read(Document(content))
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("reading %.200s: got error %v, want %q", content, err, want)
	}
}

// Compare returns the changes between two documents, in the order in which they were found.
func Compare(t *testing.T, f format.Format, old, current string) []change.Change {
	t.Helper()
	var changes []change.Change
	d := format.Diff{
		Judge:     new(schemadiff.Judge),
		Protocols: surface.Vocabulary{f.Traits().Term},
		Changes:   &changes,
	}
	f.Compare(d, &Read(t, f, old).Section, &Read(t, f, current).Section)
	return changes
}

// CheckChanges checks the changes between two documents. Each is written as its class, code and
// reason, and they are joined with "; ".
func CheckChanges(t *testing.T, f format.Format, old, current, want string) {
	t.Helper()
	var lines []string
	for _, c := range Compare(t, f, old, current) {
		lines = append(lines, fmt.Sprintf("%s %s %s", c.Class, c.Code, c.Reason))
	}
	got := strings.Join(lines, "; ")
	if got != want {
		t.Errorf("from %s\n  to %s\n got %s\nwant %s", old, current, got, want)
	}
}
