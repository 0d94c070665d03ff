package follow

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

func TestWhichReceiptsOfAPackageAreNews(t *testing.T) {
	observation := func(event receipt.Event, isNews bool, highest change.Class) receipt.Payload {
		summary := change.Summary{State: change.Changed, Highest: highest}
		if highest == "" {
			summary.State = change.Unchanged
		}
		return &receipt.Observation{
			Header:     receipt.Header{Subject: "notes", Previous: "earlier"},
			Outline:    surface.Outline{Conclusive: true},
			Comparison: summary,
			Package:    &surface.Package{Version: "2.0.0"},
			Release:    &receipt.Release{Event: event, News: isNews},
		}
	}
	status := func(status surface.ReleaseStatus) receipt.Payload {
		return &receipt.ReleaseStatus{Header: receipt.Header{Subject: "notes"}, ReleaseVersion: "2.0.0", Status: status}
	}
	tests := []struct {
		body  receipt.Payload
		event Event
		level change.Class
	}{
		{body: observation(receipt.EventRelease, true, change.Breaking), event: Released, level: change.Breaking},
		{body: observation(receipt.EventRelease, true, ""), event: Released, level: change.Informational},
		{body: observation(receipt.EventRelease, false, change.Breaking)},
		{body: observation(receipt.EventDependencies, true, change.NonBreaking), event: Changed, level: change.NonBreaking},
		{body: observation(receipt.EventRepeat, true, "")},
		{body: observation(receipt.EventRepublished, false, ""), event: Republished, level: change.Breaking},
		{body: status(surface.Pulled), event: Pulled, level: change.Breaking},
		{body: status(surface.Deprecated), event: Deprecated, level: change.Indeterminate},
		{body: status(surface.Listed), event: Relisted, level: change.Informational},
	}
	for i, test := range tests {
		news := newsOf(entry{Receipt: &receipt.Receipt{Header: test.body.Head(), Body: test.body}}, "")
		if (news == nil) != (test.event == "") {
			t.Fatalf("case %d: got %+v, want the event %q", i, news, test.event)
		}
		if news != nil && (news.Event != test.event || news.Level != test.level || !strings.HasPrefix(news.Headline(), "notes 2.0.0: ")) {
			t.Errorf("case %d: got %s at the level %s, in %q", i, news.Event, news.Level, news.Headline())
		}
	}
}

func TestOtherPeoplesTextStaysText(t *testing.T) {
	const hostile = "`` @team <!channel> #1 [x](https://x.example) <img> $(id)\n::error::x ##[error]\x1b[2J\u202e"
	tools := []string{"search", "検索", hostile, "fourth"}
	var changes []change.Change
	for _, tool := range tools {
		changes = append(changes, change.Change{
			Class:       change.Breaking,
			EntityKind:  change.EntityCapability,
			Kind:        "mcp.tool",
			EntityID:    tool,
			Message:     hostile,
			Description: hostile + tool,
		})
	}
	changes = append(changes, change.Change{Class: change.Informational, Code: hostile}, change.Change{Class: change.Informational, Kind: hostile})
	news := &News{
		ID:         canon.Hash(nil),
		Subject:    "notes",
		Event:      Released,
		Release:    canon.Optional(hostile),
		Tools:      tools,
		Summary:    hostile,
		Comparison: change.New("1", changes),
	}

	const name = "·team·channel·1·x·https·x.e…"
	want := "notes " + name + ": new release, breaking: search, 検索, " + name + " and 1 more"
	if news.Headline() != want {
		t.Errorf("got the headline %q, want %q", news.Headline(), want)
	}
	for _, steering := range []string{"\n::", "##[", "\x1b", "\u202e"} {
		if strings.Contains(news.Text(), steering) {
			t.Errorf("the text has %q:\n%s", steering, news.Text())
		}
	}

	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(news.Markdown()), &page); err != nil {
		t.Fatal(err)
	}
	outsideCode := regexp.MustCompile(`<code>.*?</code>`).ReplaceAllString(page.String(), "")
	if !strings.Contains(page.String(), "$(id)") || regexp.MustCompile(`team|example|#1|HTML`).MatchString(outsideCode) {
		t.Errorf("a server's text is missing, or is outside a code span:\n%s", &page)
	}
	if strings.Contains(news.Markdown(), "@") {
		t.Errorf("a bot could find its name in:\n%s", news.Markdown())
	}
}
