package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

const watchInterval = 100 * time.Millisecond

// Watch measures a process and its descendants until ctx ends, and then returns nil. If they pass a
// limit first, it returns which, and the caller must kill the process.
//
// The kernel's own limits are not enough: that of memory is for each process apart, and that of
// processes does not hold for root.
func Watch(ctx context.Context, pid int, limits Limits) error {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		used := usageOf(pid)
		if used.tasks > limits.Tasks {
			return fmt.Errorf("it had more than %d processes and threads", limits.Tasks)
		}
		if used.memoryBytes > limits.MemoryBytes {
			return fmt.Errorf("it used more than %d MiB of memory", limits.MemoryBytes>>20)
		}
	}
}

// A process is what /proc says of one.
type process struct {
	pid, parent int
	usage
}

type usage struct {
	tasks       int
	memoryBytes int64
}

// usageOf sums over a process and its descendants. An orphan in the sandbox is adopted by the sandbox's
// first process, so none can leave the tree.
func usageOf(pid int) usage {
	children := map[int][]process{}
	entries, _ := os.ReadDir("/proc") // Bubblewrap cannot work without /proc.
	for _, entry := range entries {
		if p, ok := readProcess(entry.Name()); ok {
			children[p.parent] = append(children[p.parent], p)
		}
	}

	var total usage
	for pending := []int{pid}; len(pending) > 0; pending = pending[1:] {
		for _, child := range children[pending[0]] {
			total.tasks += child.tasks
			total.memoryBytes += child.memoryBytes
			pending = append(pending, child.pid)
		}
		delete(children, pending[0])
	}
	return total
}

// readProcess reads /proc/NAME/stat. It reports false for what is no process, or has ended.
func readProcess(name string) (process, bool) {
	// These are places among the fields that follow the program's name; see proc_pid_stat(5).
	const (
		parentField  = 1
		threadsField = 17
		pagesField   = 21
	)
	pid, err := strconv.Atoi(name)
	if err != nil {
		return process{}, false
	}
	stat, err := os.ReadFile("/proc/" + name + "/stat")
	if err != nil {
		return process{}, false
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= pagesField {
		return process{}, false
	}

	// The kernel writes these as numbers.
	parent, _ := strconv.Atoi(fields[parentField])
	threads, _ := strconv.Atoi(fields[threadsField])
	pages, _ := strconv.ParseInt(fields[pagesField], 10, 64)
	used := usage{tasks: threads, memoryBytes: pages * int64(os.Getpagesize())}
	return process{pid: pid, parent: parent, usage: used}, true
}
