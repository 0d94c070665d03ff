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

func TestTimeline(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	// Each character is a day: observed, an outage, or no run. The registry's newest receipt is on the last.
	for days, want := range map[string]string{
		"ooooooooooo":           "seen 0% 100%",
		"ooxxooooooo":           "seen 0% 20%, seen 40% 60%, outage 20% 20%",
		"ooo...ooooo":           "seen 0% 20%, seen 60% 40%, gap 20% 40%",
		"ooooo......":           "seen 0% 40%, gap 40% 60%",
		"ooooooooo..":           "seen 0% 80%",
		"o....o....o....o....o": "seen 0% 100%",
		"o":                     "seen 0% 0.6%",
	} {
		var history []*ledger.Entry
		for i, day := range days {
			o := &receipt.Observation{Header: receipt.Header{ObservedAt: start.AddDate(0, 0, i).Format(canon.TimeLayout)}, Outline: surface.Outline{Conclusive: day == 'o'}}
			if day != '.' {
				history = append(history, &ledger.Entry{Receipt: &receipt.Receipt{Header: &o.Header, Body: o}})
			}
		}
		var got []string
		for _, s := range timelineOf(&ledger.Ledger{Keys: new(keyring.Ring)}, history, start.AddDate(0, 0, len(days)-1)).Spans {
			got = append(got, fmt.Sprint(s.State, " ", s.X, " ", s.Width))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", days, got, want)
		}
	}
}
