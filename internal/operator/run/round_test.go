package run_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/operator/run"
)

const (
	alphaURL = "https://alpha.example/mcp"
	betaURL  = "https://beta.example/mcp"
)

// recordBoth runs alpha and beta on some day, each with one tool.
func recordBoth(r *testreg.Registry, at time.Time, alpha, beta string) map[string]run.Report {
	r.T.Helper()
	return r.Record(testreg.Sightings{
		"alpha": r.Listing(alphaURL, at, alpha),
		"beta":  r.Listing(betaURL, at.Add(time.Minute), beta),
	})
}

func TestARoundConfirmsWhatHasNotChanged(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	first := recordBoth(r, testreg.Day(0), "a", "b")
	second := recordBoth(r, testreg.Day(1), "a", "b")
	recordBoth(r, testreg.Day(2), "a", "changed")

	if second["alpha"].ReceiptID != second["beta"].ReceiptID || second["alpha"].Confirms != first["alpha"].ReceiptID {
		t.Errorf("the second run reported %+v", second)
	}
	l := r.Ledger()
	rounds := l.Rounds()
	if len(rounds) != 2 || len(rounds[0].List()) != 2 || len(rounds[1].List()) != 1 {
		t.Fatalf("got %d rounds; want one that lists both, and one that lists alpha", len(rounds))
	}
	if !rounds[0].Round().FirstTime().Equal(testreg.Day(1)) || !rounds[0].Time().Equal(testreg.Day(1).Add(time.Minute)) {
		t.Errorf("the first round is dated %+v", rounds[0].Round())
	}
	if len(history.Of(l, "alpha")) != 1 || len(history.Sightings(l, "alpha")) != 3 {
		t.Error("want one receipt of alpha, and three observations")
	}

	alpha := r.Passport("alpha")
	if alpha.InspectedAt != canon.FormatTime(testreg.Day(2)) || alpha.Comparison.State != change.Unchanged {
		t.Errorf("alpha's passport says %s at %s", alpha.Comparison, alpha.InspectedAt)
	}
	beta := r.Passport("beta")
	if len(beta.Rounds) != 0 || beta.Comparison.State != change.Changed {
		t.Errorf("beta's passport says %s, with %d rounds", beta.Comparison, len(beta.Rounds))
	}
}

func TestNoRoundIsSignedWithinTheInterval(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	recordBoth(r, testreg.Day(0), "a", "b")
	recordBoth(r, testreg.Day(1), "a", "b")
	before := r.Git("rev-parse", "HEAD")

	reports := recordBoth(r, testreg.Day(1).Add(time.Hour), "a", "b")
	if reports["alpha"].ReceiptID != "" || r.Git("rev-parse", "HEAD") != before {
		t.Errorf("a run an hour after a round signed something: %+v", reports)
	}
}

func TestASubjectThatWasNotObservedIsNotConfirmed(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	recordBoth(r, testreg.Day(0), "a", "b")
	r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(1), "a")})

	got := r.Passport("beta").InspectedAt
	if got != canon.FormatTime(testreg.Day(0).Add(time.Minute)) {
		t.Errorf("beta is said to have been observed at %s", got)
	}
}

func TestAnOutageHasAReceiptAtEachEnd(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	for day := range 2 {
		r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(day), "a")})
	}
	for day := 2; day < 5; day++ {
		r.Record(testreg.Sightings{"alpha": testreg.Outage(alphaURL, testreg.Day(day))})
	}
	p := r.Passport("alpha")
	if p.InspectedAt != canon.FormatTime(testreg.Day(4)) || string(p.InventoryObservedAt) != canon.FormatTime(testreg.Day(1)) {
		t.Errorf("during the outage, it was observed at %s and listed at %s", p.InspectedAt, p.InventoryObservedAt)
	}

	r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(5), "a")})
	receipts := history.Of(r.Ledger(), "alpha")
	if len(receipts) != 3 || receipts[2].Observed().Comparison.State != change.Unchanged {
		t.Errorf("got %d receipts; want the first sight, the outage, and its end with no change", len(receipts))
	}
}

func TestARoundDoesNotConfirmWhatARevokedKeySigned(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	recordBoth(r, testreg.Day(0), "a", "b")
	r.RevokeKey(r.Rotate().ID)

	reports := recordBoth(r, testreg.Day(1), "a", "b")
	if len(r.Ledger().Rounds()) != 0 || reports["alpha"].Comparison.State != change.Baseline {
		t.Errorf("got %+v; want a new first sight", reports["alpha"])
	}
}

func TestARoundsListIsStoredAsADifference(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	record := func(day int, changed string) {
		seen := testreg.Sightings{"changing": r.Listing(alphaURL, testreg.Day(day), changed)}
		for i := range 20 {
			seen[fmt.Sprint("steady-", i)] = r.Listing(betaURL, testreg.Day(day), "b")
		}
		r.Record(seen)
	}
	record(0, "a")
	record(1, "a")
	record(2, "changed")

	l := r.Ledger()
	newest := l.Rounds()[1].Round()
	object, err := l.Object(newest.ListHash)
	r.Check(err)
	want := fmt.Sprintf(`{"added":[],"removed":[%q]}`, history.Of(l, "changing")[0].ID)
	if string(newest.Base) != l.Rounds()[0].ID || string(object) != want {
		t.Errorf("the list is %s from %s", object, newest.Base)
	}
}

func TestAWithdrawalLeavesARoundWhole(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	recordBoth(r, testreg.Day(0), "a", "b")
	recordBoth(r, testreg.Day(1), "a", "b")
	r.Seal()
	r.Withdraw("beta")
	r.Seal()

	signed := r.Ledger().Rounds()[0]
	if bytes.Contains(r.Read(signed.Name), []byte("beta")) || len(r.Passport("alpha").Rounds) != 1 {
		t.Error("the round names beta, or no longer confirms alpha")
	}
}
