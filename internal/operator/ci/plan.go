package ci

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/workspace"
)

// These are about how many subjects one job gets, unless the registry sets its shards.
const (
	subjectsPerShard = 100
	packagesPerShard = 25
)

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
	Packages []Job `json:"packages"`
	Commands []Job `json:"commands"`
	// Alerts are sent by one job, after the others.
	Alerts []Alert `json:"alerts"`
}

// An Alert is one destination that a registry tells of its changes.
type Alert struct {
	// Destination is "issues" or "webhook".
	Destination  string       `json:"destination"`
	Class        change.Class `json:"class"`
	AllowPrivate bool         `json:"allow_private"`
}

// Plan divides a run into jobs. Each stdio subject gets a job of its own, since it runs a command
// that could tamper with the evidence about others. Packages are confined, so they share jobs, but
// only with each other, since those jobs get no secret. The rest are divided into shards too. A shard
// with nothing to look at is left out.
func Plan(w *workspace.Workspace) (*Jobs, error) {
	slugs, misnamed, err := run.SelectSubjects(w, nil, run.Shard{})
	if err != nil {
		return nil, err
	}
	for _, folder := range misnamed {
		w.Warnf("%v", folder.Fault)
	}

	jobs := &Jobs{Alerts: alertsOf(w.Config.Alerts)}
	var sharded, packages []string
	for _, slug := range slugs {
		settings, err := content.ReadSettings(w.FS(), slug)
		switch {
		case err != nil:
			sharded = append(sharded, slug) // Its shard will report the fault.
		case len(settings.Command) > 0:
			jobs.Commands = append(jobs.Commands, Job{Target: slug, Folder: run.Shard{Only: slug}.Folder()})
		case settings.Package != "":
			packages = append(packages, slug)
		case settings.Kind != kind.Agent:
			sharded = append(sharded, slug)
		}
	}
	if len(jobs.Commands) > content.MaxJobs {
		return nil, problem.Usagef("there are %d stdio subjects, and a workflow's matrix takes %d",
			len(jobs.Commands), content.MaxJobs)
	}

	shardCount := cmp.Or(w.Config.Observe.Shards, 1+len(sharded)/subjectsPerShard)
	jobs.Shards = shardJobs(sharded, shardCount, run.Shard{})
	packageShardCount := cmp.Or(w.Config.Observe.PackageShards, 1+len(packages)/packagesPerShard)
	jobs.Packages = shardJobs(packages, packageShardCount, run.Shard{Packages: true})
	return jobs, nil
}

func alertsOf(settings content.Alerts) []Alert {
	all := []Alert{
		{Destination: "issues", Class: settings.Issues, AllowPrivate: settings.AllowPrivate},
		{Destination: "webhook", Class: settings.Webhook, AllowPrivate: settings.AllowPrivate},
	}
	return slices.DeleteFunc(all, func(alert Alert) bool { return alert.Class == "" })
}

// shardJobs returns a job for each of count shards that has any of the subjects. They are of the same
// sort as the shard that is given.
func shardJobs(slugs []string, count int, shard run.Shard) []Job {
	var jobs []Job
	shard.Count = uint64(min(count, content.MaxJobs))
	for shard.Index = 1; shard.Index <= shard.Count; shard.Index++ {
		if slices.ContainsFunc(slugs, shard.Has) {
			jobs = append(jobs, Job{Target: fmt.Sprintf("%d/%d", shard.Index, shard.Count), Folder: shard.Folder()})
		}
	}
	return jobs
}
