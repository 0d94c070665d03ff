package observe

import (
	"context"
	"slices"
	"sync"

	"github.com/passport/passport/internal/model/surface"
)

// How many observations run at once.
const (
	parallel          = 64
	parallelPerOrigin = 2
	parallelCommands  = 4
)

// A Result is what [Job.Run] returned.
type Result struct {
	Observation *surface.Observation
	Err         error
	Done, Of    int // how many jobs have ended with this one
}

// Many runs jobs at once, politely to each origin, and passes over nil ones. It
// calls done, one call at a time, as each ends.
func Many(ctx context.Context, jobs []*Job, done func(i int, o Result)) {
	all, origins := make(chan struct{}, parallel), map[string]chan struct{}{"": make(chan struct{}, parallelCommands)}
	var wg sync.WaitGroup
	var mu sync.Mutex
	ended, total := 0, len(slices.DeleteFunc(slices.Clone(jobs), func(j *Job) bool { return j == nil }))
	for i, j := range jobs {
		if j == nil {
			continue
		}
		if origins[j.Origin()] == nil {
			origins[j.Origin()] = make(chan struct{}, parallelPerOrigin)
		}
		origin := origins[j.Origin()]
		wg.Go(func() {
			// The origin comes first, so that a slow one holds up no other.
			origin <- struct{}{}
			all <- struct{}{}
			o, err := j.Run(ctx)
			<-all
			<-origin
			mu.Lock()
			defer mu.Unlock()
			ended++
			done(i, Result{o, err, ended, total})
		})
	}
	wg.Wait()
}
