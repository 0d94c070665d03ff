package history_test

import (
	"slices"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
)

const url = "https://alpha.example/mcp"

// newLog has a service that lists "a" on days 0 to 2, is down on day 3, and lists "b" on days 4 and 5.
func newLog(t *testing.T) (*testreg.Registry, *ledger.Ledger) {
	r := testreg.New(t, false)
	for day, description := range []string{"a", "a", "a", "", "b", "b"} {
		seen := testreg.Outage(url, testreg.Day(day))
		if description != "" {
			seen = r.Listing(url, testreg.Day(day), description)
		}
		r.Record(testreg.Sightings{"alpha": seen})
	}
	return r, r.Ledger()
}

func TestAtGivesTheLastObservationAndNamesTheNext(t *testing.T) {
	t.Parallel()
	_, l := newLog(t)
	receipts := history.Of(l, "alpha")
	if history.At(l, "alpha", testreg.Day(0).Add(-time.Second)) != nil {
		t.Error("there is a state before the first observation")
	}
	for day, receipt := range []int{0, 0, 0, 1, 2, 2} {
		state := history.At(l, "alpha", testreg.Day(day).Add(time.Hour))
		if state.Last.Observation != receipts[receipt] || !state.Last.Time.Equal(testreg.Day(day)) {
			t.Errorf("day %d: got %s at %v", day, state.Last.Observation.Name, state.Last.Time)
		}
		isLast := day == 5
		if isLast != (state.Next == nil) || !isLast && !state.Next.Time.Equal(testreg.Day(day+1)) {
			t.Errorf("day %d: the next is %+v", day, state.Next)
		}
	}
}

func TestBetweenCountsRoundsAndReceiptsAlike(t *testing.T) {
	t.Parallel()
	_, l := newLog(t)
	var byRound []bool
	for _, sighting := range history.Between(l, "alpha", testreg.Day(2), testreg.Day(5)) {
		byRound = append(byRound, sighting.Round != nil)
	}
	if !slices.Equal(byRound, []bool{true, false, false, true}) {
		t.Errorf("which of days 2 to 5 are by a round: %v", byRound)
	}
}

func TestABaselineHasTheStatesOfOneTarget(t *testing.T) {
	t.Parallel()
	r, l := newLog(t)
	receipts := history.Of(l, "alpha")
	target := receipts[0].Observed().Target
	if !slices.Equal(history.Baseline(l, "alpha", target), []*ledger.Entry{receipts[2], receipts[0]}) {
		t.Error("want the two listings, newest first, without the outage")
	}

	r.Record(testreg.Sightings{"alpha": r.Listing("https://other.example/mcp", testreg.Day(6), "b")})
	if len(history.Baseline(r.Ledger(), "alpha", target)) != 0 {
		t.Error("a target that the service has left still has a baseline")
	}
}

func TestConfirmingASupersededReceiptDoesNotMakeItCurrent(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Record(testreg.Sightings{"alpha": r.Listing(url, testreg.Day(0), "a")})
	behind := r.Copy(t)
	changed := r.Record(testreg.Sightings{"alpha": r.Listing(url, testreg.Day(1), "b")})["alpha"]
	behind.Record(testreg.Sightings{"alpha": r.Listing(url, testreg.Day(2), "a")})
	r.Git("pull", "--quiet", "--no-rebase", "--no-edit", behind.Dir)
	r.Seal()

	l := r.Ledger()
	if len(history.Sightings(l, "alpha")) != 3 || history.At(l, "alpha", testreg.Day(3)).Last.Observation.ID != changed.ReceiptID {
		t.Error("want three observations, and the change as the state")
	}
	p := r.Passport("alpha")
	if p.InspectedAt != canon.FormatTime(testreg.Day(1)) || len(p.Rounds) != 0 {
		t.Errorf("the passport is as of %s, with %d rounds", p.InspectedAt, len(p.Rounds))
	}
}

func TestTheLogsOrderDecidesWhatARoundConfirms(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Record(testreg.Sightings{"alpha": r.Listing(url, testreg.Day(2), "a")})
	r.Seal()
	// This clock is behind.
	current := r.Record(testreg.Sightings{"alpha": r.Listing(url, testreg.Day(1), "b")})["alpha"]
	r.Record(testreg.Sightings{"alpha": r.Listing(url, testreg.Day(5), "b")})

	last := history.At(r.Ledger(), "alpha", testreg.Day(9)).Last
	if last.Observation.ID != current.ReceiptID || !last.Time.Equal(testreg.Day(5)) {
		t.Errorf("got %s at %v", last.Observation.Name, last.Time)
	}
}
