package reputation

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/model/agent"
)

func tally(p Policies, events ...Event) (t *Tally, sum Delta) {
	t = NewTally(p)
	for _, e := range events {
		d := t.Add(e)
		sum.Overall = sum.Overall + d.Overall
		sum.Domain = sum.Domain + d.Domain
	}
	return t, sum
}

func times(n int, signer, owner, domain string, result agent.Result) []Event {
	return slices.Repeat([]Event{{signer, owner, "us", domain, result}}, n)
}

func TestScores(t *testing.T) {
	for name, c := range map[string]struct {
		events []Event
		want   Score
	}{
		"each result": {
			slices.Concat(times(2, "a", "x", "d", agent.Success), times(1, "a", "x", "d", agent.Partial), times(1, "b", "y", "d", agent.Failure)),
			Score{13, 4, 2, 1, 1, 0, 2},
		},
		"one owner's agents share a cap":   {slices.Concat(times(8, "a", "x", "d", agent.Success), times(8, "b", "x", "e", agent.Success)), Score{100, 16, 16, 0, 0, 0, 1}},
		"unknown owners share one":         {slices.Concat(times(8, "a", "", "d", agent.Success), times(8, "b", "", "d", agent.Success)), Score{100, 16, 16, 0, 0, 0, 0}},
		"the cap holds downwards too":      {times(30, "a", "x", "d", agent.Failure), Score{-100, 30, 0, 0, 30, 0, 1}},
		"its own owner moves nothing":      {times(3, "a", "us", "d", agent.Success), Score{0, 3, 3, 0, 0, 3, 0}},
		"each owner has a cap for its own": {slices.Concat(times(20, "a", "x", "d", agent.Success), times(20, "b", "y", "d", agent.Success)), Score{200, 40, 40, 0, 0, 0, 2}},
	} {
		got, _ := tally(Default, c.events...)
		if got.Reputation().Overall != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got.Reputation().Overall, c.want)
		}
	}
}

func TestIndependence(t *testing.T) {
	for _, c := range []struct {
		signerOwner, subjectOwner string
		v1, v2                    int64
	}{{"x", "y", 2, 2}, {"x", "x", 0, 0}, {"", "y", 2, 0}, {"x", "", 2, 0}, {"", "", 2, 0}} {
		for policy, want := range map[string]int64{ValueV1: c.v1, ValueV2: c.v2} {
			got, _ := tally(Policies{ScoreV1, policy}, Event{"a", c.signerOwner, c.subjectOwner, "d", agent.Success}, Event{"a", c.signerOwner, c.subjectOwner, "d", agent.Failure})
			v := got.NetworkValue()
			if v.Value != 2 || v.Contributions != 1 || v.IndependentValue != want {
				t.Errorf("%s, from %q to %q: got %+v, want %d independent of 2", policy, c.signerOwner, c.subjectOwner, v, want)
			}
		}
	}
}

func TestOrderNeverMatters(t *testing.T) {
	owner := rapid.SampledFrom([]string{"", "x", "y"})
	event := rapid.Custom(func(t *rapid.T) Event {
		result := rapid.SampledFrom([]agent.Result{agent.Success, agent.Success, agent.Partial, agent.Failure}).Draw(t, "result")
		return Event{rapid.StringMatching(`[a-z]{2}`).Draw(t, "signer"), owner.Draw(t, "owner"), owner.Draw(t, "ours"), rapid.StringMatching(`[a-c]`).Draw(t, "domain"), result}
	})
	fixture.Property(t, func(t *rapid.T) {
		events := rapid.SliceOfN(event, 80, 200).Draw(t, "events")
		a, sum := tally(Default, events...)
		b, _ := tally(Default, rapid.Permutation(events).Draw(t, "shuffled")...)
		if !reflect.DeepEqual(a.Reputation(), b.Reputation()) || !reflect.DeepEqual(a.NetworkValue(), b.NetworkValue()) {
			t.Fatalf("%+v and %+v", a.Reputation(), b.Reputation())
		}
		for _, d := range a.Reputation().Domains {
			sum.Domain -= d.Score.Score
		}
		if sum != (Delta{Overall: a.Reputation().Overall.Score}) || len(a.NetworkValue().Sources) > MaxListed {
			t.Fatalf("the deltas leave %+v of %+v", sum, a.Reputation())
		}
	})
}
