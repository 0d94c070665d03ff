package run_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/operator/ci"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

func addService(r *testreg.Registry, slug, url string) {
	r.T.Helper()
	r.Do(func(open *workspace.Workspace) (any, error) {
		return subjects.AddService(r.T.Context(), open, slug, target.Source{URL: url, AllowPrivate: true}, subjects.ServiceOptions{})
	})
}

// runAll runs every subject, whether or not it is due, and returns the reports by subject.
func runAll(r *testreg.Registry) (bySubject map[string]run.Report, verdict error) {
	r.T.Helper()
	bySubject = map[string]run.Report{}
	r.Do(func(open *workspace.Workspace) (any, error) {
		reports, err := run.Run(r.T.Context(), open, run.Options{Again: true})
		for _, report := range reports {
			bySubject[report.Subject] = report
		}
		verdict = reports.Err(false)
		return nil, err
	})
	return bySubject, verdict
}

// lastChange returns the newest comparison of a subject, as the log has it.
func lastChange(r *testreg.Registry, slug string) *change.Comparison {
	r.T.Helper()
	log := r.Ledger()
	data, err := log.Object(string(log.Standing(slug).Changed.Observed().ChangesHash))
	r.Check(err)
	comparison := new(change.Comparison)
	r.Check(canon.Unmarshal(data, comparison))
	return comparison
}

func hasNote(comparison *change.Comparison, code string) bool {
	return slices.ContainsFunc(comparison.Notes, func(note change.Note) bool { return string(note.Code) == code })
}

func chainedTool(links int, lastType string) string {
	var definitions strings.Builder
	for i := range links {
		fmt.Fprintf(&definitions, `"d%d":{"type":"object","required":["a"],"properties":{"a":{"$ref":"#/$defs/d%d"}}},`, i, i+1)
	}
	return fmt.Sprintf(`{"name":"t","inputSchema":{"type":"object","$ref":"#/$defs/d0","$defs":{%s"d%d":{"type":%q}}}}`, &definitions, links, lastType)
}

func TestAnExampleTooDeepToStoreIsLeftOut(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	deep := testreg.NewServer(t)
	plain := testreg.NewServer(t)
	deep.SetTools(chainedTool(126, "string"))
	plain.SetTools(`{"name":"a"}`)
	addService(r, "deep", deep.URL+"/mcp")
	addService(r, "plain", plain.URL+"/mcp")
	r.Run()

	deep.SetTools(chainedTool(126, "integer"))
	reports, verdict := runAll(r)
	if verdict != nil || reports["plain"].ReceiptID == "" {
		t.Errorf("got %v and %+v, want the later subject recorded", verdict, reports["plain"])
	}
	stored := lastChange(r, "deep")
	if stored.Counts.Breaking != 1 || len(stored.Changes) != 1 || !hasNote(stored, "VALUES_OMITTED") {
		t.Errorf("got %+v, want one break and a note that its example is left out", stored)
	}
	r.Publish()
}

func TestHugeVersionsLeaveAReadableComparison(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
	r := testreg.New(t, false)
	server := testreg.NewServer(t)
	version := strings.Repeat(`\"`, 1<<20)
	var remotes []string
	release := func(tool string) {
		for i := range 4 {
			server.Set(fmt.Sprintf("/%d/mcp", i), fmt.Sprintf(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"x","version":"%s"},"tools":[{"name":%q}]}`, version, tool))
		}
	}
	for i := range 4 {
		remotes = append(remotes, fmt.Sprintf(`{"type":"streamable-http","url":"%s/%d/mcp"}`, server.URL, i))
	}
	server.Set("/server-card", `{"$schema":"https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json","name":"a.example/x","version":"1","description":"x","remotes":[`+strings.Join(remotes, ",")+`]}`)
	addService(r, "card", server.URL+"/server-card")
	release("old")
	r.Run()
	release("new")
	r.Run()

	stored := lastChange(r, "card")
	data, err := canon.MarshalExact(stored)
	r.Check(err)
	if stored.Counts.Breaking != 4 || len(stored.Changes) != 8 || len(data) > 10<<10 {
		t.Errorf("got %s in %d bytes, want 4 removals and 4 additions in a few", stored.Summary, len(data))
	}
}

func TestAFaultySubjectCostsOnlyItself(t *testing.T) {
	base := testreg.New(t, false)
	server := testreg.NewServer(t)
	server.SetTools(`{"name":"a"}`)
	base.Examine("engine", "1.0.0", "")
	addService(base, "first", server.URL+"/mcp")
	addService(base, "last", server.URL+"/mcp")
	base.Run("first")

	for name, c := range map[string]struct {
		spoil   func(r *testreg.Registry, t *testing.T)
		subject string
		cause   string
	}{
		"an endpoint that is no URL": {
			func(_ *testreg.Registry, t *testing.T) { t.Setenv("PASSPORT_ENDPOINT_ENGINE", "not-a-url") },
			"engine", "PASSPORT_ENDPOINT_ENGINE",
		},
		"another kind": {
			func(r *testreg.Registry, _ *testing.T) {
				r.Write(content.SubjectFile("first"), []byte("kind = \"agent\"\nname = \"First\"\n"))
			},
			"first", "content/subjects/first/subject.toml: kind",
		},
		"a folder that is no slug": {
			func(r *testreg.Registry, _ *testing.T) { r.Write("content/subjects/My Server/subject.toml", nil) },
			"My Server", "content/subjects/My Server",
		},
		"a broken benchmark": {
			func(r *testreg.Registry, _ *testing.T) { r.Write(content.BenchmarkFile("mine"), []byte("=")) },
			"engine", "content/benchmarks/mine.toml",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := base.Copy(t)
			c.spoil(r, t)
			reports, verdict := runAll(r)
			if problem.KindOf(verdict) != problem.Usage {
				t.Errorf("the verdict is %v, want bad usage", verdict)
			}
			faulty := reports[c.subject]
			if faulty.Status != run.NotTried || !strings.Contains(faulty.Error, c.cause) {
				t.Errorf("got %+v, want it not tried because of %s", faulty, c.cause)
			}
			if len(r.Ledger().History("last")) != 1 {
				t.Error("the last subject was not recorded")
			}
		})
	}
}

func TestAComparisonDoesNotDependOnSealing(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
	unsealed := testreg.New(t, false)
	server := testreg.NewServer(t)
	server.SetTools(`{"name":"a"},{"name":"b"},{"name":"c"}`)
	addService(unsealed, "walled", server.URL+"/mcp")
	unsealed.Run()
	server.RequireLogin(true)
	for range 32 {
		_, verdict := runAll(unsealed)
		unsealed.Check(verdict)
	}
	sealed := unsealed.Copy(t)
	sealed.Seal()

	server.RequireLogin(false)
	server.SetTools(`{"name":"a"}`)
	for name, r := range map[string]*testreg.Registry{"unsealed": unsealed, "sealed": sealed} {
		r.Run()
		got := lastChange(r, "walled").String()
		if got != "2 breaking, 1 non-breaking" {
			t.Errorf("%s: got %s, want two removals and the end of the login", name, got)
		}
	}
}

func TestFaultyProseCostsOnlyItself(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Observe("notes", 1)
	r.Write(content.AboutFile("notes"), []byte(strings.Repeat("A line.\n", 5001)))
	r.Do(func(open *workspace.Workspace) (any, error) {
		published, err := publish.Publish(t.Context(), open, publish.Options{})
		if err != nil {
			return nil, err
		}
		want := "content/subjects/notes/about.md: it has more than 5,000 lines; the passport is built without it"
		if !slices.Contains(published.Built.Warnings, want) {
			t.Errorf("got the warnings %q, want %q", published.Built.Warnings, want)
		}
		if _, err := ci.Review(open); problem.KindOf(err) != problem.Usage {
			t.Errorf("a review gave %v, want it to refuse the file", err)
		}
		return nil, nil
	})
}
