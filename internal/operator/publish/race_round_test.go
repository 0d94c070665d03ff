package publish_test

import (
	"slices"
	"testing"
	"time"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
)

// serviceClones returns two clones of a published registry with the services "notes" and "steady". They
// were observed so long ago that any run has a round to sign.
func serviceClones(t *testing.T) (first, second *testreg.Registry) {
	heavy(t)
	tenDaysAgo := func() time.Time { return time.Now().AddDate(0, 0, -10) }
	first = testreg.NewWithClock(t, true, tenDaysAgo)
	addRemote(first)
	first.Observe("notes", 1)
	first.Observe("steady", 1)
	first.Publish()
	first.Advance(2 * day)
	return first, first.Copy(t)
}

const day = 24 * time.Hour

// confirmBoth records a round that lists both services, and moves the clock on until the next is due.
func confirmBoth(r *testreg.Registry) *ledger.Entry {
	r.T.Helper()
	before := len(r.Ledger().Rounds())
	r.RunReleases(map[string]int{"notes": 1, "steady": 1})
	rounds := r.Ledger().Rounds()
	if len(rounds) != before+1 || len(rounds[before].List()) != 2 {
		r.T.Fatalf("the run did not record one round of two services")
	}
	r.Advance(2 * day)
	return rounds[before]
}

// checkConfirmedBy wants exactly these rounds, in any order, to confirm a service's first observation.
func checkConfirmedBy(t *testing.T, l *ledger.Ledger, slug string, rounds ...*ledger.Entry) {
	t.Helper()
	got := sortedIDs(history.Observations(l, slug)[0].ConfirmedBy)
	want := sortedIDs(rounds)
	if !slices.Equal(got, want) {
		t.Errorf("%s is confirmed by %q, want %q", slug, got, want)
	}
}

func sortedIDs(entries []*ledger.Entry) []string {
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	slices.Sort(ids)
	return ids
}

func TestRoundsOfTwoClonesAllCount(t *testing.T) {
	winner, loser := serviceClones(t)
	early := confirmBoth(loser)
	loser.Seal()
	late := confirmBoth(loser)
	if string(late.Round().Base) != early.ID {
		t.Fatal("the second round is not stored as a difference from the first")
	}
	// Its list is the same object as that of the loser's first round.
	rival := confirmBoth(winner)
	winner.Publish()
	loser.Publish()

	l := landed(loser, "notes", "steady")
	checkConfirmedBy(t, l, "notes", early, late, rival)
}

func TestRoundRacesWithAWithdrawal(t *testing.T) {
	for _, winner := range []string{"withdrawal", "round"} {
		t.Run("the "+winner+" wins", func(t *testing.T) {
			withdrawer, runner := serviceClones(t)
			withdrawer.Withdraw("notes")
			round := confirmBoth(runner)
			runner.Seal()

			inOrder := []*testreg.Registry{withdrawer, runner}
			if winner == "round" {
				slices.Reverse(inOrder)
			}
			inOrder[0].Publish()
			inOrder[1].Publish()

			l := landed(inOrder[1], "notes", "steady")
			if !l.Withdrawn("notes") || len(l.Leftovers) > 0 {
				t.Errorf("withdrawn: %v, with %d receipts left", l.Withdrawn("notes"), len(l.Leftovers))
			}
			checkConfirmedBy(t, l, "steady", round)
		})
	}
}

func TestRoundListsAReceiptThatAWithdrawalDrops(t *testing.T) {
	withdrawer, runner := serviceClones(t)
	runner.Observe("notes", 2)
	dropped := history.Observations(runner.Ledger(), "notes")[1]
	runner.RunReleases(map[string]int{"notes": 2, "steady": 1})
	runner.Seal()
	round := runner.Ledger().Rounds()[0]
	if len(round.List()) != 2 {
		t.Fatalf("the round lists %d receipts, want 2", len(round.List()))
	}
	withdrawer.Withdraw("notes")
	withdrawer.Publish()
	runner.Publish()

	l := landed(runner, "notes", "steady")
	if slices.Contains(l.Tree.Leaves(0, l.Tree.Size()), dropped.Leaf()) {
		t.Error("the dropped receipt has a leaf")
	}
	checkConfirmedBy(t, l, "steady", round)

	// The next list is a difference from one that has an id with no leaf.
	runner.Advance(2 * day)
	runner.RunReleases(map[string]int{"steady": 1})
	runner.Publish()
	l = landed(runner, "notes", "steady")
	checkConfirmedBy(t, l, "steady", round, l.Rounds()[1])
}

func TestRoundDoesNotReviveASupersededReceipt(t *testing.T) {
	changer, runner := serviceClones(t)
	changer.Observe("notes", 2)
	changer.Publish()
	runner.Advance(day)
	round := confirmBoth(runner)
	runner.Publish()

	l := landed(runner, "notes", "steady")
	checkConfirmedBy(t, l, "notes", round)
	p, err := l.Passport("notes")
	runner.Check(err)
	changed := history.Observations(l, "notes")[1]
	if p.Fingerprints.Passport != changed.Observed().Fingerprint || p.InspectedAt != changed.ObservedAt {
		t.Errorf("the passport shows %s as of %s, want the change", p.Fingerprints.Passport.Value, p.InspectedAt)
	}
}

func TestRoundsAreCarriedOverARotation(t *testing.T) {
	rotator, runner := serviceClones(t)
	early := confirmBoth(runner)
	late := confirmBoth(runner)
	runner.Seal()
	retired := rotator.Rotate()
	rotator.Publish()
	runner.KeyFile = rotator.KeyFile
	runner.Publish()

	l := landed(runner, "notes", "steady")
	checkConfirmedBy(t, l, "notes", early, late)
	for _, round := range l.Rounds() {
		if round.KeyID == retired.ID {
			t.Errorf("%s is still under the retired key", round.Name)
		}
	}
}
