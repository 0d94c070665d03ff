package round_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/signed/round"
)

func listOf(numbers ...byte) round.List {
	var list round.List
	for _, number := range numbers {
		list = append(list, round.ID{number})
	}
	return list
}

func TestADifferenceGivesItsListBack(t *testing.T) {
	lists := rapid.Custom(func(t *rapid.T) round.List {
		numbers := rapid.SliceOfDistinct(rapid.ByteMax(20), rapid.ID).Draw(t, "numbers")
		slices.Sort(numbers)
		return listOf(numbers...)
	})
	fixture.Property(t, func(t *rapid.T) {
		base := lists.Draw(t, "base")
		want := lists.Draw(t, "list")
		got, err := want.DifferenceFrom(base).Apply(base)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %x, %v", got, err)
		}
	})
}

func TestAListHasOneSpelling(t *testing.T) {
	for name, difference := range map[string]round.Difference{
		"out of order":           {Added: listOf(5, 4)},
		"repeated":               {Added: listOf(4, 4)},
		"adds what is there":     {Added: listOf(2)},
		"removes what is absent": {Removed: listOf(3)},
	} {
		if _, err := difference.Apply(listOf(1, 2)); err == nil {
			t.Errorf("%s: it was applied", name)
		}
	}
}

// The package's own way to a root is checked against the proofs of golang.org/x/mod's tlog.
func TestEveryIDIsProvenUnderTheRoot(t *testing.T) {
	var list round.List
	for size := range byte(34) {
		list = append(list, round.ID{size})
		head := list.Tree().Head()
		prover := list.Tree().Prover()
		for i, id := range list {
			if err := prover.Prove(i).Check(head, id.Bytes()); err != nil {
				t.Fatalf("id %d of %d: %v", i, len(list), err)
			}
			if prover.Prove(i).Check(head, round.ID{99}.Bytes()) == nil {
				t.Fatalf("the proof of id %d of %d holds for another", i, len(list))
			}
		}
	}
}

func TestAListOverTheLimitIsRefused(t *testing.T) {
	ids := make(round.List, round.MaxLength+1)
	for i := range ids {
		binary.BigEndian.PutUint32(ids[i][:], uint32(i))
	}
	full, err := round.Difference{Added: ids[:round.MaxLength]}.Apply(nil)
	if err != nil || len(full) != round.MaxLength {
		t.Fatalf("a list at the limit has %d ids: %v", len(full), err)
	}

	_, err = round.Difference{Added: ids}.Apply(nil)
	if err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("too many ids at once: got %v", err)
	}
	_, err = round.Difference{Added: ids[round.MaxLength:]}.Apply(full)
	if err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("one id more than a full base: got %v", err)
	}
}
