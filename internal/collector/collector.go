// Package collector tunes the garbage collector as it is imported: for time while the heap
// is small, and for memory once it is large. GOGC in the environment overrides it.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// slack is how much garbage may gather between two collections, unless 30% of the live heap is more.
const slack = 112 << 20

func init() {
	if os.Getenv("GOGC") == "" {
		tune(0)
	}
}

func tune(live uint64) {
	debug.SetGCPercent(int(min(800, max(30, 100*slack/max(1, live)))))
	runtime.AddCleanup(new([32]byte), func(struct{}) { // which runs after the next collection
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		tune(sample[0].Value.Uint64())
	}, struct{}{})
}
