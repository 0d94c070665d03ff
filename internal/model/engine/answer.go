package engine

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/canon"
)

const insufficientData = "INSUFFICIENT_DATA"

// A Reply is what one tool call gave: JSON, or the reason why there is none.
// The reason is in our words; an engine's error text is never kept.
type Reply struct {
	JSON   []byte
	Failed error
}

func (r Reply) decode(v any) error {
	if r.Failed != nil {
		return r.Failed
	}
	if canon.Extract(r.JSON, v) != nil {
		return errors.New("the answer is not well-formed JSON of the expected shape")
	}
	return nil
}

// An answer is the part of a valuation that the exam looks at.
type answer struct {
	Ticker        string   `json:"ticker"`
	Decision      string   `json:"decision"`
	EngineVersion string   `json:"engine_version"`
	FairValue     *float64 `json:"fair_value"`
	Confidence    *float64 `json:"confidence"`
}

// readAnswer returns a valid answer about ticker, or says what is wrong with
// it without repeating any of it.
func readAnswer(r Reply, m *Manifest, ticker string) (*answer, error) {
	var doc any
	if err := r.decode(&doc); err != nil {
		return nil, err
	}
	if faults := outputSchema().check(doc); len(faults) > 0 {
		lines := make([]string, len(faults))
		for i, f := range faults {
			lines[i] = f.String()
		}
		return nil, errors.New(strings.Join(lines, "; "))
	}
	a := new(answer)
	switch err := r.decode(a); {
	case err != nil:
		return nil, err
	case a.Ticker != ticker:
		return nil, errors.New("$.ticker: want the ticker that was asked")
	case !slices.Contains(m.Contract.Decisions, a.Decision):
		return nil, errors.New("$.decision: want one that the manifest declares")
	case a.EngineVersion != m.Engine.Version:
		return nil, errors.New("$.engine_version: want the manifest's version")
	}
	return a, nil
}

// disagreement names what differs between two answers beyond tolerance, if
// anything. Prose and times may differ freely.
func disagreement(a, b *answer) string {
	onePercent := func(x, y *big.Rat) *big.Rat {
		larger := slices.MaxFunc([]*big.Rat{new(big.Rat).Abs(x), new(big.Rat).Abs(y)}, (*big.Rat).Cmp)
		return larger.Mul(larger, big.NewRat(1, 100))
	}
	twoPoints := func(_, _ *big.Rat) *big.Rat { return big.NewRat(2, 100) }
	switch {
	case a.Decision != b.Decision:
		return "the decision differs"
	case !within(a.FairValue, b.FairValue, onePercent):
		return "fair_value differs by more than 1%"
	case !within(a.Confidence, b.Confidence, twoPoints):
		return "confidence differs by more than 0.02"
	}
	return ""
}

// within compares in decimal, as the numbers were written: in binary floating
// point, 0.52 and 0.50 are more than 0.02 apart. A number never agrees with
// its absence.
func within(a, b *float64, tolerance func(x, y *big.Rat) *big.Rat) bool {
	if a == nil || b == nil {
		return a == b
	}
	x, _ := new(big.Rat).SetString(strconv.FormatFloat(*a, 'g', -1, 64))
	y, _ := new(big.Rat).SetString(strconv.FormatFloat(*b, 'g', -1, 64))
	gap := new(big.Rat).Sub(x, y)
	return gap.Abs(gap).Cmp(tolerance(x, y)) <= 0
}
