//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/change"
)

// pigeonholes is a schema that nothing fits, and no solver shows so in few steps.
func pigeonholes(holes int) string {
	var rules []string
	for pigeon := range holes + 1 {
		rules = append(rules, `{"anyOf": [`+times(holes, fmt.Sprintf(`{"required": ["p%dh#"]}`, pigeon), ",")+`]}`)
		for other := range pigeon {
			rules = append(rules, times(holes, fmt.Sprintf(`{"not": {"required": ["p%dh#", "p%dh#"]}}`, pigeon, other), ","))
		}
	}
	return `{"type": "object", "allOf": [` + strings.Join(rules, ",") + `]}`
}

func TestComparisonsPastTheirLimits(t *testing.T) {
	slow(t)
	r := &testreg.Registry{T: t, Dir: t.TempDir()}
	// pair compares side 1 with side 2.
	pair := func(content func(n, side int) string) func(int) string {
		return func(n int) string {
			r.Write("1.json", []byte(content(n, 1)))
			r.Write("2.json", []byte(content(n, 2)))
			return "diff --json 1.json 2.json"
		}
	}
	// sharing is n operations, in which @ begins a reference to a component.
	sharing := func(n int, operation, components string) string {
		paths := strings.ReplaceAll(times(n, `"/#": {"post": `+operation+"}", ","), "@", "#/components/")
		return `{"openapi": "3.1.0", "info": {"title": "x", "version": "1"}, "paths": {` + paths +
			`}, "components": ` + components + "}"
	}
	farPast15 := func(n int) int {
		if n > 15 {
			return 1000
		}
		return n
	}
	const long = `{"$ref": "@responses/a"}`
	answer := func(side int) string {
		return `{"responses": {"a": {"description": "` + strings.Repeat(fmt.Sprint(side), mib) + `"}}}`
	}
	for _, c := range []limit{
		{100, string(change.ReasonSchemaAnalysisLimitReached), pair(func(n, side int) string {
			return `{"tools": [{"name": "t", "inputSchema": {"type": "object", "properties": {` +
				times(n, fmt.Sprintf(`"p#": {"minimum": %d#}`, side), ",") + "}}}]}"
		})},
		// Each hard schema takes all the steps that one may. The last needs more than the least that one gets.
		{3, `"nonBreaking": 0`, pair(func(n, side int) string {
			hard := pigeonholes(12)
			last := pigeonholes(5)
			if side == 2 {
				hard = `{"type": "string"}`
				last = `{"type": "string"}`
			}
			return `{"tools": [` + times(n, `{"name": "hard#", "inputSchema": `+hard+"}", ",") +
				`, {"name": "last", "inputSchema": ` + last + "}]}"
		})},
		{200, string(change.ReasonSchemaAnalysisLimitReached), pair(func(n, side int) string {
			// Each operation has 5,000 subschemas, on both sides together.
			return sharing(n, `{"requestBody": {"content": {"application/json": {"schema": {"title": "#", "$ref": "@schemas/a"}}}}}`,
				fmt.Sprintf(`{"schemas": {"a": {"title": "%d", "properties": {%s}}}}`, side, times(2500, `"p#": {}`, ",")))
		})},
		{15, "not compared in full", pair(func(n, side int) string {
			return sharing(n, `{"responses": {"200": `+long+"}}", answer(side))
		})},
		{15, "not compared in full", pair(func(n, side int) string { // and far past it, within one operation
			return sharing(1, `{"responses": {`+times(farPast15(n), `"x#": `+long, ",")+"}}", answer(side))
		})},
		{15, "not compared in full", pair(func(n, side int) string { // and within one response
			headers := times(farPast15(n), `"x#": {"$ref": "@headers/a"}`, ",")
			return sharing(1, `{"responses": {"200": {"headers": {`+headers+"}}}}",
				strings.Replace(answer(side), "responses", "headers", 1))
		})},
		{199, "not compared in full", pair(func(n, side int) string { // a million values are looked at for each
			return sharing(n, `{"responses": {"200": `+long+"}}",
				fmt.Sprintf(`{"responses": {"a": {"description": "%d", "x-a": [%s]}}}`, side, times(1_000_000, "0", ",")))
		})},
		{63, "expand to more than 64 MiB", pair(func(n, _ int) string {
			return fmt.Sprintf(description, strings.ReplaceAll(times(n, `"/#": {"$ref": "@/components/pathItems/a"}`, ","), "@", "#"),
				`"a": {"get": {"description": "`+strings.Repeat("a", mib)+`"}}`)
		})},
	} {
		c.try(r)
	}
}

func TestStoredComparisonPastItsLimit(t *testing.T) {
	heavy(t)
	r := testreg.New(t, false)
	var tools atomic.Pointer[string]
	server := httptest.NewServer(toolServer(func(int) (string, bool) { return *tools.Load(), false }))
	defer server.Close()
	key := "--key-file " + r.KeyFile
	runCommands(r, "add long --allow-private --url "+server.URL+"/mcp")
	for _, letter := range []string{"a", "b"} { // each change takes a little over 2 MiB, with its difference in words
		title := strings.Repeat(letter, mib/2)
		tools.Store(new(times(8, `{"name": "t#", "inputSchema": {"type": "object"}, "title": "`+title+`"}`, ",")))
		runCommands(r, key+" run")
	}
	runCommands(r, key+" publish", "audit site")
	l := r.Ledger()
	data, err := l.Object(string(l.History("long")[1].Observed().ChangesHash))
	r.Check(err)
	var stored change.Comparison
	r.Check(json.Unmarshal(data, &stored))

	// Every change is still listed and counted, and only the values that do not fit are left out.
	withValues := 0
	for _, listed := range stored.Changes {
		if listed.After != nil {
			withValues++
		}
	}
	if len(stored.Changes) != 8 || stored.Counts.Indeterminate != 8 || withValues == 0 || withValues == 8 {
		t.Errorf("%d changes are listed, %d with values, of %+v", len(stored.Changes), withValues, stored.Counts)
	}
	if !hasNote(&stored, change.NoteValuesOmitted) || hasNote(&stored, change.NoteChangesOmitted) {
		t.Errorf("the notes are %v", stored.Notes)
	}

	// With less room than the bare list takes, changes are left out too, and are still counted.
	cut := stored.Storable(2 * kib)
	if len(cut.Changes) >= 8 || cut.Counts.Indeterminate != 8 || !hasNote(cut, change.NoteChangesOmitted) {
		t.Errorf("in 2 KiB, %d changes are listed, of %+v: %v", len(cut.Changes), cut.Counts, cut.Notes)
	}
}

func hasNote(comparison *change.Comparison, code change.NoteCode) bool {
	return slices.ContainsFunc(comparison.Notes, func(note change.Note) bool { return note.Code == code })
}
