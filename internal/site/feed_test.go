package site_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/dev/fixture/testreg"
)

func feedTitles(r *testreg.Registry, name string) []string {
	files := mustRender(r)
	var feed struct {
		Titles []string `xml:"entry>title"`
	}
	r.Check(xml.Unmarshal(files[name], &feed))
	return feed.Titles
}

func TestNoSubjectCrowdsTheFeed(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Observe("quiet", 1)
	r.Observe("quiet", 2)

	// The description changes at every run. The second run also removes a tool.
	var run atomic.Int64
	host := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "clock", Version: "1"}, nil)
		schema := map[string]any{"type": "object"}
		server.AddTool(&mcp.Tool{Name: "now", Description: fmt.Sprint("Run ", run.Load()), InputSchema: schema}, nil)
		if run.Load() == 0 {
			server.AddTool(&mcp.Tool{Name: "dropped", InputSchema: schema}, nil)
		}
		return server
	}, nil))
	defer host.Close()
	const runs = 8
	for i := range int64(runs) {
		run.Store(i)
		r.ObserveAt("clock", host.URL)
	}

	isKeyEvent := func(title string) bool { return strings.HasPrefix(title, "keys: ") }
	got := slices.DeleteFunc(feedTitles(r, "feed.xml"), isKeyEvent)
	want := []string{
		"clock: fully read; 1 needs review (now)",
		"clock: fully read; 1 needs review (now)",
		"clock: fully read; 1 needs review (now)",
		"clock: fully read; 1 breaking, 1 needs review (dropped, now)",
		"quiet: fully read; 2 breaking, 1 needs review, 2 non-breaking (delete_note, search_notes, remove_note, …)",
		"quiet: fully read; first observation",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the registry's feed has\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	own := feedTitles(r, "e/clock/feed.xml")
	if len(own) != runs {
		t.Errorf("the subject's own feed has %d entries, want %d", len(own), runs)
	}
}

func TestTheFeedKeepsARejectionAndEveryKeyEvent(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Examine("alpha", "1.0.0", "forbidden-tool")
	for range 4 {
		r.Examine("alpha", "1.0.0", "")
		r.Rotate()
	}
	feed := strings.Join(feedTitles(r, "feed.xml"), "\n")
	for title, want := range map[string]int{"alpha: SCHEMA_VERIFIED": 3, "alpha: REJECTED": 1, "keys: ": 5} {
		got := strings.Count(feed, title)
		if got != want {
			t.Errorf("%q is there %d times, want %d:\n%s", title, got, want, feed)
		}
	}
}
