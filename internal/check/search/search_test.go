package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/check/search"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

const (
	files = `{"tools": [
		{"name": "deleteFile", "annotations": {"destructiveHint": true}},
		{"name": "write_file", "description": "Replaces a file.", "annotations": {"destructiveHint": true}},
		{"name": "append", "description": "A non-destructive write.", "annotations": {"destructiveHint": false}},
		{"name": "list_directories", "description": "Shows undeleted entries.", "annotations": {"readOnlyHint": true},
		 "inputSchema": {"$defs": {"Filter": {"properties": {"max_depth": {"description": "How many levels."}}}}}}]}`
	notes = `{"tools": [
		{"name": "remove_note"},
		{"name": "tidy", "description": "Handles the del\u200betion of old notes."},
		{"name": "memo", "description": "メモを削除します。ÜBERSICHT 파일을"}],
		"prompts": [{"name": "delete_everything"}]}`
	pets = `{"openapi": "3.1.0", "info": {"title": "Pets", "version": "1"}, "paths": {"/pets": {"get": {
		"summary": "Lists animals.", "parameters": [{"name": "breed", "in": "query", "schema": {"type": "string"}}], "responses": {}}}}}`
)

func seen(r *testreg.Registry, day int, host, document string) *surface.Observation {
	observation, err := observe.File([]byte(document), "")
	r.Check(err)
	observation.Subject = target.Source{URL: "https://" + host + ".example/mcp"}.Target()
	observation.InspectedAt = canon.FormatTime(testreg.Day(day))
	return observation
}

func run(r *testreg.Registry, log *reader.Log, words string, limit int) (*search.Result, string) {
	query, err := search.ParseQuery(words)
	r.Check(err)
	result, err := search.Run(r.T.Context(), log, query, limit)
	r.Check(err)
	var names []string
	for _, match := range result.Matches {
		names = append(names, match.Name)
	}
	return result, strings.Join(names, " ")
}

func TestSearch(t *testing.T) {
	r := testreg.New(t, false)
	r.Record(testreg.Sightings{"disk": seen(r, 0, "disk", `{"tools": [{"name": "delete_long_ago"}]}`)})
	r.Record(testreg.Sightings{"disk": seen(r, 1, "disk", files), "jotter": seen(r, 1, "jotter", notes), "zoo": seen(r, 1, "zoo", pets)})
	log := reader.Over(r.Ledger())

	for words, want := range map[string]string{
		"Who can delete things?": "deleteFile remove_note tidy write_file",
		"delete file":            "deleteFile write_file",
		"delete_file":            "deleteFile write_file",
		"jotter deletes":         "remove_note tidy",
		"destructive":            "deleteFile write_file",
		"destructiveHint":        "deleteFile write_file",
		"non-destructive":        "append",
		"not destructive":        "append",
		"read only":              "list_directories",
		"directory":              "list_directories",
		"depth":                  "list_directories",
		"levels":                 "list_directories",
		"breed":                  "GET /pets",
		"削除":                     "memo",
		"파일":                     "memo",
		"übersicht":              "memo",
		"the":                    "tidy",
		"ago":                    "",
		"everything":             "",
		"elete":                  "",
	} {
		result, got := run(r, log, words, 0)
		if got != want {
			t.Errorf("%q finds %q, want %q", words, got, want)
		}
		if err := result.Err(); (err == nil) != (want != "") || err != nil && problem.KindOf(err) != problem.Invalid {
			t.Errorf("%q ends with %v", words, err)
		}
	}

	result, got := run(r, log, "delete", 1)
	if got != "deleteFile" || result.Total != 4 || !slices.Equal(result.Matches[0].FoundIn, []search.Field{search.InName}) {
		t.Errorf("with a limit: %+v", result)
	}

	// An outage hides nothing that was known, and leaves it unknown that nothing matches.
	r.Record(testreg.Sightings{"jotter": testreg.Outage("https://jotter.example/mcp", testreg.Day(2))})
	log = reader.Over(r.Ledger())
	result, got = run(r, log, "tidy", 0)
	if got != "tidy" || len(result.Gaps) != 1 || result.Matches[0].LastSeen != canon.FormatTime(testreg.Day(1)) {
		t.Errorf("after an outage: %+v", result)
	}
	result, _ = run(r, log, "zebra", 0)
	if err := result.Err(); err == nil || problem.KindOf(err) != problem.Unknown {
		t.Errorf("after an outage, no match ends with %v", err)
	}
}

func TestAQueryHasLimits(t *testing.T) {
	for _, words := range []string{"", "?!", strings.Repeat("x", search.MaxQueryLength+1), strings.Repeat("x ", search.MaxTerms+1)} {
		_, err := search.ParseQuery(words)
		if err == nil || problem.KindOf(err) != problem.Usage {
			t.Errorf("%.20q: got %v", words, err)
		}
	}
}
