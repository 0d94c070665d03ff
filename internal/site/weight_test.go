package site_test

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"testing"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/templates"
)

// pageBudget is the most that a typical page may weigh, in bytes after gzip.
const pageBudget = 40_000

// gzipped adds up the sizes of files that are compressed one by one, as a host sends them.
func gzipped(r *testreg.Registry, files map[string][]byte, names ...string) int {
	var out bytes.Buffer
	for _, name := range names {
		if len(files[name]) == 0 {
			r.T.Fatalf("the site lacks %s", name)
		}
		w := gzip.NewWriter(&out)
		_, err := w.Write(files[name])
		r.Check(err)
		r.Check(w.Close())
	}
	return out.Len()
}

// A page loads the verifier only once Verify is pressed, so each is held to the budget.
func TestATypicalPassportIsLight(t *testing.T) {
	sample := &testreg.Registry{T: t, Dir: fixture.Top(t)}
	if _, err := os.Stat(sample.Path("content/subjects/example-notes")); err != nil {
		t.Skip("this is not the sample registry")
	}
	files, _, err := render(sample)
	sample.Check(err)
	scripts, err := fs.Glob(templates.Files, "verify/*.js")
	sample.Check(err)
	verifier := gzipped(sample, files, scripts...)
	if verifier > pageBudget {
		t.Errorf("the verifier has %d bytes, and the budget is %d", verifier, pageBudget)
	}
	for _, slug := range []string{"example-notes", "example-value", "example-translator"} {
		page := gzipped(sample, files, "e/"+slug+"/index.html", "style.css", "site.js", "icon.svg")
		t.Logf("%s: %d bytes, and %d with the verifier", slug, page, page+verifier)
		if page > pageBudget {
			t.Errorf("%s is over the budget of %d bytes", slug, pageBudget)
		}
	}
}

func TestScriptsAreServedAsWritten(t *testing.T) {
	r := testreg.New(t, false)
	files, _, err := render(r)
	r.Check(err)
	scripts, err := fs.Glob(templates.Files, "verify/*.js")
	r.Check(err)
	for _, name := range append(scripts, "site.js") {
		written, err := fs.ReadFile(templates.Files, name)
		r.Check(err)
		if !bytes.Equal(files[name], written) {
			t.Errorf("%s is not served as it is written", name)
		}
	}
}
