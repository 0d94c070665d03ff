//go:build interop

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture/story"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/observe"
)

// TestReadersOfTheStory shows one site to the scripts that search it, read its past, and doctor its pages.
func TestReadersOfTheStory(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	story.Tell(r)
	r.Examine("alpha", "1.0.0", "forbidden-tool")
	r.Agent("writer", "one", "ES256")
	r.Submit(r.Agent("critic", "two", "ES256").Reports("writer", "prose", agent.Success))
	site := t.TempDir() + "/site"
	deploy(r, site)

	for _, script := range []string{"pages", "search", "past"} {
		t.Run(script, func(t *testing.T) { mustRun(t, "node", "js/"+script+".js", site) })
	}
	t.Run("doctored", func(t *testing.T) {
		mustRun(t, "node", "js/doctored.js", site, testreg.New(t, false).Path("keys/jwks.json"))
	})
	t.Run("feeds", func(t *testing.T) {
		titles := mustRun(t, "node", "js/feeds.js", site)
		if !strings.Contains(titles, "shelter: fully read; 1 breaking, 3 needs review (rehome, feed") {
			t.Errorf("no entry names the tools that broke:\n%s", titles)
		}
	})
}

// TestRealPagesAreAsSigned holds the browser's reading of schemas to the build's, on other people's schemas.
func TestRealPagesAreAsSigned(t *testing.T) {
	t.Parallel()
	data := os.Getenv("PASSPORT_TESTDATA")
	if data == "" {
		t.Skip("PASSPORT_TESTDATA is not set")
	}
	r := testreg.New(t, false)
	seen := testreg.Sightings{}
	for pattern, documentType := range map[string]string{
		"inventories/*@*.json":    "mcp",
		"openapi/*.yaml":          "openapi",
		"openapi-history/*-new.*": "openapi",
		"a2a/agent-card-*.json":   "a2a",
	} {
		files, _ := filepath.Glob(filepath.Join(data, pattern)) // The patterns are well formed.
		if len(files) == 0 {
			t.Fatalf("%s has no %s", data, pattern)
		}
		for _, file := range files {
			document, err := os.ReadFile(file)
			r.Check(err)
			observation, err := observe.File(document, documentType)
			r.Check(err)
			observation.Subject = target.Source{URL: "https://real.example/"}.Target()
			observation.InspectedAt = canon.FormatTime(testreg.Day(0))
			seen[fmt.Sprintf("%s-%d", documentType, len(seen))] = observation
		}
	}
	r.Record(seen)
	r.Publish()
	mustRun(t, "node", "js/honest.js", r.Path("site"))
}
