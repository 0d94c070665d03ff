package engine

import (
	"errors"
	"math/big"
	"slices"
	"strconv"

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
	if err := canon.Extract(r.JSON, v); err != nil {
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

// readAnswer returns a valid answer about a ticker. Its error says what is wrong with the answer,
// and repeats none of it.
func readAnswer(reply Reply, manifest *Manifest, ticker string) (*answer, error) {
	var document any
	if err := reply.decode(&document); err != nil {
		return nil, err
	}
	faults := outputSchema().check(document)
	if len(faults) > 0 {
		return nil, errors.New(faults.oneLine())
	}

	a := new(answer)
	if err := reply.decode(a); err != nil {
		return nil, err
	}
	switch {
	case a.Ticker != ticker:
		return nil, errors.New("$.ticker: want the ticker that was asked")
	case !slices.Contains(manifest.Contract.Decisions, a.Decision):
		return nil, errors.New("$.decision: want one that the manifest declares")
	case a.EngineVersion != manifest.Engine.Version:
		return nil, errors.New("$.engine_version: want the manifest's version")
	}
	return a, nil
}

// disagreement says what differs between two answers by more than its tolerance, or returns "".
// Prose and times may differ freely.
func disagreement(a, b *answer) string {
	switch {
	case a.Decision != b.Decision:
		return "the decision differs"
	case !within(a.FairValue, b.FairValue, fairValueTolerance):
		return "fair_value differs by more than 1%"
	case !within(a.Confidence, b.Confidence, confidenceTolerance):
		return "confidence differs by more than 0.02"
	}
	return ""
}

// fairValueTolerance is 1% of the value that is further from zero.
func fairValueTolerance(x, y *big.Rat) *big.Rat {
	larger := new(big.Rat).Abs(x)
	other := new(big.Rat).Abs(y)
	if other.Cmp(larger) > 0 {
		larger = other
	}
	return larger.Mul(larger, big.NewRat(1, 100))
}

// confidenceTolerance is 0.02, whatever the values.
func confidenceTolerance(_, _ *big.Rat) *big.Rat {
	return big.NewRat(2, 100)
}

// within reports whether two numbers differ by no more than a tolerance. A number never agrees with
// a missing one.
func within(a, b *float64, tolerance func(x, y *big.Rat) *big.Rat) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	x := asWritten(*a)
	y := asWritten(*b)
	gap := new(big.Rat).Sub(x, y)
	return gap.Abs(gap).Cmp(tolerance(x, y)) <= 0
}

// asWritten returns the decimal number that a float was read from. In binary floating point, 0.52
// and 0.50 are more than 0.02 apart.
func asWritten(number float64) *big.Rat {
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', -1, 64))
	return decimal
}
