//go:build interop

package interop

import (
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/workspace"
)

// The tests in this file deploy a registry at several moments. The script that each one runs then
// visits those sites in Chromium, and has the assertions.

func TestReadersAreNotMisled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := newRegistry(t, testreg.Issuer)
	r.Examine("beta", "1.0.0", "")
	r.Observe("notes", 1)
	deploy(r, dir+"/first")

	rotated := r.Copy(t)
	rotated.Rotate()
	deploy(rotated, dir+"/rotated")

	forked := r.Copy(t)
	forked.Observe("other", 1)
	deploy(forked, dir+"/forked")

	deploy(newRegistry(t, "https://other.example"), dir+"/impostor")

	r.Revoke("alpha")
	r.Observe("notes", 2)
	deploy(r, dir+"/revoked")

	declareNewVersion(r, "beta", "US")
	deploy(r, dir+"/stale")

	r.Withdraw("alpha")
	deploy(r, dir+"/withdrawn")

	mustRun(t, "node", "js/misled.js", dir)
}

func TestShorterLogsAreHeldToTheRememberedOne(t *testing.T) {
	t.Parallel()
	mustRun(t, "node", "js/memory.js")
}

func TestAReportLeadsWithANewerRejection(t *testing.T) {
	t.Parallel()
	const markets = "KR,US"
	const rejectedFor = "forbidden-tool"
	dir := t.TempDir()
	r := testreg.New(t, false)
	newEngine := func(fault string) *example.Engine {
		return &example.Engine{Slug: "korea", Name: "An engine", Version: "1.0.0", Markets: markets, Fault: fault}
	}

	engine := newEngine("")
	r.ExamineAs(engine, engine.Manifest(false))
	deploy(r, dir+"/earned")

	examineOn(r, newEngine(rejectedFor), "kr-v1")
	deploy(r, dir+"/rejected")

	examineOn(r, engine, "us-v0")
	deploy(r, dir+"/passed-elsewhere")

	examineOn(r, engine, "kr-v0")
	deploy(r, dir+"/lifted")

	examineOn(r, newEngine(rejectedFor), "us-v0")
	deploy(r, dir+"/rejected-elsewhere")

	declareNewVersion(r, "korea", markets)
	deploy(r, dir+"/stale")

	mustRun(t, "node", "js/rejection.js", dir)
}

func TestAReportSaysWhatIsNotKnown(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := testreg.New(t, false)
	r.Observe("early", 1)
	r.Observe("early", 2)

	// The second key is the one that will be revoked.
	r.Rotate()
	r.Observe("notes", 1)
	r.Observe("notes", 2)
	r.Observe("steady", 1)
	r.Observe("steady", 1)
	observeNothing(r, "silent")
	deploy(r, dir+"/before")

	secondKey := r.Rotate()
	r.RevokeKey(secondKey.ID)
	r.Observe("notes", 2)
	r.Observe("notes", 2)
	r.Observe("early", 2)
	r.Observe("newcomer", 1)
	deploy(r, dir+"/revoked")

	r.Observe("notes", 1)
	deploy(r, dir+"/changed")

	r.Git("rm", "-r", "--quiet", "content/subjects/newcomer")
	r.Git("commit", "--quiet", "--message", "Stop observing newcomer")
	deploy(r, dir+"/deleted")

	mustRun(t, "node", "js/unknown.js", dir)
}

func TestReadersOfFormat2(t *testing.T) {
	t.Parallel()
	const here = "https://here.example/mcp"
	const there = "https://there.example/mcp"
	dir := t.TempDir()
	r := testreg.NewFormat1(t, false)
	r.Examine("engine", "1.0.0", "")
	r.SealInFormat1()
	r.Check(os.CopyFS(dir+"/format-1", os.DirFS(buildSite(r))))

	long := strings.Repeat("It does one thing. ", 300)
	r.Record(testreg.Sightings{
		"steady": r.Listing(here, testreg.Day(0), "It is short."),
		"moving": r.Listing(here, testreg.Day(0), "It is short."),
		"large":  r.Listing(here, testreg.Day(0), long, "<b>Bold</b>\u202e reversed"),
	})
	deploy(r, dir+"/upgraded")

	r.Record(testreg.Sightings{
		"steady": r.Listing(here, testreg.Day(1), "It is short."),
		"moving": r.Listing(there, testreg.Day(1), "It is short."),
		"large":  r.Listing(here, testreg.Day(1), long, "It is plain."),
	})
	deploy(r, dir+"/confirmed")

	r.Record(testreg.Sightings{"steady": r.Listing(here, testreg.Day(2), "It is short.")})
	r.Check(os.CopyFS(dir+"/unsealed", os.DirFS(buildSite(r))))

	r.Edit(content.ConfigFile, "[observe]", "[observe]\nallowance_mib = 1")
	r.Git("commit", "--quiet", "--all", "--message", "Store less")
	for day, description := range []string{strings.Repeat("large ", 200_000), "small", "smaller"} {
		r.Record(testreg.Sightings{"bounded": r.Listing(here, testreg.Day(3+day), description)})
	}
	deploy(r, dir+"/bounded")

	mustRun(t, "node", "js/format2.js", dir)
}

// examineOn examines an engine that is already registered, on one benchmark.
func examineOn(r *testreg.Registry, engine *example.Engine, benchmark string) {
	server := httptest.NewServer(engine.Handler())
	defer server.Close()
	r.Do(func(open *workspace.Workspace) (any, error) {
		return run.Run(r.T.Context(), open, run.Options{
			Slugs:        []string{engine.Slug},
			Benchmark:    benchmark,
			Endpoint:     server.URL,
			AllowPrivate: true,
			Again:        true,
		})
	})
}

// declareNewVersion records a new manifest with no exam, which makes an engine's results stale.
func declareNewVersion(r *testreg.Registry, slug, markets string) {
	next := &example.Engine{Slug: slug, Name: "An engine", Version: "2.0.0", Markets: markets}
	r.Write(content.ManifestFile(slug), []byte(next.Manifest(false)))
	r.Run(slug)
}
