package site_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/story"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

// A builtSite is the files of a site, by name.
type builtSite map[string][]byte

var (
	cellEnd = regexp.MustCompile(`<td[ >]`)
	anyTag  = regexp.MustCompile(`<[^>]*>`)
	spaces  = regexp.MustCompile(`\s+`)
)

// words returns what a reader sees of some HTML, on one line, with a bar before each cell of a table.
func words(markup string) string {
	markup = cellEnd.ReplaceAllString(markup, " | $0")
	return strings.TrimSpace(spaces.ReplaceAllString(html.UnescapeString(anyTag.ReplaceAllString(markup, "")), " "))
}

// between returns the part of a file from one text up to the next occurrence of another.
func (s builtSite) between(t *testing.T, name, from, to string) string {
	t.Helper()
	start := strings.Index(string(s[name]), from)
	if start < 0 {
		t.Fatalf("%s lacks %q:\n%s", name, from, s[name])
	}
	part, _, _ := strings.Cut(string(s[name][start+len(from):]), to)
	return from + part
}

// changePage returns the name of the one change page of a subject that has some text.
func (s builtSite) changePage(t *testing.T, slug, text string) string {
	t.Helper()
	var names []string
	for name, data := range s {
		isPage := strings.HasPrefix(name, "e/"+slug+"/changes/") && strings.HasSuffix(name, ".html")
		if isPage && strings.Contains(string(data), text) {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		t.Fatalf("these change pages of %s have %q: %q", slug, text, names)
	}
	return names[0]
}

// expectInOrder wants a text to have each of some others, one after another.
func expectInOrder(t *testing.T, text string, wanted ...string) {
	t.Helper()
	rest := text
	for _, want := range wanted {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		if !found {
			t.Errorf("%q is missing or out of order in:\n%s", want, text)
			return
		}
	}
}

func expectNone(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, one := range unwanted {
		if strings.Contains(text, one) {
			t.Errorf("%q is in:\n%s", one, text)
		}
	}
}

// tableRows returns the rows of the first table in some HTML, without its headings.
func tableRows(markup string) []string {
	table, _, _ := strings.Cut(markup, "</table>")
	var rows []string
	for _, row := range strings.Split(table, "\n<tr")[1:] {
		rows = append(rows, strings.TrimSpace(strings.Trim(words("<tr"+row), "|")))
	}
	return rows
}

func expectRows(t *testing.T, markup string, want ...string) {
	t.Helper()
	got := tableRows(markup)
	if !slices.Equal(got, want) {
		t.Errorf("got the rows\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// TestTheStory builds one site, since that takes longer than all the checks of it.
func TestTheStory(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	story.Tell(r)
	s := builtSite(mustRender(r))

	for name, check := range map[string]func(*testing.T, builtSite){
		"the front page leads with breaks":      checkFrontPage,
		"a harmless change hides no break":      checkBreaksStayInSight,
		"the search index has tools and names":  checkSearchIndex,
		"tools have an index, links and hints":  checkToolIndex,
		"tables follow Pydantic's schemas":      checkPydanticTable,
		"operations have paths' inputs, bodies": checkOperationTable,
		"releases are in order of version":      checkReleases,
		"states link to their data":             checkStates,
		"tools say when they came and changed":  checkToolHistory,
		"a change has both sides and neighbors": checkChangeSides,
		"a change has whole tools and values":   checkChangeEntries,
		"feeds name tools, and no old release":  checkFeeds,
		"a badge tells a break":                 checkBadges,
		"every link leads somewhere":            checkEveryLink,
	} {
		t.Run(name, func(t *testing.T) { check(t, s) })
	}
}

func checkFrontPage(t *testing.T, s builtSite) {
	news := s.between(t, "index.html", `<div id="news">`, `<h2 id="passports">`)
	expectInOrder(t, words(news),
		"Breaking changes",
		"shelter observed on 2026-01-02", "rehome: removed",
		"files 2.0.0 published on 2025-09-01", "shredFile: removed",
		"Other changes",
		"observed on 2026-01-03",
		"files 2.0.1 published on 2026-01-02", "read_file: a property was added (lines)",
	)
	// The old releases were observed on these days.
	expectNone(t, news, "on 2026-01-01", "on 2026-01-04")

	page := s.changePage(t, "files", "</a> 2.0.0</h1>")
	expectInOrder(t, news, `<a href="`+page+`#change-1"><code>shredFile</code></a>`)
}

func checkBreaksStayInSight(t *testing.T, s builtSite) {
	expectInOrder(t, string(s["index.html"]), "<option>Changed: breaking</option>")
	expectInOrder(t, string(s["search.json"]),
		`"break":"Last breaking change 2025-09-01","change":"Changed: non-breaking","changeDay":"2026-01-02"`, `"slug":"files"`,
		`"break":""`, `"slug":"orders"`,
		`"break":"Last breaking change 2026-01-02"`, `"slug":"shelter"`,
	)
	answer := words(s.between(t, "e/files/index.html", "Has it changed?", "</section>"))
	expectInOrder(t, answer, "Yes, in release 2.0.1", "breaking change in release 2.0.0, published on 2025-09-01")
}

func checkSearchIndex(t *testing.T, s builtSite) {
	expectInOrder(t, string(s["search/index.json"]), "search/1.json")
	expectInOrder(t, string(s["search/1.json"]),
		`["tool","read_file","read-only","Reads one file."]`, `"names":"File Butler"`,
		`["operation","GET /orders/{id}","","Read an order"]`, `"names":"Order Desk"`,
	)
}

func checkToolIndex(t *testing.T, s builtSite) {
	const page = "e/files/index.html"
	expectInOrder(t, s.between(t, page, `<ul class="index">`, "</ul>"),
		`<a href="#tool-list_directory_with_sizes_and_owners">list_<wbr>directory_<wbr>with_`,
		`<a href="#tool-read_file">read_file</a>`,
	)
	expectInOrder(t, words(s.between(t, page, `id="tool-read_file"`, "</summary>")), "read_file read-only")
	expectInOrder(t, words(s.between(t, "e/shelter/index.html", `id="tool-adopt"`, "</summary>")),
		"adopt destructive by default idempotent closed-world Adopt an animal")
	expectNone(t, words(s.between(t, page, `<h2 id="interface">`, `class="item"`)), "{")
}

func checkPydanticTable(t *testing.T, s builtSite) {
	expectRows(t, s.between(t, "e/shelter/index.html", `id="tool-adopt"`, "</details>"),
		`home required | Home | Where it will live.`,
		`home.town required | string | Ville ou village, 마을.`,
		`pet required | Cat | Dog | The animal.`,
		`pet.kind required | "cat" only in Cat`,
		`pet.indoor | boolean only in Cat`,
		`pet.kind required | "dog" only in Dog`,
		`age | integer | null minimum 0, maximum 40, default null`,
		`chip | integer maximum 12345678901234567890123, multipleOf 100`,
		`pledge | string default "I promise to feed, walk, brush and comfort this animal on every day of its life… (cut from 99 characters)`,
		`referees | array of Person`,
		`referees[].knows | array of Person`,
		`referees[].name | string`,
		`size | "small" | "large" | null | How large it may grow.`,
		`vet | see the definition`,
		`visits | object`,
		`visits.*.on | string format "date"`,
	)
}

func checkOperationTable(t *testing.T, s builtSite) {
	expectRows(t, s.between(t, "e/orders/index.html", `id="operation-PUT-orders-id-"`, "</details>"),
		`trace | boolean in header | Of the operation.`,
		`id required | string in path | The order.`,
		`dry | boolean in query, default false`,
		`body required | Order as application/json`,
		`body.name required | string`,
		`body.sacks | integer maximum 99`,
	)
}

func checkReleases(t *testing.T, s builtSite) {
	releases := s.between(t, "e/files/index.html", `<h2 id="states">`, `<h2 id="interface">`)
	expectRows(t, releases,
		"2.0.1 current | published 2026-01-02 | 1 non-breaking | Open",
		"2.0.0 | published 2025-09-01 | 1 breaking | Open",
		"1.10.0 | published 2025-06-01 | 1 non-breaking against 1.0.0 | Open",
		"1.2.0 | published 2025-04-01 | 1 non-breaking | Open",
		"1.0.0 deprecated | published 2025-03-01 | The first that was read | Open",
	)
	expectInOrder(t, releases, "passport replay files@2.0.1 --registry https://registry.example")

	breaking := strings.TrimPrefix(s.changePage(t, "files", "</a> 2.0.0</h1>"), "e/files/")
	expectInOrder(t, releases, `<a href="states.html#state-`, `<a href="`+breaking+`"><title>2.0.0, published on 2025-09-01: 1 breaking`)
	expectInOrder(t, s.between(t, "e/shelter/index.html", `<h2 id="history">`, "</figure>"), `<a href="changes/2026-01-02-`)
}

func checkStates(t *testing.T, s builtSite) {
	page := string(s["e/shelter/states.html"])
	rows := tableRows(page)
	if len(rows) != 3 || strings.Count(page, `">data</a>`) != 3 {
		t.Errorf("want three states, each with a link to its data:\n%s", page)
	}
	expectInOrder(t, page, "passport show shelter@", "passport diff shelter@")
	// A round saw the first state again.
	expectInOrder(t, words(string(s["e/orders/states.html"])), "2026-01-03 current", "2026-01-01 | last seen 2026-01-02")
}

func checkToolHistory(t *testing.T, s builtSite) {
	for _, c := range []struct{ slug, anchor, want string }{
		{"files", "tool-read_file", "First seen in 1.0.0; last changed in 2.0.1."},
		{"files", "tool-list_directory_with_sizes_and_owners", "First seen in 1.10.0; no change seen since."},
		{"shelter", "tool-feed", "First seen on 2026-01-01; last changed on 2026-01-02."},
		{"orders", "operation-PUT-orders-id-", "First seen on 2026-01-01; last changed on 2026-01-03."},
		{"orders", "operation-GET-orders-id-", "First seen on 2026-01-01; no change seen since."},
	} {
		expectInOrder(t, words(s.between(t, "e/"+c.slug+"/index.html", `id="`+c.anchor+`"`, "</details>")), c.want)
	}
}

func checkChangeSides(t *testing.T, s builtSite) {
	expectInOrder(t, words(string(s[s.changePage(t, "files", "</a> 1.10.0</h1>")])),
		"From 1.0.0 Published on 2025-03-01", "To 1.10.0 Published on 2025-06-01", "It was already out when the registry looked",
		"Previous change, in 1.2.0", "Next change, in 2.0.0",
	)
	expectInOrder(t, words(string(s[s.changePage(t, "orders", "<h1>")])),
		"From 2026-01-02 Last seen at 2026-01-02 12:00:00 UTC", "To 2026-01-03", "No earlier change", "No later change",
	)
}

func checkChangeEntries(t *testing.T, s builtSite) {
	removal := s.between(t, s.changePage(t, "files", "</a> 2.0.0</h1>"), `id="change-1"`, "<h2>")
	expectInOrder(t, removal, `href="#change-1"`, "destructive", "Overwrites a file with zeros.", "Full definition")
	expectRows(t, removal, "passes | integer | How often to overwrite.")

	addition := s.between(t, s.changePage(t, "files", "</a> 1.10.0</h1>"), `id="change-1"`, "<h2>")
	expectInOrder(t, addition, `href="../index.html#tool-list_directory_with_sizes_and_owners"`)
	expectRows(t, addition, "depth | integer | How far down to go.")

	edits := string(s[s.changePage(t, "shelter", "rehome")])
	expectInOrder(t, words(edits), `Before["noon"] After["dawn"]`)
	expectInOrder(t, words(edits), `Beforetrue Afterfalse`)
	expectInOrder(t, edits, "<del>an</del><ins>every</ins>")
}

func checkFeeds(t *testing.T, s builtSite) {
	for _, name := range []string{"feed.xml", "e/files/feed.xml"} {
		feed := string(s[name])
		expectInOrder(t, feed,
			"<title>files: release 2.0.1: fully read; 1 non-breaking (read_file)</title>",
			"Non-breaking: tool read_file: a property was added.", "published on 2026-01-02",
			"<title>files: now followed by this registry</title>",
		)
		expectNone(t, feed, "archive", "1.2.0", "1.10.0", "2.0.0", "shredFile")
	}
	expectInOrder(t, string(s["e/shelter/feed.xml"]), "(rehome, feed, …)</title>", "Breaking: tool rehome: removed.")
}

func checkBadges(t *testing.T, s builtSite) {
	const red = "#a12622"
	expectInOrder(t, string(s["e/shelter/badge.svg"]), "· breaking change 2026-01-02</title>", red)
	// The package's break is four months old.
	for _, slug := range []string{"orders", "files"} {
		expectInOrder(t, string(s["e/"+slug+"/badge.svg"]), "· non-breaking change 2026-01-0")
		expectNone(t, string(s["e/"+slug+"/badge.svg"]), red)
	}
	expectInOrder(t, string(s["e/files/index.html"]), `</h1><a href="#badge">`, `<h2 id="badge">`, "[![passport](https://")
}

func checkEveryLink(t *testing.T, s builtSite) {
	for name := range s {
		if strings.HasSuffix(name, ".html") {
			checkLinks(t, name, s)
		}
	}
}

func TestAnOldReleaseIsNeverDatedByItsObservation(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	// The newest release is observed first, so the passport itself has no change.
	story.Release{Version: "3.0.0", Day: 1, Tools: []string{story.ReadFile}}.Record(r, "files")
	story.Release{Version: "1.0.0", Day: 5, Archived: true, Tools: []string{story.ReadFile}}.Record(r, "files")
	story.Release{Version: "2.0.0", Day: 5, Archived: true}.Record(r, "files")
	// This release is observed twice as history, and lists something else the second time.
	story.Release{Version: "1.0.0", Day: 5, Archived: true, Tools: []string{story.ReadFile}}.Record(r, "again")
	story.Release{Version: "1.0.0", Published: "2025-01-01", Day: 5, Archived: true}.Record(r, "again")
	r.Write("content/subjects/files/subject.toml", []byte("kind = \"service\"\npackage = \"npm:@example/files\"\n"))
	s := builtSite(mustRender(r))

	expectInOrder(t, words(string(s["index.html"])), "again 1.0.0 published on 2025-01-01", "files 2.0.0 published on an unknown day", "read_file: removed")
	expectNone(t, s.between(t, "index.html", `id="news"`, `id="passports"`), "observed on")
	expectNone(t, string(s["search.json"]), `"changeDay":"2026-01-06"`)
	for _, name := range []string{"e/files/badge.svg", "e/files/feed.xml"} {
		expectNone(t, string(s[name]), "2026-01-06")
	}
	expectInOrder(t, words(string(s["e/files/index.html"])),
		"No change seen since it was added", "Older releases differ: 2.0.0 had 1 breaking", "| Not compared")
}
