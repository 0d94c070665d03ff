package observe

import (
	"context"
	"sync"

	"github.com/passport/passport/internal/model/surface"
)

// How many jobs run at once.
const (
	maxParallel          = 64
	maxParallelPerOrigin = 2
	maxParallelCommands  = 4
)

// A Result is what [Job.Run] returned for one of many jobs.
type Result struct {
	Observation *surface.Observation
	Err         error
	Done        int // how many jobs have ended, this one included
	Of          int // how many jobs there are
}

// Many runs jobs concurrently, with only a few at a time for each origin. It skips nil jobs. As
// each job ends, Many calls done with its index. Those calls never overlap.
func Many(ctx context.Context, jobs []*Job, done func(i int, result Result)) {
	total := 0
	originSlots := map[string]semaphore{"": make(semaphore, maxParallelCommands)}
	for _, job := range jobs {
		if job == nil {
			continue
		}
		total++
		if originSlots[job.Origin()] == nil {
			originSlots[job.Origin()] = make(semaphore, maxParallelPerOrigin)
		}
	}

	allSlots := make(semaphore, maxParallel)
	run := func(job *Job) (*surface.Observation, error) {
		// A job waits for its origin first. Otherwise the jobs of one slow origin could take up
		// every slot, and hold up all the others.
		slots := originSlots[job.Origin()]
		slots.acquire()
		defer slots.release()
		allSlots.acquire()
		defer allSlots.release()
		return job.Run(ctx)
	}

	var running sync.WaitGroup
	var mu sync.Mutex // guards ended, and the calls of done
	ended := 0
	for i, job := range jobs {
		if job == nil {
			continue
		}
		running.Go(func() {
			observation, err := run(job)
			mu.Lock()
			defer mu.Unlock()
			ended++
			done(i, Result{Observation: observation, Err: err, Done: ended, Of: total})
		})
	}
	running.Wait()
}

// A semaphore admits as many holders as its capacity.
type semaphore chan struct{}

func (s semaphore) acquire() { s <- struct{}{} }
func (s semaphore) release() { <-s }
