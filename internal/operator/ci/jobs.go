package ci

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/workspace"
)

// A Job is one machine's share of a run.
type Job struct {
	Target string `json:"target"` // a shard as I/N, or a slug
	Folder string `json:"folder"` // that "run --out" writes for it
}

// Jobs is a run divided up, as a workflow's matrices take it.
type Jobs struct {
	Shards   []Job `json:"shards"`
	Commands []Job `json:"commands"`
}

// Plan gives each stdio subject a job of its own, and leaves out a shard with nothing to
// observe. A subject whose files are faulty stays in its shard, which reports it.
func Plan(w *workspace.Workspace) (*Jobs, error) {
	const subjectsPerShard = 100
	slugs, misnamed, err := run.SelectSubjects(w, nil, run.Shard{})
	if err != nil {
		return nil, err
	}
	for _, folder := range misnamed {
		w.Warnf("%v", folder.Fault)
	}
	jobs := new(Jobs)
	slugs = slices.DeleteFunc(slugs, func(slug string) bool {
		s, err := content.ReadSettings(w.Root.FS(), slug)
		if err == nil && len(s.Command) > 0 {
			jobs.Commands = append(jobs.Commands, Job{slug, run.Shard{Only: slug}.Folder()})
		}
		return err == nil && (len(s.Command) > 0 || s.Kind == kind.Agent)
	})
	if len(jobs.Commands) > content.MaxJobs {
		return nil, problem.Usagef("there are %d stdio subjects, and a workflow's matrix takes %d", len(jobs.Commands), content.MaxJobs)
	}
	count := uint64(cmp.Or(w.Config.Observe.Shards, min(content.MaxJobs, 1+len(slugs)/subjectsPerShard)))
	for i := range count {
		if shard := (run.Shard{Index: i + 1, Count: count}); slices.ContainsFunc(slugs, shard.Has) {
			jobs.Shards = append(jobs.Shards, Job{fmt.Sprintf("%d/%d", shard.Index, count), shard.Folder()})
		}
	}
	return jobs, nil
}
