package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

func compareFiles(t testing.TB, old, current string) *change.Comparison {
	read := func(name string) *surface.Observation {
		observation, err := observe.File(fixture.Data(t, name), "")
		if err != nil {
			t.Fatal(err)
		}
		return observation
	}
	return compare.Observations(read(old), read(current), compare.Options{})
}

func TestTenRealUpgrades(t *testing.T) {
	var counts change.Counts
	var breaks []string
	lines := 0
	for pair := range strings.Lines(string(fixture.Data(t, "upgrades/pairs.txt"))) {
		files := strings.Fields(pair)
		c := compareFiles(t, "upgrades/"+files[0], "upgrades/"+files[1])
		counts.Breaking += c.Counts.Breaking
		counts.Indeterminate += c.Counts.Indeterminate
		lines += 1 + strings.Count(report.Style{}.Changes(c.Changes, c.Notes), "\n")
		for _, found := range c.Changes[:c.Counts.Breaking] {
			breaks = append(breaks, strings.TrimSpace(found.EntityID+" "+string(found.Reason)+" "+found.RenamedTo))
		}
	}
	t.Logf("%d breaking, %d to review, %d lines", counts.Breaking, counts.Indeterminate, lines)
	if counts.Breaking > 50 || counts.Indeterminate > 220 || lines > 500 {
		t.Error("that is more than 50, 220 and 500")
	}
	removed := " " + string(change.ReasonNowAbsent) + " "
	for _, want := range []string{
		"click REQUIRED_PROPERTY_ADDED",
		"navigate_page ENUM_NARROWED",
		"resize_page TYPE_SET_RESTRICTED",
		"read_media_file ALTERNATIVES_RELAXED",
		"resolve-library-id REQUIRED_PROPERTY_ADDED",
		"API-post-search ENUM_NARROWED",
		"take_memory_snapshot" + removed + "take_heapsnapshot",
		"get-library-docs" + removed + "query-docs",
		"API-post-database-query" + removed + "API-query-data-source",
		"API-update-a-database" + removed + "API-update-a-data-source",
	} {
		if !slices.Contains(breaks, want) {
			t.Errorf("%s is not among the breaks", want)
		}
	}
}

var histories = []struct{ name, extension, knownBreak string }{
	{name: "discord", extension: ".json", knownBreak: "GuildRoleResponse"},
	{name: "openai", extension: ".yaml", knownBreak: "CompactionSummaryItemParam"},
}

func TestRealOpenAPIHistories(t *testing.T) {
	for _, h := range histories {
		c := compareFiles(t, "openapi-history/"+h.name+"-old"+h.extension, "openapi-history/"+h.name+"-new"+h.extension)
		printed, err := canon.Format(c)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %s, in %d bytes", h.name, c.Summary, len(printed))
		if c.Counts.Indeterminate > 500 || len(printed) > 1_000_000 {
			t.Error("that is more than 500 to review, or 1 MB")
		}
		if slices.ContainsFunc(c.Changes, func(c change.Change) bool { return c.Reason == change.ReasonSchemaAnalysisLimitReached }) {
			t.Errorf("%s: a change is past the budget", h.name)
		}
		if !slices.ContainsFunc(c.Changes[:c.Counts.Breaking], func(c change.Change) bool { return c.EntityID == h.knownBreak }) {
			t.Errorf("%s: the break of %s was not found", h.name, h.knownBreak)
		}
	}
}

func BenchmarkOpenAPIHistory(b *testing.B) {
	for _, h := range histories {
		b.Run(h.name, func(b *testing.B) {
			for b.Loop() {
				compareFiles(b, "openapi-history/"+h.name+"-old"+h.extension, "openapi-history/"+h.name+"-new"+h.extension)
			}
		})
	}
}
