package mcpregistry

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/mcplisting"
)

func serve(t *testing.T, handler http.Handler) content.Selection {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return content.Selection{URL: server.URL, AllowPrivate: true}
}

func namesOf(entries []Entry) []string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func TestPagingAndSearch(t *testing.T) {
	var registry mcplisting.Registry
	names := []string{"com.acme/a", "com.acme/b", "com.acme/c", "com.acme/d", "com.acme/e"}
	for _, name := range append(names, "com.other/a") {
		registry.Publish(name, mcplisting.Package("npm", "notes"))
	}
	registry.SetStatus("com.acme/a", "deleted")
	registry.SetStatus("com.acme/b", "deprecated")
	selection := serve(t, &registry)
	selection.Search = "ACME"

	all, err := List(t.Context(), selection, nil)
	if err != nil || !slices.Equal(namesOf(all), names) || !all[0].Deleted || !all[1].isUsable() {
		t.Errorf("got %+v, %v", all, err)
	}
	first, err := List(t.Context(), selection, func(e Entry) bool { return e.Name == "com.acme/c" })
	if err != nil || !slices.Equal(namesOf(first), names[:4]) {
		t.Errorf("got %q, %v; want two pages", namesOf(first), err)
	}
}

func TestGuardRefusesLoopback(t *testing.T) {
	var registry mcplisting.Registry
	selection := serve(t, &registry)
	selection.AllowPrivate = false
	_, err := List(t.Context(), selection, nil)
	if !errors.Is(err, safehttp.ErrBlocked) || problem.KindOf(err) != problem.Usage || registry.Requests() > 0 {
		t.Errorf("got %v after %d requests", err, registry.Requests())
	}

	// The flag admits one origin, and no other that it redirects to.
	redirecting := serve(t, http.RedirectHandler(selection.URL+"/v0.1/servers", http.StatusTemporaryRedirect))
	if _, err := List(t.Context(), redirecting, nil); err == nil || registry.Requests() > 0 {
		t.Errorf("got %v after %d requests", err, registry.Requests())
	}
}

// A static host redirects to a folder, ignores the query, and lists every version.
func TestStaticRegistry(t *testing.T) {
	row := func(name, url, official string) string {
		const format = `{"server": {"name": %q, %s}, "_meta": {"io.modelcontextprotocol.registry/official": {%s}}}`
		return fmt.Sprintf(format, name, mcplisting.Remote(url), official)
	}
	rows := []string{
		row("com.acme/a", "https://old.example", `"status": "deleted"`),
		row("com.acme/a", "https://new.example", `"isLatest": true`),
		row("com.acme/a", "https://backport.example", ``),
		row("com.other/a", "https://other.example", ``),
		row("com.acme/b", "https://b.example", `"status": "quarantined"`),
		`7`,
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/v0.1/servers/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "\uFEFF{\"servers\": [%s], \"metadata\": {\"nextCursor\": null}}", strings.Join(rows, ",\r\n"))
	})
	selection := serve(t, mux)
	selection.Search = "acme"

	entries, err := List(t.Context(), selection, nil)
	if err != nil || !slices.Equal(namesOf(entries), []string{"com.acme/a", "com.acme/b", ""}) {
		t.Fatalf("got %+v, %v", entries, err)
	}
	if entries[0].Offers[0].Source.URL != "https://new.example" || entries[1].isUsable() || entries[1].Deleted {
		t.Errorf("got %+v", entries)
	}
}

func TestFaultyListingGivesNoEntries(t *testing.T) {
	const row = `{"server": {"name": "a/b"}}`
	pageWith := func(cursor string) string {
		return fmt.Sprintf(`{"servers": [%s], "metadata": {"nextCursor": %q}}`, row, cursor)
	}
	// Each gives the page after the first, for a cursor.
	tests := map[string]func(cursor string) string{
		"not a list of servers": func(string) string { return `{"servers": [` + row },
		`no "servers"`:          func(string) string { return `{"error": "busy"}` },
		"web page":              func(string) string { return `<!doctype html>` },
		"leads back":            pageWith,
		"more than 1000 pages":  func(cursor string) string { return pageWith(cursor + "x") },
		"cursor is longer":      func(string) string { return pageWith(strings.Repeat("x", maxCursorLength+1)) },
		"too large":             func(string) string { return pageWith("") + strings.Repeat(" ", maxPageSize) },
		"more than 100000":      func(string) string { return `{"servers": [` + strings.Repeat("0,", maxRows) + `0]}` },
	}
	for want, laterPage := range tests {
		selection := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			cursor := r.URL.Query().Get("cursor")
			if cursor == "" {
				fmt.Fprint(w, pageWith("x"))
				return
			}
			fmt.Fprint(w, laterPage(cursor))
		}))
		entries, err := List(t.Context(), selection, nil)
		if entries != nil || problem.KindOf(err) != problem.Unknown || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v and %d entries", want, err, len(entries))
		}
	}
}
