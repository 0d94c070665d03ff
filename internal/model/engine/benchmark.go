package engine

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// Benchmarks holds the benchmarks that a new registry starts with, under benchmarks/.
//
//go:embed benchmarks
var Benchmarks embed.FS

// MaxTickers bounds a benchmark, and with it the counts in a receipt.
const MaxTickers = 200

// A Benchmark is a fixed exam for one market, chosen by the registry. Its hash
// is that of its canonical JSON, so comments in its file are free to change.
type Benchmark struct {
	ID      string   `json:"id"`
	Market  string   `json:"market"`
	Title   string   `json:"title"`
	AsOf    string   `json:"as_of"`
	Tickers []string `json:"tickers"`
	// Probe is asked last; its only right answer is INSUFFICIENT_DATA.
	Probe string `json:"probe,omitempty"`
}

var tickerForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.:_/-]{0,23}$`)

// Check returns every fault in the benchmark.
func (b *Benchmark) Check() error {
	var faults []error
	if !slices.Contains(Markets, b.Market) {
		faults = append(faults, fmt.Errorf("market: want one of %s", strings.Join(Markets, ", ")))
	}
	if b.Title == "" {
		faults = append(faults, errors.New("title: say in a few words what the set holds"))
	}
	if len(b.Tickers) == 0 || len(b.Tickers) > MaxTickers {
		faults = append(faults, fmt.Errorf("tickers: want 1 to %d of them", MaxTickers))
		return errors.Join(faults...)
	}

	asked := b.Asked()
	for i, ticker := range asked {
		switch {
		case !tickerForm.MatchString(ticker):
			faults = append(faults,
				fmt.Errorf("tickers: %s is not a ticker; want up to 24 letters, digits and . : _ / -", text.Quote(ticker)))
		case slices.Contains(asked[:i], ticker):
			faults = append(faults, fmt.Errorf("tickers: %s is listed twice; keep one", ticker))
		}
	}
	return errors.Join(faults...)
}

// Asked returns the tickers in the order of the exam, the probe last.
func (b *Benchmark) Asked() []string {
	if b.Probe == "" {
		return b.Tickers
	}
	return append(slices.Clone(b.Tickers), b.Probe)
}

// CompareBenchmarks orders benchmarks by date and then by id. A market's first benchmark is its
// default, so adding a deeper one later does not change which exam its engines sit.
func CompareBenchmarks(a, b *Benchmark) int {
	return cmp.Or(cmp.Compare(a.AsOf, b.AsOf), cmp.Compare(a.ID, b.ID))
}
