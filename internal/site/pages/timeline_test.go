package pages

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

var firstDay = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// historyOf reads each character as a day: "o" is an observation, "x" an outage, "r" a round that
// confirms the last of those, and "." no run.
func historyOf(days string) (entries []*ledger.Entry, sightings []history.Sighting) {
	for i, day := range days {
		if day == '.' {
			continue
		}
		at := firstDay.AddDate(0, 0, i)
		if day != 'r' {
			observation := &receipt.Observation{
				Header:  receipt.Header{ObservedAt: canon.FormatTime(at)},
				Outline: surface.Outline{Conclusive: day == 'o'},
			}
			signed := &receipt.Receipt{Header: &observation.Header, Body: observation}
			entries = append(entries, &ledger.Entry{Receipt: signed})
		}
		sightings = append(sightings, history.Sighting{Time: at, Observation: entries[len(entries)-1]})
	}
	return entries, sightings
}

func TestTimeline(t *testing.T) {
	// Each span is given as its state, position and width.
	spansByDays := map[string]string{
		"ooooooooooo":           "seen 0% 100%",
		"ooxxooooooo":           "seen 0% 20%, seen 40% 60%, outage 20% 20%",
		"orxrorrrrrr":           "seen 0% 20%, seen 40% 60%, outage 20% 20%",
		"orr...rrrrr":           "seen 0% 20%, seen 60% 40%, gap 20% 40%",
		"ooo...ooooo":           "seen 0% 20%, seen 60% 40%, gap 20% 40%",
		"ooooo......":           "seen 0% 40%, gap 40% 60%",
		"ooooooooo..":           "seen 0% 100%",
		"oooooooo...":           "seen 0% 70%",
		"o....o....o....o....o": "seen 0% 100%",
		"o":                     "seen 0% 0.6%",
	}
	emptyLedger := &ledger.Ledger{Keys: new(keyring.Ring)}
	for days, want := range spansByDays {
		lastDay := firstDay.AddDate(0, 0, len(days)-1)
		entries, sightings := historyOf(days)
		var spans []string
		for _, s := range timelineOf(emptyLedger, entries, sightings, lastDay, nil).Spans {
			spans = append(spans, fmt.Sprint(s.State, " ", s.X, " ", s.Width))
		}
		got := strings.Join(spans, ", ")
		if got != want {
			t.Errorf("%s: got %q, want %q", days, got, want)
		}
	}
}
