package ci

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/workspace"
)

// subjectsPerShard is about how many subjects one job gets, unless the registry sets its shards.
const subjectsPerShard = 100

// A Job is one machine's share of a run.
type Job struct {
	// Target is a shard in the form I/N, or a slug.
	Target string `json:"target"`
	// Folder is the one that "run --out" writes for the job.
	Folder string `json:"folder"`
}

// Jobs is a run divided up, in the form that a workflow's matrices take.
type Jobs struct {
	Shards   []Job `json:"shards"`
	Commands []Job `json:"commands"`
}

// Plan divides a run into jobs. Each stdio subject gets a job of its own, since it runs a command
// that could tamper with the evidence about others. The rest are divided into shards, and a shard
// with nothing to look at is left out.
func Plan(w *workspace.Workspace) (*Jobs, error) {
	slugs, misnamed, err := run.SelectSubjects(w, nil, run.Shard{})
	if err != nil {
		return nil, err
	}
	for _, folder := range misnamed {
		w.Warnf("%v", folder.Fault)
	}

	jobs := new(Jobs)
	var sharded []string
	for _, slug := range slugs {
		settings, err := content.ReadSettings(w.FS(), slug)
		switch {
		case err != nil:
			sharded = append(sharded, slug) // Its shard will report the fault.
		case len(settings.Command) > 0:
			jobs.Commands = append(jobs.Commands, Job{Target: slug, Folder: run.Shard{Only: slug}.Folder()})
		case settings.Kind != kind.Agent:
			sharded = append(sharded, slug)
		}
	}
	if len(jobs.Commands) > content.MaxJobs {
		return nil, problem.Usagef("there are %d stdio subjects, and a workflow's matrix takes %d",
			len(jobs.Commands), content.MaxJobs)
	}

	count := w.Config.Observe.Shards
	if count == 0 {
		count = min(content.MaxJobs, 1+len(sharded)/subjectsPerShard)
	}
	jobs.Shards = shardJobs(sharded, uint64(count))
	return jobs, nil
}

// shardJobs returns a job for each of count shards that has any of the subjects.
func shardJobs(slugs []string, count uint64) []Job {
	var jobs []Job
	for index := uint64(1); index <= count; index++ {
		shard := run.Shard{Index: index, Count: count}
		if slices.ContainsFunc(slugs, shard.Has) {
			jobs = append(jobs, Job{Target: fmt.Sprintf("%d/%d", index, count), Folder: shard.Folder()})
		}
	}
	return jobs
}
