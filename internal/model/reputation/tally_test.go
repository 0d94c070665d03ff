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
		sum.Overall += d.Overall
		sum.Domain += d.Domain
	}
	return t, sum
}

func times(n int, signer, owner, domain string, result agent.Result) []Event {
	event := Event{Signer: signer, SignerOwner: owner, SubjectOwner: "us", Domain: domain, Result: result}
	return slices.Repeat([]Event{event}, n)
}

func TestScores(t *testing.T) {
	for name, c := range map[string]struct {
		events []Event
		want   Score
	}{
		"each result": {
			events: slices.Concat(
				times(2, "a", "x", "d", agent.Success),
				times(1, "a", "x", "d", agent.Partial),
				times(1, "b", "y", "d", agent.Failure),
			),
			want: Score{Score: 13, Samples: 4, Successes: 2, Partials: 1, Failures: 1, Owners: 2},
		},
		"one owner's agents share a cap": {
			events: slices.Concat(
				times(8, "a", "x", "d", agent.Success),
				times(8, "b", "x", "e", agent.Success),
			),
			want: Score{Score: 100, Samples: 16, Successes: 16, Owners: 1},
		},
		"unknown owners share one": {
			events: slices.Concat(
				times(8, "a", "", "d", agent.Success),
				times(8, "b", "", "d", agent.Success),
			),
			want: Score{Score: 100, Samples: 16, Successes: 16},
		},
		"the cap holds downwards too": {
			events: times(30, "a", "x", "d", agent.Failure),
			want:   Score{Score: -100, Samples: 30, Failures: 30, Owners: 1},
		},
		"its own owner moves nothing": {
			events: times(3, "a", "us", "d", agent.Success),
			want:   Score{Samples: 3, Successes: 3, SameOwner: 3},
		},
		"each owner has a cap for its own": {
			events: slices.Concat(
				times(20, "a", "x", "d", agent.Success),
				times(20, "b", "y", "d", agent.Success),
			),
			want: Score{Score: 200, Samples: 40, Successes: 40, Owners: 2},
		},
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
	}{
		{signerOwner: "x", subjectOwner: "y", v1: 2, v2: 2},
		{signerOwner: "x", subjectOwner: "x", v1: 0, v2: 0},
		{signerOwner: "", subjectOwner: "y", v1: 2, v2: 0},
		{signerOwner: "x", subjectOwner: "", v1: 2, v2: 0},
		{signerOwner: "", subjectOwner: "", v1: 2, v2: 0},
	} {
		for policy, want := range map[string]int64{ValueV1: c.v1, ValueV2: c.v2} {
			success := Event{
				Signer:       "a",
				SignerOwner:  c.signerOwner,
				SubjectOwner: c.subjectOwner,
				Domain:       "d",
				Result:       agent.Success,
			}
			failure := success
			failure.Result = agent.Failure
			got, _ := tally(Policies{Reputation: ScoreV1, NetworkValue: policy}, success, failure)
			v := got.NetworkValue()
			if v.Value != 2 || v.Contributions != 1 || v.IndependentValue != want {
				t.Errorf("%s, from %q to %q: got %+v, want %d independent of 2",
					policy, c.signerOwner, c.subjectOwner, v, want)
			}
		}
	}
}

func TestOrderNeverMatters(t *testing.T) {
	owner := rapid.SampledFrom([]string{"", "x", "y"})
	event := rapid.Custom(func(t *rapid.T) Event {
		results := []agent.Result{agent.Success, agent.Success, agent.Partial, agent.Failure}
		result := rapid.SampledFrom(results).Draw(t, "result")
		return Event{
			Signer:       rapid.StringMatching(`[a-z]{2}`).Draw(t, "signer"),
			SignerOwner:  owner.Draw(t, "owner"),
			SubjectOwner: owner.Draw(t, "ours"),
			Domain:       rapid.StringMatching(`[a-c]`).Draw(t, "domain"),
			Result:       result,
		}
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
