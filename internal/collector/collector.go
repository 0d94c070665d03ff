// Package collector tunes the garbage collector as it is imported: for time while the heap
// is small, and for memory once it is large. GOGC or GOMEMLIMIT overrides it.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// slack is how much garbage may gather between two collections, unless half the live heap is more.
const slack = 112 << 20

// ceiling is kept to for as long as that leaves the heap a third to spare. With the program's
// own code it is under 1 GB, and it holds a million receipts.
const ceiling = 820 << 20

func init() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		tune(0)
	}
}

func tune(live uint64) {
	debug.SetGCPercent(int(min(800, max(50, 100*slack/max(1, live)))))
	debug.SetMemoryLimit(int64(max(ceiling, live+live/3)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { // which runs after the next collection
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		tune(sample[0].Value.Uint64())
	}, struct{}{})
}
