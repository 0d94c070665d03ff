package run

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/operator/workspace"
)

// parallelExams is how many engines are examined at once.
const parallelExams = 8

// parallelPackages is how many packages are followed at once. Starting one keeps a core busy.
var parallelPackages = min(runtime.GOMAXPROCS(0), 8)

// contact observes the services and examines the engines, all at the same time. It leaves each
// result or failure in its task, and one subject that fails never stops the others.
func contact(ctx context.Context, w *workspace.Workspace, tasks []*task, opts Options) error {
	if err := findEndpoints(w.Env, tasks, opts); err != nil {
		return err
	}
	jobs := make([]*observe.Job, len(tasks)) // nil for each task that has nothing to observe
	packages := map[*task]*observe.Package{}
	shared := observe.NewPackages(w.Env, w.Now)
	for i, t := range tasks {
		if t.Kind != kind.Service || t.misconfigured {
			continue
		}
		job := prepareJob(w, t, shared, opts)
		if job != nil && job.Package != nil {
			packages[t] = job.Package
		} else {
			jobs[i] = job
		}
	}

	var running sync.WaitGroup
	running.Go(func() {
		followPackages(ctx, w, tasks, packages, opts)
	})
	running.Go(func() {
		observeServices(ctx, w, tasks, jobs)
	})
	examSlots := make(chan struct{}, parallelExams)
	for _, t := range tasks {
		if len(t.dueExams) == 0 || t.failure != nil {
			continue
		}
		examSlots <- struct{}{}
		running.Go(func() {
			examine(ctx, w, t)
			<-examSlots
		})
	}
	running.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}

	for _, t := range tasks {
		if t.observation != nil {
			t.observation = withinBudget(t.observation)
		}
	}
	return nil
}

// prepareJob makes a service ready to be observed. If it cannot be, prepareJob notes why in the task
// and returns nil.
func prepareJob(w *workspace.Workspace, t *task, shared *observe.Packages, opts Options) *observe.Job {
	opts = withholdFlags(w, t, opts)
	job, err := observe.Prepare(t.Source, nil, observe.Options{
		Env:          w.Env,
		Now:          w.Now,
		Dir:          w.Dir,
		Anonymous:    !t.PublishAuthenticated,
		AllowPrivate: opts.AllowPrivate,
		AllowExec:    opts.AllowExec,
		Timeout:      opts.Timeout,
		Packages:     shared,
		// The operator has asked for the network by writing that in the subject's settings.
		AllowNetwork: true,
		Login:        observe.LoginOptions{Needed: t.wasSignedIn(w.Ledger)},
	})
	if err != nil {
		t.leaveUntried(err)
		return nil
	}
	if t.HasCredentials() && !t.PublishAuthenticated {
		w.Warnf("%s is observed without its credentials; "+
			"publish_authenticated = true in %s sends them, and publishes what they show",
			t.Slug, content.SubjectFile(t.Slug))
	}
	return job
}

// observeServices runs each job, and gives its result to the task that has the same index.
func observeServices(ctx context.Context, w *workspace.Workspace, tasks []*task, jobs []*observe.Job) {
	observe.Many(ctx, jobs, func(i int, result observe.Result) {
		t := tasks[i]
		t.observation = result.Observation
		if result.Err != nil {
			t.leaveUntried(result.Err)
		}
		w.Notef("[%d/%d] %s", result.Done, result.Of, t.Slug)
	})
}

// followPackages follows each of the tasks that has a package.
func followPackages(ctx context.Context, w *workspace.Workspace, tasks []*task, packages map[*task]*observe.Package, opts Options) {
	var group errgroup.Group
	group.SetLimit(parallelPackages)
	var done atomic.Int64
	for _, t := range tasks {
		if packages[t] == nil {
			continue
		}
		group.Go(func() error {
			follow(ctx, w, t, packages[t], opts)
			w.Notef("[%d/%d] %s", done.Add(1), len(packages), t.Slug)
			return nil
		})
	}
	_ = group.Wait() // Each failure is in its task.
}
