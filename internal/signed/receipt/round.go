package receipt

import (
	"errors"
	"fmt"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
)

// A Round confirms that one run would have signed some earlier observations again. Package round
// describes its list. Its header has the time of the run's last observation.
type Round struct {
	Header
	// FirstObservedAt is the time of the run's first observation. Each confirmed service was observed
	// no earlier.
	FirstObservedAt string `json:"first_observed_at"`
	// Confirmed is the head of the tree over the list.
	Confirmed merkle.Head `json:"confirmed"`
	// Base is the id of an earlier round, or null.
	Base canon.Optional `json:"base"`
	// ListHash names the object that says how the list differs from that of Base.
	ListHash string `json:"list_hash"`
}

// Round returns a receipt's round, or nil if it is of another type.
func (r *Receipt) Round() *Round {
	round, _ := r.Body.(*Round)
	return round
}

// FirstTime returns the claimed time of the run's first observation.
func (r *Round) FirstTime() time.Time {
	claimed, _ := time.Parse(time.RFC3339, r.FirstObservedAt) // Open has checked the time.
	return claimed
}

// Objects returns the hash of the list.
func (r *Round) Objects() []string {
	return []string{r.ListHash}
}

func (r *Round) check() error {
	if _, err := canon.ParseTime(r.FirstObservedAt); err != nil {
		return fmt.Errorf("$.first_observed_at: %w", err)
	}
	switch {
	case r.FirstObservedAt > r.ObservedAt:
		return errors.New("$.first_observed_at: it is after the run's last time")
	case r.Confirmed.Size < 1:
		return errors.New("$.confirmed: a round confirms at least one receipt")
	case r.Base != "" && !canon.IsHash(string(r.Base)):
		return errors.New("$.base: want a round's id or null")
	case r.Previous != "":
		return errors.New("$.previous: a round has none")
	}
	return nil
}

// Doubt says why an anchor does not bear out a receipt's claimed time, or returns "". A round claims two
// times, and the first is the one that readers are shown.
func (r *Receipt) Doubt(facts *anchor.Facts) string {
	doubt := facts.Doubt(r.Time())
	if doubt == "" && r.Round() != nil {
		return facts.Doubt(r.Round().FirstTime())
	}
	return doubt
}
