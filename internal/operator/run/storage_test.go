package run_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/receipt"
)

// manyTools returns the descriptions of a server of some size.
func manyTools() []string {
	var descriptions []string
	for i := range 60 {
		descriptions = append(descriptions, strings.Repeat(fmt.Sprint("This is tool ", i, ". "), 20))
	}
	return descriptions
}

func TestAChangeToOneToolCostsAboutThatTool(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	descriptions := manyTools()
	r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(0), descriptions...)})

	// There are more changes than one chain of deltas can hold.
	for day := 1; day <= receipt.MaxInventoryObjects+2; day++ {
		descriptions[day] += "It has changed."
		seen := r.Listing(alphaURL, testreg.Day(day), descriptions...)
		r.Record(testreg.Sightings{"alpha": seen})

		l := r.Ledger()
		latest := l.Standing("alpha").Latest.Observed()
		chain := latest.InventoryChain()
		added, err := l.Object(chain[len(chain)-1])
		r.Check(err)
		// The delta that begins a chain again holds every change so far.
		limit := 500
		if day == receipt.MaxInventoryObjects {
			limit *= day
		}
		if len(added) > limit {
			t.Errorf("day %d added %d bytes", day, len(added))
		}

		stored, err := l.Inventory(latest)
		r.Check(err)
		if !bytes.Equal(stored, canon.Encode(seen.Inventory)) {
			t.Fatalf("day %d: the inventory that is put together is not the one that was seen", day)
		}
	}
}

func TestANewTargetIsAnEventOfItsOwn(t *testing.T) {
	t.Parallel()
	for name, isDown := range map[string]bool{"another server": false, "nothing there": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testreg.New(t, false)
			r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(0), "a", "b")})
			r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(1), "a", "c")})
			seen := r.Listing(betaURL, testreg.Day(2), "other")
			if isDown {
				seen = testreg.Outage(betaURL, testreg.Day(2))
			}
			report := r.Record(testreg.Sightings{"alpha": seen})["alpha"]
			if report.Comparison.State != change.Baseline || report.MovedFrom.InputURL != alphaURL {
				t.Errorf("the run reported %+v", report)
			}

			r.Publish()
			p := r.Passport("alpha")
			if p.LastMove.From.InputURL != alphaURL || p.LastChange != nil {
				t.Errorf("the passport has the move %+v and the change %+v", p.LastMove, p.LastChange)
			}
			if len(p.Capabilities) != len(seen.Capabilities) || p.Fingerprints.Passport != seen.Fingerprints.Passport {
				t.Errorf("the passport has %d tools, and the fingerprint %v", len(p.Capabilities), p.Fingerprints)
			}
			for file, want := range map[string]string{
				"site/e/alpha/index.html": "Its address changed on",
				"site/feed.xml":           "moved to another address",
			} {
				if !strings.Contains(string(r.Read(file)), want) {
					t.Errorf("%s lacks %q", file, want)
				}
			}
		})
	}
}

// noise returns a server's descriptions of over 1 MiB, which share nothing with another day's.
func noise(day int) []string {
	random := rand.NewChaCha8([32]byte{byte(day)})
	var descriptions []string
	for range 10 {
		data := make([]byte, 55_000)
		_, _ = random.Read(data) // It never fails.
		descriptions = append(descriptions, hex.EncodeToString(data))
	}
	return descriptions
}

func TestWhatOneSubjectAddsIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
	r := testreg.New(t, false)
	r.Edit(content.ConfigFile, "[observe]", "[observe]\nallowance_mib = 1")
	record := func(day, listing int) *receipt.Observation {
		t.Helper()
		r.Record(testreg.Sightings{"alpha": r.Listing(alphaURL, testreg.Day(day), noise(listing)...)})
		return r.Ledger().Standing("alpha").Latest.Observed()
	}
	record(0, 0)
	lastStored := record(2, 2)

	bounded := record(3, 3)
	if *bounded.Bounded != (receipt.Bound{LimitBytes: 1 << 20, WindowDays: 30}) || bounded.HasInventory() {
		t.Fatalf("the second change has the bound %v", bounded.Bounded)
	}
	changes, err := r.Ledger().Object(string(bounded.ChangesHash))
	r.Check(err)
	if len(changes) > 4<<10 || bounded.Comparison.Counts.Indeterminate != 10 {
		t.Errorf("it stored %d bytes, and counts %s", len(changes), bounded.Comparison)
	}
	p := r.Passport("alpha")
	if p.Bounded == nil || p.Fingerprints.Passport != bounded.Fingerprint || string(p.InventoryObservedAt) != lastStored.ObservedAt {
		t.Errorf("the passport has the fingerprint %v, and the inventory of %s", p.Fingerprints, p.InventoryObservedAt)
	}
	if _, err := known.Protocols.Parse(canon.Encode(p)); err == nil {
		t.Error("the older inventory can be compared as if it were the newest")
	}

	r.Record(testreg.Sightings{"alpha": testreg.Outage(alphaURL, testreg.Day(3).Add(time.Hour))})
	p = r.Passport("alpha")
	if p.Bounded == nil || p.Fingerprints.Passport != bounded.Fingerprint {
		t.Errorf("an outage brought back the fingerprint %v", p.Fingerprints)
	}

	returned := record(4, 2)
	if returned.Comparison.State != change.Changed {
		t.Errorf("a return to the stored state is %s", returned.Comparison)
	}
	if record(5, 5).Comparison.Counts.Indeterminate != 10+1 {
		t.Error("nothing says that the service also differs from a state that was not stored")
	}
	if record(6, 5).ObservedAt != canon.FormatTime(testreg.Day(5)) {
		t.Error("a bounded state that lasts was not confirmed by a round")
	}
	later := record(40, 5)
	if later.Bounded != nil || !later.HasInventory() || later.Comparison.State != change.Unchanged {
		t.Errorf("after the window, got %s with the bound %v", later.Comparison, later.Bounded)
	}
}
