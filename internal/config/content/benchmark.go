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
	var benchmarks []*engine.Benchmark
	for _, id := range ids {
		benchmark, err := readBenchmark(fsys, id)
		if err != nil {
			return nil, err
		}
		benchmarks = append(benchmarks, benchmark)
	}
	slices.SortFunc(benchmarks, engine.CompareBenchmarks)
	return benchmarks, nil
}

func readBenchmark(fsys fs.FS, id string) (*engine.Benchmark, error) {
	var file struct {
		Market  string
		Title   string
		Probe   string
		Tickers []string
		AsOf    any `toml:"as_of"`
	}
	name := BenchmarkFile(id)
	if err := ReadTOML(fsys, name, &file, "market", "title", "as_of", "tickers", "probe"); err != nil {
		return nil, err
	}
	asOf, isDate := Day(file.AsOf)
	if !isDate {
		return nil, fieldError(name, "as_of", errors.New("want the day on which the list was chosen, such as 2026-12-25"))
	}
	benchmark := &engine.Benchmark{
		ID:      id,
		Market:  file.Market,
		Title:   file.Title,
		AsOf:    asOf,
		Tickers: file.Tickers,
		Probe:   file.Probe,
	}
	if err := benchmark.Check(); err != nil {
		return nil, problem.Usagef("%s: %s", name, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return benchmark, nil
}
