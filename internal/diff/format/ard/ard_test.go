package ard_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/ard"
	"github.com/passport/passport/internal/diff/format/formattest"
)

func catalog(entries ...string) string { return `{"entries": [` + strings.Join(entries, ",") + `]}` }

func entry(name, members string) string {
	return `{"identifier": "urn:air:example.com:` + name + `", "displayName": "A", "type": "a/b", ` + members + `}`
}

func TestAFaultyEntryVoidsNoOther(t *testing.T) {
	tests := []struct {
		entry    string
		followed bool
		note     string
	}{
		{entry("a", `"url": "/a"`), true, ""},
		{entry("a", `"data": {}`), true, ""},
		{entry("a b", `"url": "/a"`), true, "$.entries[0].identifier: want urn:air:DOMAIN:NAME"},
		{`{"type": "a/b", "url": "/a"}`, true, "$.entries[0].identifier: missing"},
		{entry("a", `"url": "/a", "data": {}`), false, `want either "url" or "data"`},
		{`{"url": "/a"}`, false, "$.entries[0].type: missing"},
		{`7`, false, "$.entries[0]: want an object"},
	}
	for _, test := range tests {
		reading := formattest.Read(t, ard.Format{}, catalog(test.entry, entry("last", `"url": "/last"`)))
		links := reading.Links
		if links[len(links)-1].URL != "/last" || (len(links) == 2) != test.followed || len(links)+len(reading.Skipped) != 2 {
			t.Errorf("%s: got the links %+v, and %d skipped", test.entry, links, len(reading.Skipped))
		}
		notes := strings.Join(reading.Notes, "; ")
		if !strings.HasSuffix(notes, test.note) || (notes == "") != (test.note == "") {
			t.Errorf("%s: got the notes %q, want %q", test.entry, notes, test.note)
		}
	}
}

func TestChanges(t *testing.T) {
	first := entry("a", `"url": "/a", "tags": ["x", "y"]`)
	second := entry("b", `"url": "/b"`)
	tests := map[string]string{
		catalog(second, entry("a", `"url": "/a", "tags": ["y", "x"]`)): "",
		catalog(first, second, entry("c", `"url": "/c"`)):              "informational ARD_ENTRY_ADDED DECLARATION_CHANGED",
		catalog(first): "indeterminate ARD_ENTRY_REMOVED DECLARATION_CHANGED",
		catalog(first, entry("b", `"url": "/c"`)): "indeterminate ARD_ENTRY_CHANGED DECLARATION_CHANGED",
	}
	for current, want := range tests {
		formattest.CheckChanges(t, ard.Format{}, catalog(first, second), current, want)
	}
}
