package report_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

func removedTool(name string) change.Change {
	return change.Change{
		Code:       change.CodeCapabilityRemoved,
		Class:      change.Breaking,
		Reason:     change.ReasonNowAbsent,
		EntityKind: change.EntityCapability,
		EntityID:   name,
		Kind:       surface.Tool,
		Message:    "removed",
	}
}

func TestTheLayoutOfAChange(t *testing.T) {
	c := removedTool("find")
	c.Part = "mcp /mcp"
	c.Path = "$.limit"
	c.Before = json.RawMessage("100")
	c.Example = json.RawMessage(`{"limit":26}`)

	const terminal = `breaking       tool find: removed (CAPABILITY_REMOVED)
                 in: mcp /mcp
                 at: $.limit
                 from: 100 to absent
                 example: {"limit":26} was accepted, and is now refused
note           A note.
`
	got := report.Style{}.Changes([]change.Change{c}, []change.Note{{Message: "A note."}})
	if got != terminal {
		t.Errorf("got\n%s\nwant\n%s", got, terminal)
	}

	const markdown = "- **breaking**: tool ` find `: removed (CAPABILITY_REMOVED)\n"
	got = report.Style{Markdown: true}.Changes([]change.Change{removedTool("find")}, nil)
	if got != markdown {
		t.Errorf("got\n%s\nwant\n%s", got, markdown)
	}
}

func TestAServersTextStaysText(t *testing.T) {
	tests := []struct{ text, plain, code string }{
		{"a\x1b[2Jb", "a<U+001B>[2Jb", "` a<U+001B>[2Jb `"},
		{"a\n::error::b", "a<U+000A>::error::b", "` a<U+000A>::error::b `"},
		{"a\u202eb", "a<U+202E>b", "` a<U+202E>b `"},
		{"##[error]", "##<U+005B>error]", "` ##[error] `"},
		{"` <b> ``", "` <b> ``", "``` ` <b> `` ```"},
	}
	for _, test := range tests {
		changes := []change.Change{removedTool(test.text)}
		terminal := report.Style{}.Changes(changes, nil)
		markdown := report.Style{Markdown: true}.Changes(changes, nil)
		if !strings.Contains(terminal, "tool "+test.plain+": removed") ||
			!strings.Contains(markdown, "tool "+test.code+": removed") {
			t.Errorf("%q: got\n%s%s", test.text, terminal, markdown)
		}
	}
}

func TestLikeChangesAreOneEntry(t *testing.T) {
	tests := map[int]string{
		1:  "tool 0: removed",
		2:  "2 tools: removed (CAPABILITY_REMOVED)\n                 names: 0, 1\n",
		15: "names: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, and 2 more\n",
	}
	for count, want := range tests {
		var changes []change.Change
		for i := range count {
			changes = append(changes, removedTool(fmt.Sprint(i)))
		}
		got := report.Style{}.Changes(changes, nil)
		if !strings.Contains(got, want) {
			t.Errorf("%d changes: got\n%s\nwant %q in it", count, got, want)
		}
	}
}

func TestWhatMattersComesFirst(t *testing.T) {
	changes := []change.Change{
		{Class: change.Indeterminate, Message: "reworded"},
		{Class: change.NonBreaking, Message: "widened"},
		{Class: change.NonBreaking, Message: "added", Unreviewed: true},
		{Class: change.Breaking, Message: "removed"},
	}
	word := regexp.MustCompile(`reworded|widened|added|removed|1 compatible change`)
	for style, want := range map[report.Style]string{
		{}:          "removed added reworded 1 compatible change",
		{All: true}: "removed added reworded widened",
	} {
		got := strings.Join(word.FindAllString(style.Changes(changes, nil), -1), " ")
		if got != want {
			t.Errorf("%+v: got %q, want %q", style, got, want)
		}
	}
}

func TestProseStaysOnOneLine(t *testing.T) {
	c := change.Change{
		Class:       change.Indeterminate,
		Description: "a\nb",
		NewText:     []string{"c\r\nd\re"},
		WordDiff:    []change.Span{{Op: change.Insert, Text: "f\n::error::"}},
	}
	got := report.Style{}.Changes([]change.Change{c}, nil)
	for _, want := range []string{"says: a↵b\n", "new text: c↵d<U+000D>e\n", "words: {+f↵::error::+}\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant %q in it", got, want)
		}
	}
}
