package content

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/engine"
)

// BenchmarkFile returns the file of the benchmark with this id.
func BenchmarkFile(id string) string { return path.Join(BenchmarksDir, id+".toml") }

// ReadBenchmarks returns the registry's benchmarks, each market's default first.
func ReadBenchmarks(fsys fs.FS) ([]*engine.Benchmark, error) {
	ids, err := list(fsys, BenchmarksDir, ".toml")
	if err != nil {
		return nil, err
	}
	sets := make([]*engine.Benchmark, len(ids))
	for i, id := range ids {
		if sets[i], err = readBenchmark(fsys, id); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(sets, engine.CompareBenchmarks)
	return sets, nil
}

func readBenchmark(fsys fs.FS, id string) (*engine.Benchmark, error) {
	var file struct {
		Market, Title, Probe string
		Tickers              []string
		AsOf                 any `toml:"as_of"`
	}
	name := BenchmarkFile(id)
	if err := ReadTOML(fsys, name, &file, "market", "title", "as_of", "tickers", "probe"); err != nil {
		return nil, err
	}
	b := &engine.Benchmark{ID: id, Market: file.Market, Title: file.Title, Tickers: file.Tickers, Probe: file.Probe}
	var dated bool
	if b.AsOf, dated = Day(file.AsOf); !dated {
		return nil, fieldError(name, "as_of", errors.New("want the day on which the list was chosen, such as 2026-12-25"))
	}
	if err := b.Check(); err != nil {
		return nil, problem.Usagef("%s: %s", name, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return b, nil
}
