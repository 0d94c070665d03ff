package run

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// ReadBenchmarks reads the registry's benchmarks. It refuses one that was edited after a receipt
// used it, since results under one id must be comparable.
func ReadBenchmarks(w *workspace.Workspace) ([]*engine.Benchmark, error) {
	benchmarks, err := content.ReadBenchmarks(w.FS())
	if err != nil {
		return nil, err
	}

	usedHashes := firstUsedHashes(w.Ledger)
	for _, benchmark := range benchmarks {
		canonical, err := canon.Marshal(benchmark)
		if err != nil {
			return nil, err
		}
		used := usedHashes[benchmark.ID]
		if used != "" && used != canon.Hash(canonical) {
			return nil, problem.Usagef("%s has changed since a receipt used it, and a used benchmark is frozen",
				content.BenchmarkFile(benchmark.ID)).
				Hintf("restore it, and save the new list under a new id")
		}
	}
	return benchmarks, nil
}

// firstUsedHashes returns, by id, the hash that each benchmark had when a receipt first used it.
func firstUsedHashes(log *ledger.Ledger) map[string]string {
	hashes := map[string]string{}
	for _, entry := range history.OfType(log, receipt.TypeVerification) {
		verification := entry.Body.(*receipt.Verification)
		id := string(verification.BenchmarkID)
		if hashes[id] == "" {
			hashes[id] = string(verification.BenchmarkHash)
		}
	}
	return hashes
}

// findBenchmark returns the benchmark that has an id, or nil if the id is empty.
func findBenchmark(benchmarks []*engine.Benchmark, id string) (*engine.Benchmark, error) {
	if id == "" {
		return nil, nil
	}
	for _, benchmark := range benchmarks {
		if benchmark.ID == id {
			return benchmark, nil
		}
	}
	return nil, problem.Usagef("there is no benchmark %s", text.Quote(id)).
		Hintf("the benchmarks are the files in %s", content.BenchmarksDir)
}

// firstBenchmark returns the first benchmark for a market, or nil if the market has none.
func firstBenchmark(benchmarks []*engine.Benchmark, market string) *engine.Benchmark {
	for _, benchmark := range benchmarks {
		if benchmark.Market == market {
			return benchmark
		}
	}
	return nil
}
