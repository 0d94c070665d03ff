package site_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/templates"
)

// These limits are in bytes after gzip.
const (
	// pageBudget is the most that a page of the sample may weigh, with all that loads when it opens.
	pageBudget = 40_000

	// The verifier loads only when the reader asks for a check. It is served with its comments, to
	// be read. These two limits are a little above what a check loads, so that it cannot grow
	// unnoticed. The first is for the verifier's code, and the second for all that is loaded.
	verifierLimit = 72_000
	totalLimit    = 109_000
)

// A loadList names the files that a browser loads for the sample's pages. In a name, SLUG stands
// for the subject and SIZE for the size of the log. An interop test compares it with Chromium's requests.
type loadList struct {
	EveryPage        []string            // are loaded with any page
	FrontPage        []string            // are the modules that the front page loads when it opens
	StatesPage       []string            // are those of a page of states
	VerifyPage       []string            // are the modules that the Verify page loads when it opens
	Evidence         []string            // are the data that a passport's Verify button checks
	Verifier         []string            // are the modules that the button always loads
	ModulesBySubject map[string][]string // are those that it loads only for some subjects
}

// renderSample returns the files of the sample's site, and the list of what its pages load.
func renderSample(t *testing.T) (map[string][]byte, loadList) {
	t.Helper()
	sample := &testreg.Registry{T: t, Dir: fixture.Top(t)}
	if _, err := os.Stat(sample.Path("content/subjects/example-notes")); err != nil {
		t.Skip("this is not the sample registry")
	}
	files := mustRender(sample)
	var list loadList
	sample.Check(json.Unmarshal(sample.Read("interop/testdata/loads.json"), &list))
	if len(list.EveryPage) == 0 || len(list.ModulesBySubject) == 0 {
		t.Fatalf("the list is incomplete: %+v", list)
	}
	return files, list
}

func TestEveryPageIsLight(t *testing.T) {
	files, list := renderSample(t)
	shared := weigh(t, files, list.EveryPage...)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".html" {
			continue
		}
		size := shared + weigh(t, files, name)
		badge := strings.TrimSuffix(name, "index.html") + "badge.svg"
		if files[badge] != nil {
			size += weigh(t, files, badge)
		}
		if name == "verify/index.html" {
			size += weigh(t, files, list.VerifyPage...)
		}
		if name == "index.html" {
			size += weigh(t, files, list.FrontPage...)
		}
		if path.Base(name) == "states.html" {
			size += weigh(t, files, list.StatesPage...)
		}
		t.Logf("%s: %d bytes", name, size)
		if size > pageBudget {
			t.Errorf("%s loads %d bytes, and the budget is %d", name, size, pageBudget)
		}
	}
}

func TestTheVerifierStaysWithinItsLimits(t *testing.T) {
	files, list := renderSample(t)
	logSize := strings.Split(string(files["log/checkpoint"]), "\n")[1]

	for slug, modules := range list.ModulesBySubject {
		page := weigh(t, files, "e/"+slug+"/index.html", "e/"+slug+"/badge.svg") + weigh(t, files, list.EveryPage...)
		verifier := weigh(t, files, list.Verifier...) + weigh(t, files, modules...)
		placeholders := strings.NewReplacer("SLUG", slug, "SIZE", logSize)
		evidence := 0
		for _, name := range list.Evidence {
			evidence += weigh(t, files, placeholders.Replace(name))
		}
		total := page + verifier + evidence
		t.Logf("%s: page %d + verifier %d + evidence %d = %d bytes", slug, page, verifier, evidence, total)

		if verifier > verifierLimit {
			t.Errorf("%s: Verify loads %d bytes of code, and the limit is %d", slug, verifier, verifierLimit)
		}
		if total > totalLimit {
			t.Errorf("%s: the page and Verify load %d bytes, and the limit is %d", slug, total, totalLimit)
		}
	}
}

// weigh returns the number of bytes that a host sends for some of a site's files.
func weigh(t *testing.T, files map[string][]byte, names ...string) int {
	t.Helper()
	size := 0
	for _, name := range names {
		size += gzippedSize(t, files, name)
	}
	return size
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
	files := mustRender(r)
	scripts, err := fs.Glob(templates.Files, "*/*.js")
	r.Check(err)
	for _, name := range append(scripts, "site.js") {
		written, err := fs.ReadFile(templates.Files, name)
		r.Check(err)
		if !bytes.Equal(files[name], written) {
			t.Errorf("%s is not served as it is written", name)
		}
	}
}
