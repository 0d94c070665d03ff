package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/version"
	"github.com/passport/passport/internal/workflow"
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
func (r *Registry) Plan() (*Jobs, error) {
	const subjectsPerShard = 100
	slugs, err := r.slugs(nil, Shard{})
	if err != nil {
		return nil, err
	}
	jobs := new(Jobs)
	slugs = slices.DeleteFunc(slugs, func(slug string) bool {
		s, err := content.ReadSettings(r.root.FS(), slug)
		if err == nil && len(s.Command) > 0 {
			jobs.Commands = append(jobs.Commands, Job{slug, Shard{Only: slug}.folder()})
		}
		return err == nil && (len(s.Command) > 0 || s.Kind == document.KindAgent)
	})
	if len(jobs.Commands) > content.MaxJobs {
		return nil, problem.Usagef("there are %d stdio subjects, and a workflow's matrix takes %d", len(jobs.Commands), content.MaxJobs)
	}
	count := uint64(cmp.Or(r.Config.Observe.Shards, min(content.MaxJobs, 1+len(slugs)/subjectsPerShard)))
	for i := range count {
		if shard := (Shard{Index: i + 1, Count: count}); slices.ContainsFunc(slugs, shard.Has) {
			jobs.Shards = append(jobs.Shards, Job{fmt.Sprintf("%d/%d", shard.Index, count), shard.folder()})
		}
	}
	return jobs, nil
}

// A Proposal is a subject that has files and no receipt, for a reviewer to look at.
type Proposal struct {
	Subject string `json:"subject"`
	Kind    string `json:"kind"`
	// Caution says what merging it would allow.
	Caution []string `json:"caution"`
}

// Review checks all that people edit, as a run and a build would, and changes nothing.
// Where a build only warns of a faulty subject, this fails.
func (r *Registry) Review() (proposals []Proposal, err error) {
	slugs, err := content.Slugs(r.root.FS())
	if err != nil {
		return nil, err
	}
	_, err = r.benchmarks()
	for _, slug := range slugs {
		s, fault := r.reviewSubject(slug)
		if err = errors.Join(err, fault); fault == nil && len(r.Ledger.History(slug)) == 0 {
			proposals = append(proposals, Proposal{slug, s.Kind, cautions(s)})
		}
	}
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	_, err = site.New(r.root.FS(), r.Config, r.Ledger).Render(func(string, []byte) error { return nil })
	return proposals, err
}

func (r *Registry) reviewSubject(slug string) (*content.Subject, error) {
	s, err := content.ReadSubject(r.root.FS(), slug)
	switch {
	case r.Ledger.Withdrawn(slug):
		return nil, errWithdrawn(slug)
	case err != nil:
		return nil, err
	case !r.canBe(slug, s.Kind):
		return nil, errOtherKind(slug)
	}
	p := r.withoutRevoked(s)
	if err := r.checkKeys(slug, p); err != nil {
		return nil, fmt.Errorf("%s: %w", content.SubjectFile(slug), err)
	}
	for _, k := range p.Keys {
		r.keyHolders()[k.ID] = slug
	}
	return s, nil
}

func cautions(s *content.Subject) (all []string) {
	if len(s.Command) > 0 {
		all = append(all, "it runs a command")
	}
	if s.AllowPrivate {
		all = append(all, "it may be on a private network")
	}
	if observable := s.Observable(); s.Kind == document.KindService && len(observable.Variables()) > 0 {
		all = append(all, "it is sent the variables "+strings.Join(observable.Variables(), ", "))
	} else if s.Kind == document.KindEngine {
		all = append(all, strings.TrimSuffix("it uses the variables "+s.EndpointVariable()+", "+s.TokenVariable(), ", "))
	}
	if s.Owner != "" {
		all = append(all, "it claims the owner "+s.Owner)
	}
	return all
}

// WriteWorkflows replaces the workflows with this release's, and commits them.
func (r *Registry) WriteWorkflows(ctx context.Context) ([]string, error) {
	names, err := r.writeWorkflows(ctx, true)
	if err != nil {
		return nil, err
	}
	return names, r.commit(ctx, "Write the workflows of passport "+version.Number, names...)
}

func (r *Registry) writeWorkflows(ctx context.Context, replace bool) (written []string, err error) {
	files, err := workflow.Files(r.Config.Issuer, cmp.Or(r.repo.Branch(ctx), "main"))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if replace || !r.exists(name) {
			written, err = append(written, name), errors.Join(err, r.write(name, files[name]))
		}
	}
	return written, err
}
