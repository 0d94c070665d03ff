package alert_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/check/alert"
	"github.com/passport/passport/internal/check/follow"
	"github.com/passport/passport/internal/dev/fixture/fakeissues"
	"github.com/passport/passport/internal/model/change"
)

func newsOf(id string) *follow.News {
	return &follow.News{ID: id, Subject: "notes", Event: follow.Released, Release: "2.0.0", Tools: []string{"@all"}}
}

func tell(t *testing.T, destination follow.Destination, news ...*follow.News) error {
	return destination.Tell(t.Context(), &follow.Result{News: news}, func(*follow.News) error { return nil })
}

// startTracker returns a tracker, and a function that tells it some news as one run would.
func startTracker(t *testing.T) (*fakeissues.Tracker, func(...*follow.News) error) {
	tracker := new(fakeissues.Tracker)
	server := httptest.NewServer(tracker)
	t.Cleanup(server.Close)
	return tracker, func(news ...*follow.News) error {
		issues, err := alert.NewIssues(server.URL, fakeissues.Repository, fakeissues.Token, true)
		if err != nil {
			t.Fatal(err)
		}
		issues.Pause = 0
		return tell(t, issues, news...)
	}
}

func TestAnIssueIsOpenedOnceThoughItsReplyIsLost(t *testing.T) {
	tracker, run := startTracker(t)
	tracker.LoseNextReply()
	if err := run(newsOf("a"), newsOf("b")); err == nil || len(tracker.Issues()) != 1 {
		t.Fatalf("got %v and %d issues, want an error and one", err, len(tracker.Issues()))
	}

	// The first issue is then on the second page.
	for range 150 {
		tracker.Add(fakeissues.Issue{Labels: []string{"passport"}})
	}
	for range 2 {
		if err := run(newsOf("a"), newsOf("b")); err != nil || len(tracker.Issues()) != 152 {
			t.Fatalf("got %v and %d issues, want 152", err, len(tracker.Issues()))
		}
	}
	if title := tracker.Issues()[0].Title; title != "notes 2.0.0: new release: ·all" {
		t.Errorf("the title is %q", title)
	}
}

func TestNeitherAStrangerNorAServerCanSuppressAnIssue(t *testing.T) {
	tracker, run := startTracker(t)
	const marker = "<!-- passport receipt b -->"
	tracker.Add(fakeissues.Issue{Body: marker})
	quoting := newsOf("a")
	quoting.Summary = marker
	for _, news := range []*follow.News{quoting, newsOf("b")} {
		if err := run(news); err != nil {
			t.Fatal(err)
		}
	}
	issues := tracker.Issues()
	if len(issues) != 3 || !strings.HasPrefix(issues[2].Body, marker) {
		t.Errorf("the issues are %q", issues)
	}
}

// News that was refused for its size would hold up all later news.
func TestLargeNewsIsCutToFit(t *testing.T) {
	tracker, run := startTracker(t)
	long := strings.Repeat("x", 2000)
	news := newsOf("a")
	news.Subject = "a-slug-of-the-greatest-length-a-slug-of-the-greatest-length-a-sl"
	news.Event = follow.Republished
	news.Release = "1.0.0-a.very.long.name.of.a.prerelease"
	var changes []change.Change
	for i := range 100 {
		name := fmt.Sprint(i, long)
		news.Tools = append(news.Tools, name)
		changes = append(changes, change.Change{Class: change.Indeterminate, EntityID: name, Description: name})
	}
	news.Comparison = change.New("1", changes)
	if err := run(news); err != nil {
		t.Fatal(err)
	}
	body := tracker.Issues()[0].Body
	if !strings.Contains(body, "The rest does not fit") || strings.Count(body, "`")%2 != 0 {
		t.Errorf("the body ends in %q", body[len(body)-200:])
	}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.ContentLength > 64<<10 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
	}))
	defer server.Close()
	webhook, err := alert.Webhook(server.URL, true)
	if err != nil {
		t.Fatal(err)
	}
	if err := tell(t, webhook, news); err != nil {
		t.Error(err)
	}
}

func TestAWebhookGetsEachPieceOfNews(t *testing.T) {
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		var body struct {
			Text string
			News struct{ Tools []string }
		}
		if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
			t.Error(err)
		}
		requests <- fmt.Sprint(request.Header.Get("Idempotency-Key"), " ", body.Text, " ", body.News.Tools)
	}))
	defer server.Close()
	webhook, err := alert.Webhook(server.URL, true)
	if err != nil {
		t.Fatal(err)
	}
	if err := tell(t, webhook, newsOf("a"), newsOf("b")); err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"a", "b"} {
		want := id + " notes `2.0.0`: new release: `·all` [@all]"
		if got := <-requests; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWebhookThatFailsIsAskedOnceAndNeverNamed(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		switch request.URL.Path {
		case "/SECRET/drop":
			panic(http.ErrAbortHandler)
		case "/SECRET/moved":
			http.Redirect(w, request, "/SECRET/elsewhere", http.StatusFound)
		default:
			http.Error(w, request.URL.Path, http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()

	tests := []struct {
		path         string
		allowPrivate bool
		want         int32
	}{
		{path: "drop", allowPrivate: true, want: 1},
		{path: "moved", allowPrivate: true, want: 1},
		{path: "down", allowPrivate: true, want: 1},
		{path: "guarded"},
	}
	for _, test := range tests {
		requests.Store(0)
		webhook, err := alert.Webhook(server.URL+"/SECRET/"+test.path, test.allowPrivate)
		if err != nil {
			t.Fatal(err)
		}
		err = tell(t, webhook, newsOf("a"))
		if err == nil || strings.Contains(err.Error(), "SECRET") || requests.Load() != test.want {
			t.Errorf("%s: got %v after %d requests", test.path, err, requests.Load())
		}
	}
}

func TestAFolderHasOneFileHoweverOftenItIsTold(t *testing.T) {
	dir := t.TempDir()
	folder := alert.Folder(dir, ".txt", func(news *follow.News) ([]byte, error) { return []byte(news.Text()), nil })
	if err := tell(t, folder, newsOf("a"), newsOf("b"), newsOf("a")); err != nil {
		t.Fatal(err)
	}
	files, err := os.ReadDir(dir)
	if err != nil || len(files) != 2 {
		t.Errorf("got %v, %v", files, err)
	}
}
