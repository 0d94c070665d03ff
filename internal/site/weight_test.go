package site_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/templates"
)

// These limits are in bytes after gzip.
const (
	// pageBudget is the most that a typical passport may weigh, with its style and script.
	pageBudget = 40_000

	// Pressing Verify takes a page past its budget, because the verifier is served with its
	// comments, to be read. These two limits are a little above what it loads, so that it cannot
	// grow unnoticed. The first is for the verifier's code, and the second for all that is loaded.
	verifierLimit = 42_000
	totalLimit    = 75_000
)

// A loadList names the files that a browser loads for the sample's passports. In a name, SLUG
// stands for the subject and SIZE for the size of the log. An interop test holds it to Chromium.
type loadList struct {
	Page             []string            // are loaded to show the page
	Evidence         []string            // are the data that Verify checks
	Verifier         []string            // are the modules that Verify always loads
	ModulesBySubject map[string][]string // are those that it loads only for some subjects
}

func TestATypicalPassportIsLight(t *testing.T) {
	sample := &testreg.Registry{T: t, Dir: fixture.Top(t)}
	if _, err := os.Stat(sample.Path("content/subjects/example-notes")); err != nil {
		t.Skip("this is not the sample registry")
	}
	files, _, err := render(sample)
	sample.Check(err)
	var list loadList
	sample.Check(json.Unmarshal(sample.Read("interop/testdata/loads.json"), &list))
	if len(list.ModulesBySubject) == 0 {
		t.Fatal("the list names no subject")
	}
	logSize := strings.Split(string(files["log/checkpoint"]), "\n")[1]

	for slug, modules := range list.ModulesBySubject {
		placeholders := strings.NewReplacer("SLUG", slug, "SIZE", logSize)
		weigh := func(names []string) int {
			size := 0
			for _, name := range names {
				size += gzippedSize(t, files, placeholders.Replace(name))
			}
			return size
		}
		page := weigh(list.Page)
		verifier := weigh(list.Verifier) + weigh(modules)
		evidence := weigh(list.Evidence)
		total := page + verifier + evidence
		t.Logf("%s: page %d + verifier %d + evidence %d = %d bytes", slug, page, verifier, evidence, total)

		if page > pageBudget {
			t.Errorf("%s: the page has %d bytes, and the budget is %d", slug, page, pageBudget)
		}
		if verifier > verifierLimit {
			t.Errorf("%s: Verify loads %d bytes of code, and the limit is %d", slug, verifier, verifierLimit)
		}
		if total > totalLimit {
			t.Errorf("%s: the page and Verify load %d bytes, and the limit is %d", slug, total, totalLimit)
		}
	}
}

// gzippedSize returns the size of a file that is compressed by itself, as a host sends it.
func gzippedSize(t *testing.T, files map[string][]byte, name string) int {
	t.Helper()
	if len(files[name]) == 0 {
		t.Fatalf("the site lacks %s", name)
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write(files[name]); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return compressed.Len()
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
