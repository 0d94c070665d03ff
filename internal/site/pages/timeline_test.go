package pages

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

var firstDay = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// historyOf reads each character as a day: "o" is an observation, "x" an outage and "." no run.
func historyOf(days string) []*ledger.Entry {
	var history []*ledger.Entry
	for i, day := range days {
		if day == '.' {
			continue
		}
		observation := &receipt.Observation{
			Header:  receipt.Header{ObservedAt: firstDay.AddDate(0, 0, i).Format(canon.TimeLayout)},
			Outline: surface.Outline{Conclusive: day == 'o'},
		}
		signed := &receipt.Receipt{Header: &observation.Header, Body: observation}
		history = append(history, &ledger.Entry{Receipt: signed})
	}
	return history
}

func TestTimeline(t *testing.T) {
	// Each span is given as its state, position and width.
	spansByDays := map[string]string{
		"ooooooooooo":           "seen 0% 100%",
		"ooxxooooooo":           "seen 0% 20%, seen 40% 60%, outage 20% 20%",
		"ooo...ooooo":           "seen 0% 20%, seen 60% 40%, gap 20% 40%",
		"ooooo......":           "seen 0% 40%, gap 40% 60%",
		"ooooooooo..":           "seen 0% 80%",
		"o....o....o....o....o": "seen 0% 100%",
		"o":                     "seen 0% 0.6%",
	}
	emptyLedger := &ledger.Ledger{Keys: new(keyring.Ring)}
	for days, want := range spansByDays {
		lastDay := firstDay.AddDate(0, 0, len(days)-1)
		var spans []string
		for _, s := range timelineOf(emptyLedger, historyOf(days), lastDay).Spans {
			spans = append(spans, fmt.Sprint(s.State, " ", s.X, " ", s.Width))
		}
		got := strings.Join(spans, ", ")
		if got != want {
			t.Errorf("%s: got %q, want %q", days, got, want)
		}
	}
}
