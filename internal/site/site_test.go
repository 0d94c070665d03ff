package site_test

import (
	"bytes"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/site"
)

func render(r *testreg.Registry) (files map[string][]byte, built *site.Report, err error) {
	s, err := site.Load(os.DirFS(r.Dir))
	r.Check(err)
	files = map[string][]byte{}
	var mu sync.Mutex
	built, err = s.Render(func(name string, data []byte) error {
		mu.Lock()
		defer mu.Unlock()
		files[name] = bytes.Clone(data)
		return nil
	})
	return files, built, err
}

// mustRender returns the files of a registry's site, by name.
func mustRender(r *testreg.Registry) map[string][]byte {
	files, _, err := render(r)
	r.Check(err)
	return files
}

// expectRenderError wants a build to fail with an error that has some words.
func expectRenderError(t *testing.T, r *testreg.Registry, want string) {
	t.Helper()
	_, _, err := render(r)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestTemplateOverride(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Write("templates/index.html", []byte("\ufeff{{/* Templates, edition 2. */}}{{template \"top\" .}}\r\nOurs"))
	r.Write("templates/home.html", nil) // No built-in template has this name.
	files, built, err := render(r)
	r.Check(err)
	if !bytes.HasSuffix(files["index.html"], []byte("<main id=\"main\">\nOurs")) {
		t.Errorf("the front page is not the registry's own:\n%s", files["index.html"])
	}
	if len(built.Warnings) != 1 {
		t.Errorf("got the warnings %q, want one about home.html", built.Warnings)
	}

	r.Write("templates/log.html", []byte("{{.Nothing}}"))
	expectRenderError(t, r, "log.html:1")
}

func TestLinksAreNotFollowed(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Check(os.Symlink("../.git/config", r.Path("content/index.md")))
	expectRenderError(t, r, "content/index.md")
}

func TestStaticFilesAndMarkdownLimits(t *testing.T) {
	t.Parallel()
	const image = "\x89PNG\r\n"
	r := testreg.New(t, false)
	r.Write("content/static/img/logo.png", []byte(image))
	r.Write("content/mac.md", []byte("# Title\r\rText\r"))
	files := mustRender(r)
	if string(files["img/logo.png"]) != image {
		t.Errorf("the image became %q", files["img/logo.png"])
	}
	if !bytes.Contains(files["mac.html"], []byte("<p>Text</p>")) {
		t.Errorf("a carriage return does not end a line:\n%s", files["mac.html"])
	}

	refused := map[string]string{
		"content/static/jwks.json":            "",
		"content/static/e/fake/passport.json": "",
		"content/lines.md":                    strings.Repeat("\n", 5001),
		"content/table.md":                    strings.Repeat("|-", 42),
		"content/lists.md":                    strings.Repeat("- ", 41) + "a",
		"content/marks.md":                    strings.Repeat("*a_ ", 5001),
	}
	for name, data := range refused {
		r.Write(name, []byte(data))
		expectRenderError(t, r, name)
		r.Remove(name)
	}
}

func TestFilesGrowWithChangesAndNotWithRuns(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Observe("alpha", 1)
	first := countSubjectFiles(r)

	for range 5 {
		r.Observe("alpha", 1)
	}
	added := countSubjectFiles(r) - first
	if added != 0 {
		t.Errorf("five repeats made %d files", added)
	}

	r.Observe("alpha", 2)
	added = countSubjectFiles(r) - first
	if added != 3 {
		t.Errorf("the first change made %d files, want its page, its JSON and the page of states", added)
	}
}

func countSubjectFiles(r *testreg.Registry) int {
	count := 0
	for name := range mustRender(r) {
		if strings.HasPrefix(name, "e/") {
			count++
		}
	}
	return count
}
