package required_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// receiptOf returns the receipt for a step of a test. A step is a word and perhaps "@TARGET", and it ends
// in "!" if a revoked key signed it.
func receiptOf(step string) *receipt.Receipt {
	step, isRevoked := strings.CutSuffix(step, "!")
	word, url, _ := strings.Cut(step, "@")
	observation := &receipt.Observation{Header: receipt.Header{Version: 2}, Target: surface.Target{InputURL: url}}
	var body receipt.Payload = observation
	switch word {
	case "outage":
	case "listing":
		observation.InventoryHash = "inventory"
	case "change":
		observation.InventoryHash = "inventory"
		observation.ChangesHash = "changes"
		observation.Conclusive = true
	case "bounded":
		observation.Bounded = new(receipt.Bound)
	case "move":
		observation.MovedFrom = new(surface.Target)
	case "release", "backport":
		observation.Target.InputURL = "pkg:npm/a"
		observation.InventoryHash = "inventory"
		observation.Package = &surface.Package{PURL: url}
		observation.Release = &receipt.Release{Current: word == "release"}
	case "status":
		body = &receipt.ReleaseStatus{PURL: url}
	case "revocation":
		body = new(receipt.Revocation)
	case "manifest":
		body = new(receipt.ManifestChange)
	case "tombstone":
		body = new(receipt.Tombstone)
	default:
		exam := new(receipt.Verification)
		exam.Market = word[:2]
		exam.BenchmarkID = canon.Optional(word)
		body = exam
	}
	return &receipt.Receipt{Header: body.Head(), Body: body, KeyID: strconv.FormatBool(isRevoked)}
}

func setOf(steps []string) *required.Set {
	set := required.NewSet(func(id string) bool { return id == "true" })
	for i, step := range steps {
		set.Add(receiptOf(step), int64(i))
	}
	return set
}

func indexesOf(set *required.Set) []int64 {
	var indexes []int64
	for _, item := range set.Items() {
		indexes = append(indexes, item.Index)
	}
	return indexes
}

func TestTheRuleIsFrozen(t *testing.T) {
	for history, want := range map[string][]int64{
		"release@2 backport@1":                  {0},
		"release@1 status@1 status@1":           {0, 2},
		"release@1 release@2 status@1":          {1},
		"release@1 status@1 release@1":          {2},
		"release@1 status@1 backport@0":         {0, 1},
		"release@1 status@1 status@1!":          {0, 1},
		"listing listing":                       {1},
		"listing change listing outage":         {1, 2, 3},
		"listing bounded bounded outage":        {0, 2, 3},
		"listing bounded listing outage":        {2, 3},
		"change move@b outage@b":                {1, 2},
		"change@a move@b listing@a":             {2},
		"change@a outage@b":                     {1},
		"change! outage":                        {1},
		"change outage!":                        {0, 1},
		"us0 us0":                               {1},
		"us0 kr0 revocation revocation us0":     {1, 2, 4},
		"us0 revocation manifest":               {0, 1, 2},
		"us0! kr0! us1":                         {2},
		"us0 revocation tombstone us0 manifest": {2},
	} {
		got := indexesOf(setOf(strings.Fields(history)))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", history, got, want)
		}
	}
}

// A verifier has only the required receipts, and must find that they require themselves.
func TestTheRequiredReceiptsRequireThemselves(t *testing.T) {
	service := []string{"outage", "listing", "change", "bounded", "move", "outage@b", "listing@b", "change@b", "move@b"}
	engine := []string{"us0", "us1", "kr0", "revocation", "manifest"}
	packaged := []string{"release@1", "release@2", "backport@1", "status@1", "status@2", "move"}
	fixture.Property(t, func(t *rapid.T) {
		words := rapid.SampledFrom([][]string{service, engine, packaged}).Draw(t, "kind")
		steps := rapid.SliceOfN(rapid.SampledFrom(words), 1, 10).Draw(t, "steps")
		// A key signs one stretch of the log.
		from := rapid.IntRange(0, len(steps)).Draw(t, "from")
		to := rapid.IntRange(from, len(steps)).Draw(t, "to")
		for i := from; i < to; i++ {
			steps[i] += "!"
		}
		set := setOf(steps)
		if !slices.Equal(indexesOf(set.OfOwnItems()), indexesOf(set)) {
			t.Fatalf("%v requires %v, which require %v", steps, indexesOf(set), indexesOf(set.OfOwnItems()))
		}
	})
}
