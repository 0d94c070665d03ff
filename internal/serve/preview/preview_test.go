package preview_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/serve/preview"
)

func TestHandlerStaysInItsFolder(t *testing.T) {
	r := &testreg.Registry{T: t, Dir: t.TempDir()}
	r.Write("secret", []byte("private"))
	r.Write("site/page", []byte("public"))
	r.Check(os.Symlink("../secret", r.Path("site/link")))
	r.Check(os.Symlink(r.Dir, r.Path("site/folder")))

	bodies := map[string]string{
		"/page":          "public",
		"/":              "",
		"/link":          "",
		"/folder/secret": "",
		"/../secret":     "",
		"/%2e%2e/secret": "",
	}
	for path, want := range bodies {
		answer := httptest.NewRecorder()
		preview.Handler(r.Path("site")).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
		if answer.Body.String() != want {
			t.Errorf("%s gives %q, want %q", path, answer.Body, want)
		}
	}
}

func TestWatchedIsComputedAfterAChange(t *testing.T) {
	files := fstest.MapFS{"content/a": {}, "receipts/a": {}}
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var computed int
	var failure error
	watched := &preview.Watched[int]{
		FS:       files,
		Edited:   []string{"content"},
		Appended: []string{"receipts"},
		Now:      func() time.Time { return now },
		Compute: func(context.Context) (int, error) {
			computed++
			return computed, failure
		},
	}
	expect := func(after string, want int) {
		t.Helper()
		got, err := watched.Get(t.Context())
		if got != want || !errors.Is(err, failure) {
			t.Fatalf("after %s: computed %d times with error %v, want %d", after, got, err, want)
		}
	}

	expect("the start", 1)
	expect("no change", 1)
	files["content/a"].Data = []byte("edited")
	expect("an edit", 2)
	failure = errors.New("broken")
	files["receipts/b"] = &fstest.MapFile{}
	expect("a new receipt", 3)
	failure = nil
	expect("a failure", 4)

	for i := range 2001 {
		files[fmt.Sprint("receipts/", i)] = &fstest.MapFile{}
	}
	expect("many receipts", 5)
	delete(files, "receipts/0")
	expect("a change during the pause", 5)
	now = now.Add(time.Second)
	expect("the pause", 6)
	delete(files, "receipts/1")
	watched.Expire()
	expect("Expire", 7)
}
