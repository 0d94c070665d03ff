package reader_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/signed/receipt"
)

const notesURL = "https://notes.example/mcp"

// listing returns a server that declares a version, and has one tool whose description is the edition. Its
// other tools never change, so that an edition is stored as a delta.
func listing(r *testreg.Registry, day int, version, edition string) *surface.Observation {
	tools := []any{map[string]any{"name": "edition", "description": edition}}
	for i := range 30 {
		tools = append(tools, map[string]any{"name": fmt.Sprint("steady", i), "description": canon.Hash(fmt.Append(nil, i))})
	}
	dump := map[string]any{"serverInfo": map[string]any{"name": "notes", "version": version}, "tools": tools}
	seen, err := observe.File(canon.Encode(dump), "mcp")
	r.Check(err)
	seen.Subject = target.Source{URL: notesURL}.Target()
	seen.InspectedAt = canon.FormatTime(testreg.Day(day))
	return seen
}

// record signs one run, in which another service is observed too.
func record(r *testreg.Registry, day int, notes *surface.Observation) {
	r.Record(testreg.Sightings{"notes": notes, "other": r.Listing("https://other.example/mcp", testreg.Day(day), "Other.")})
}

// newHistory returns a published registry in which notes changes, has an outage, and comes back.
func newHistory(t *testing.T) *testreg.Registry {
	t.Parallel()
	r := testreg.New(t, false)
	record(r, 0, listing(r, 0, "1.0", "first"))
	record(r, 2, listing(r, 2, "1.0", "first"))
	record(r, 4, listing(r, 4, "2.0", "second"))
	r.Seal()
	record(r, 6, listing(r, 6, "2.0", "third"))
	record(r, 8, listing(r, 8, "3.0", "fourth"))
	record(r, 10, testreg.Outage(notesURL, testreg.Day(10)))
	record(r, 12, listing(r, 12, "3.0", "fourth"))
	r.Publish()
	return r
}

// host serves a registry's site, and counts the requests.
func host(r *testreg.Registry) (url string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	files := http.FileServer(http.Dir(r.Path("site")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		files.ServeHTTP(w, request)
	}))
	r.T.Cleanup(server.Close)
	return server.URL, requests
}

// An answer is all that show reads.
type answer struct {
	log     *reader.Log
	state   *reader.State
	edition string
	file    []byte
}

func show(t *testing.T, address, word string, flags verifyfile.Reader) (*answer, error) {
	flags.AllowPrivate = true
	registry, err := reader.Open(address, flags)
	if err != nil {
		return nil, err
	}
	defer registry.Close()
	ref, err := reader.ParseRef(word)
	if err != nil {
		return nil, err
	}
	a := new(answer)
	a.log, err = registry.Log(t.Context(), ref.Slug)
	if err != nil {
		return nil, err
	}
	a.state, err = a.log.State(ref)
	if err != nil {
		return nil, err
	}
	observation, err := a.state.Observation()
	if err != nil {
		return nil, err
	}
	a.edition = string(observation.Status)
	if len(observation.Capabilities) > 0 {
		a.edition = observation.Capabilities[0].Normal().(map[string]any)["description"].(string)
	}
	file, err := a.state.File()
	if err != nil {
		return nil, err
	}
	a.file, err = canon.Format(file)
	return a, err
}

func mustShow(t *testing.T, address, word string) *answer {
	t.Helper()
	a, err := show(t, address, word, verifyfile.Reader{})
	if err != nil {
		t.Fatalf("%s: %v", word, err)
	}
	return a
}

func wantError(t *testing.T, err error, kind problem.Kind, words string) {
	t.Helper()
	if err == nil || problem.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want exit status %d and %q", err, kind, words)
	}
}

func day(number int) string {
	return canon.FormatTime(testreg.Day(number))
}

func TestACloneAndItsSitesGiveTheSameStates(t *testing.T) {
	r := newHistory(t)
	url, _ := host(r)
	third := history.Observations(r.Ledger(), "notes")[2].ID

	cases := []struct {
		when, edition string
		first, last   int
	}{
		{"", "fourth", 12, 12},
		{"@2026-01-01", "first", 0, 2},
		{"@2026-01-04", "first", 0, 2},
		{"@2026-01-05", "second", 4, 4},
		{"@2026-01-05T11:59:59.999Z", "first", 0, 2},
		{"@2026-01-05 12:00", "second", 4, 4},
		{"@2026-01-05T12:30:00+01:00", "first", 0, 2},
		{"@2026-01-11", "unreachable", 10, 10},
		{"@2099-01-01", "fourth", 12, 12},
		{"@" + third, "third", 6, 6},
		{"@" + strings.ToUpper(third[:8]), "third", 6, 6},
		{"@1.0", "first", 0, 2},
		{"@3.0", "fourth", 12, 12},
	}
	for _, c := range cases {
		fromClone := mustShow(t, r.Dir, "notes"+c.when)
		state := fromClone.state
		if fromClone.edition != c.edition || state.FirstSeen != day(c.first) || state.LastSeen != day(c.last) {
			t.Errorf("%s: got %q, %s", c.when, fromClone.edition, state.Span())
		}
		if state.Current != (c.first == 12) || state.Current != (state.Next == nil) {
			t.Errorf("%s: current is %v, and the next state is %v", c.when, state.Current, state.Next)
		}
		want, _ := json.Marshal(state)
		for _, site := range []string{r.Path("site"), url} {
			fromSite := mustShow(t, site, "notes"+c.when)
			got, _ := json.Marshal(fromSite.state)
			if !bytes.Equal(got, want) || !bytes.Equal(fromSite.file, fromClone.file) || fromSite.log.Warnings != nil {
				t.Errorf("%s: %s gives\n%s\nand the clone\n%s\n%q", c.when, site, got, want, fromSite.log.Warnings)
			}
		}
	}

	asked := mustShow(t, url, "notes@2026-01-02").state.Asked
	if asked.Before.Time != day(0) || asked.After.Time != day(2) || !asked.SameAfter {
		t.Errorf("between a receipt and its round: %+v", asked)
	}
	asked = mustShow(t, url, "notes@2026-01-04").state.Asked
	if asked.Before.Time != day(2) || asked.After.Time != day(4) || asked.SameAfter {
		t.Errorf("before a change: %+v", asked)
	}

	refusals := []struct {
		word  string
		kind  problem.Kind
		words string
	}{
		{"notes@2025-12-31", problem.Unknown, "before its first observation"},
		{"notes@2.0", problem.Usage, "notes@" + receipt.Short(third)},
		{"notes@9.0", problem.Unknown, "no observed release"},
		{"notes@" + third[:5], problem.Unknown, "no observed release"},
		{"notes@", problem.Usage, "want a date"},
		{"nobody", problem.Usage, "no subject nobody"},
		{"../keys", problem.Usage, "not a slug"},
	}
	for _, c := range refusals {
		for _, address := range []string{r.Dir, url} {
			_, err := show(t, address, c.word, verifyfile.Reader{})
			wantError(t, err, c.kind, c.words)
		}
	}
}

func TestShowMakesAtMostTenRequests(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
	r := testreg.New(t, false)
	const states = 14
	for i := range states {
		version := fmt.Sprint("1.", i)
		record(r, 2*i, listing(r, 2*i, version, version))
		record(r, 2*i+1, listing(r, 2*i+1, version, version))
		if i%4 == 0 {
			r.Seal()
		}
	}
	r.Publish()
	url, requests := host(r)

	var most int64
	for i := range states {
		version := fmt.Sprint("1.", i)
		for _, when := range []string{version, testreg.Day(2*i + 1).Format(time.DateOnly)} {
			requests.Store(0)
			a := mustShow(t, url, "notes@"+when)
			most = max(most, requests.Load())
			if a.edition != version || a.state.Seen != 2 {
				t.Errorf("%s: got %s, %s", when, a.edition, a.state.Span())
			}
			admitsHearsay := strings.Contains(strings.Join(a.state.Notes, ""), "completeness was not checked")
			if admitsHearsay != (when == version) {
				t.Errorf("%s: the notes are %q", when, a.state.Notes)
			}
		}
	}
	// Fewer would mean that no state here has the longest chain of deltas, which is the case to test.
	if most != 10 {
		t.Errorf("the costliest state took %d requests", most)
	}

	// The site's word on versions is checked for the state that it leads to.
	r.Edit("site/e/notes/receipts.json", `["1.3"]`, `["7.0"]`)
	_, err := show(t, url, "notes@7.0", verifyfile.Reader{})
	wantError(t, err, problem.Invalid, "it does not")
	_, err = show(t, url, "notes@1.3", verifyfile.Reader{})
	wantError(t, err, problem.Unknown, "completeness was not checked")
}

// dropLines takes the lines that have some text out of the site's packs that match a pattern.
func dropLines(r *testreg.Registry, pattern, text string) {
	names, err := filepath.Glob(r.Path("site/" + pattern))
	r.Check(err)
	if len(names) == 0 {
		r.T.Fatalf("nothing matches %s", pattern)
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		r.Check(err)
		lines := slices.Collect(strings.Lines(string(data)))
		kept := strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, text) }), "")
		r.Check(os.WriteFile(name, []byte(strings.Replace(kept, ",\n]", "\n]", 1)), 0o644))
	}
}

func TestAHostCannotHideWhatIsSealed(t *testing.T) {
	published := newHistory(t)
	observations := history.Observations(published.Ledger(), "notes")
	idOf := func(id string) string { return `"id":"` + id }
	newest := idOf(observations[len(observations)-1].ID)
	rounds := published.Ledger().Rounds()

	for name, hidden := range map[string]string{
		"the newest state": newest,
		"an earlier state": idOf(observations[1].ID),
		"the newest round": idOf(rounds[len(rounds)-1].ID),
	} {
		t.Run(name, func(t *testing.T) {
			r := published.Copy(t)
			dropLines(r, "e/notes/receipts.json", hidden)
			dropLines(r, "log/common/*", hidden)
			a := mustShow(t, r.Path("site"), "notes")
			if a.state.FirstSeen != day(12) || len(a.log.Warnings) != 1 {
				t.Errorf("got %s, with the warnings %q", a.state.Span(), a.log.Warnings)
			}

			dropLines(r, "log/receipts/*", hidden)
			_, err := show(t, r.Path("site"), "notes", verifyfile.Reader{})
			wantError(t, err, problem.Invalid, "is missing")
		})
	}

	t.Run("a whole service", func(t *testing.T) {
		r := published.Copy(t)
		r.Remove("site/e/notes/receipts.json")
		if mustShow(t, r.Path("site"), "notes").edition != "fourth" {
			t.Error("the service was not found in the packs")
		}
	})

	t.Run("a word in an inventory", func(t *testing.T) {
		r := published.Copy(t)
		hash := observations[0].Observed().InventoryChain()[0]
		r.Edit("site/objects/"+hash[:2]+"/"+hash+".json", "first", "false")
		_, err := show(t, r.Path("site"), "notes@2026-01-01", verifyfile.Reader{})
		wantError(t, err, problem.Invalid, "its content hashes to")
	})

	t.Run("all that follows a checkpoint", func(t *testing.T) {
		r := published.Copy(t)
		first := r.Ledger().Epochs[0]
		dropLines(r, "log/epochs/*", `"number":2`)
		for _, entry := range history.All(r.Ledger())[first.Size:] {
			dropLines(r, "e/notes/receipts.json", idOf(entry.ID))
			dropLines(r, "log/common/*", idOf(entry.ID))
		}
		a := mustShow(t, r.Path("site"), "notes")
		says := a.log.Basis.Completeness()
		if a.edition != "second" || !strings.Contains(says, fmt.Sprintf("size %d,", first.Size)) || !strings.Contains(says, "not checked after") {
			t.Errorf("got %q, and completeness %q", a.edition, says)
		}
	})
}

func TestTrustComesFromTheReader(t *testing.T) {
	r := newHistory(t)
	pin := filepath.Join(t.TempDir(), "jwks.json")
	r.Check(os.WriteFile(pin, r.Read("keys/jwks.json"), 0o644))
	pinned := verifyfile.Reader{JWKSFile: pin, Issuer: testreg.Issuer + "/"}
	beforeRotation := r.Copy(t)
	old := r.Key().ID
	r.Rotate()
	record(r, 14, listing(r, 14, "4.0", "fifth"))
	r.Publish()

	stranger := testreg.New(t, false)
	for _, folder := range []string{"", "site"} {
		a, err := show(t, r.Path(folder), "notes@1.0", pinned)
		if err != nil || !a.log.Basis.Pinned {
			t.Errorf("a rotation was not followed: %v", err)
		}
		_, err = show(t, r.Path(folder), "notes", verifyfile.Reader{JWKSFile: stranger.Path("keys/jwks.json")})
		wantError(t, err, problem.Invalid, "--jwks")
		_, err = show(t, r.Path(folder), "notes", verifyfile.Reader{Issuer: "https://other.example"})
		wantError(t, err, problem.Invalid, "--issuer")
		_, err = show(t, beforeRotation.Path(folder), "notes", verifyfile.Reader{JWKSFile: r.Path("keys/jwks.json")})
		wantError(t, err, problem.Invalid, "cut short")
	}

	r.RevokeKey(old)
	r.Publish()
	first := history.Of(r.Ledger(), "notes")[0].ID
	_, err := show(t, r.Path("site"), "notes@"+first, verifyfile.Reader{})
	wantError(t, err, problem.Unknown, "under a revoked key")
	_, err = show(t, r.Path("site"), "notes@2026-01-05", verifyfile.Reader{})
	wantError(t, err, problem.Unknown, "nothing is known")
	notes := mustShow(t, r.Path("site"), "notes").state.Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "a revoked key signed 6 observations") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestOnlyAServiceHasStates(t *testing.T) {
	r := newHistory(t)
	r.Examine("engine", "1.0.0", "")
	r.Withdraw("other")
	r.Publish()
	for _, address := range []string{r.Dir, r.Path("site")} {
		_, err := show(t, address, "engine", verifyfile.Reader{})
		wantError(t, err, problem.Usage, "not a service")
		_, err = show(t, address, "other", verifyfile.Reader{})
		wantError(t, err, problem.Unknown, "was withdrawn")
		if warnings := mustShow(t, address, "notes@1.0").log.Warnings; warnings != nil {
			t.Errorf("the warnings are %q", warnings)
		}
	}
}

func TestASiteWithoutCommonPacksIsReadWhole(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	record(r, 0, listing(r, 0, "1.0", "first"))
	record(r, 1, listing(r, 1, "1.0", "first"))
	r.Publish()

	// A site of format 1 has neither of the files that make an excerpt.
	r.Edit("site/log/index.json", `"common"`, `"unknown"`)
	r.Remove("site/log/common", "site/e/notes/receipts.json")
	a := mustShow(t, r.Path("site"), "notes@1.0")
	if a.state.Seen != 2 || a.log.Warnings != nil {
		t.Errorf("got %s, with the warnings %q", a.state.Span(), a.log.Warnings)
	}
}

func TestOnlyTheReadersRootDatesAState(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, true)
	record(r, 0, listing(r, 0, "1.0", "first"))
	r.Publish()

	unchecked := mustShow(t, r.Path("site"), "notes")
	if unchecked.state.ExistedBy != nil || !strings.Contains(strings.Join(unchecked.state.Notes, ""), "anchor was not checked") {
		t.Errorf("under Sigstore's root: %+v", unchecked.state)
	}
	checked, err := show(t, r.Path("site"), "notes", verifyfile.Reader{RootFile: r.Path("keys/trusted_root.json")})
	r.Check(err)
	if checked.state.ExistedBy == nil || !bytes.Contains(checked.file, []byte(`"bundle"`)) {
		t.Errorf("under the registry's root: %+v", checked.state)
	}
}

func TestAVersionThatIsTakenForADateIsPointedOut(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	record(r, 0, listing(r, 0, "2001-01-15", "first"))
	record(r, 2, listing(r, 2, "2999-01-15", "second"))
	record(r, 4, listing(r, 4, "2999-13-01", "third"))
	r.Publish()
	clone := r.Path(".")
	second := history.Observations(r.Ledger(), "notes")[1].ID

	notes := strings.Join(mustShow(t, clone, "notes@2999-01-15").state.Notes, "; ")
	if !strings.Contains(notes, "also the version of notes@"+receipt.Short(second)) {
		t.Errorf("the notes are %q", notes)
	}
	_, err := show(t, clone, "notes@2001-01-15", verifyfile.Reader{})
	if !strings.Contains(problem.HintOf(err), "taken for a date") {
		t.Errorf("the hint is %q", problem.HintOf(err))
	}
	mustShow(t, clone, "notes@2999-13-01")
	_, err = show(t, clone, "notes@2026-13-01", verifyfile.Reader{})
	wantError(t, err, problem.Usage, "no valid date")
}
