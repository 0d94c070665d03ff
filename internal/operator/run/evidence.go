package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// Evidence is signed only if it is this recent, allowing for two clocks.
const maxEvidenceAge, clockSkew = 24 * time.Hour, 5 * time.Minute

// An evidenceFile is what a job without the key saw of one subject.
type evidenceFile struct {
	Version int    `json:"evidence_version"`
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	// Settings is the hash of the subject's settings, as the job read them.
	Settings    string               `json:"settings_hash"`
	Observation *surface.Observation `json:"observation,omitzero"`
	Exams       []*examEvidence      `json:"exams,omitempty"`
	// Unreached is the state of an engine that gave no verdict.
	Unreached surface.Status `json:"unreached,omitempty"`
}

// An examEvidence is an exam with its time.
type examEvidence struct {
	Payload *receipt.Verification `json:"payload"` // Its header has only the time.
	Tools   []string              `json:"tools"`
	Objects [][]byte              `json:"-"`
	Reasons []string              `json:"-"`
}

func dated(e *exam.Evidence, observedAt string) *examEvidence {
	payload := &receipt.Verification{Header: receipt.Header{ObservedAt: observedAt}, Result: *e.Result}
	return &examEvidence{Payload: payload, Tools: e.Tools, Objects: e.Objects, Reasons: e.Reasons}
}

// Gather is the half of a run that needs no key. It writes what it saw to
// DIR/FOLDER/SLUG.json, for [Options.From], and changes nothing in the registry.
func Gather(ctx context.Context, w *workspace.Workspace, opts Options, dir string) (reports Reports, err error) {
	tasks, err := schedule(w, opts)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, problem.Usagef("--out: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := look(ctx, w, tasks, opts); err != nil {
		return nil, err
	}
	for _, t := range tasks {
		o, shard := t.report(), opts.Shard
		if len(opts.Slugs) > 0 && shard.Count == 0 {
			shard.Only = t.Slug
		}
		name := path.Join(shard.Folder(), t.Slug+".json")
		if reports = append(reports, o); o.Status == Skipped || o.Status == NotTried {
			err = errors.Join(err, root.RemoveAll(name)) // an earlier run's
			continue
		}
		file := evidenceFile{Version: 1, Issuer: w.Config.Issuer, Subject: t.Slug, Settings: canon.Hash(t.Encode()), Observation: t.observation, Exams: t.evidence}
		if t.failure != nil {
			file.Unreached = mcp.StateOf(t.failure)
		}
		data, formatErr := canon.Format(file)
		if err = errors.Join(err, formatErr); formatErr == nil {
			err = errors.Join(err, disk.Write(root, name, data, 0o644))
		}
	}
	return reports, err
}

// readEvidence gives each task what its own shard saw. The jobs that wrote the
// folder may have run a stranger's code, so a bad file costs only its subject.
func readEvidence(w *workspace.Workspace, tasks []*task, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return problem.Usagef("--from: %w", err)
	}
	defer root.Close()
	files, err := findEvidence(w, root.FS())
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if t.misconfigured || t.Kind == kind.Agent || t.Kind == kind.Engine && len(t.papers) == 0 {
			continue
		}
		switch names := files[t.Slug]; len(names) {
		case 0:
			err = errors.New("there is no evidence of it")
		case 1:
			if err = admit(w, t, root.FS(), names[0]); err != nil {
				err = fmt.Errorf("%s: %w", names[0], err)
			}
		default:
			err = fmt.Errorf("both %s and %s speak for it", names[0], names[1])
		}
		if err != nil {
			t.observation, t.evidence, t.failure, t.untried, t.noEvidence = nil, nil, err, true, true
		}
	}
	return nil
}

// findEvidence returns, by subject, the files that are in a folder entitled to them.
func findEvidence(w *workspace.Workspace, fsys fs.FS) (map[string][]string, error) {
	folders, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, problem.Usagef("--from: %w", err)
	}
	files := map[string][]string{}
	var count uint64
	if len(folders) > 0 && !slices.ContainsFunc(folders, fs.DirEntry.IsDir) {
		return nil, problem.Usagef("--from: it has files but no folders").Hintf(`name the folder that "run --out" was given, not one within it`)
	}
	for _, folder := range folders {
		shard, ok := shardOfFolder(folder.Name())
		if !ok || !folder.IsDir() {
			w.Warnf(`%s is not a folder that "run --out" wrote`, text.Visible(folder.Name()))
			continue
		}
		if count = cmp.Or(count, shard.Count); shard.Count != 0 && shard.Count != count {
			return nil, problem.Usagef("--from: there are shards of %d and of %d, so it is unclear which may speak for a subject", count, shard.Count).Hintf("keep those of one run")
		}
		entries, _ := fs.ReadDir(fsys, folder.Name()) // its subjects are reported as having no evidence
		for _, e := range entries {
			subject, isJSON := strings.CutSuffix(e.Name(), ".json")
			if name := path.Join(folder.Name(), e.Name()); isJSON && shard.Has(subject) {
				files[subject] = append(files[subject], name)
			} else if isJSON {
				w.Warnf("%s is ignored: that subject is not this shard's", text.Visible(name))
			}
		}
	}
	// A subject that had a job of its own is no shard's.
	for subject, names := range files {
		if own := path.Join(Shard{Only: subject}.Folder(), subject+".json"); slices.Contains(names, own) {
			files[subject] = []string{own}
		}
	}
	return files, nil
}

func admit(w *workspace.Workspace, t *task, fsys fs.FS, name string) error {
	data, err := text.ReadFS(fsys, name, surface.MaxSize)
	if err != nil {
		return errors.Unwrap(err) // the caller names the file
	}
	var file evidenceFile
	if err := canon.Unmarshal(data, &file); err != nil {
		return err
	}
	switch {
	case file.Version != 1:
		return errors.New("this release reads evidence_version 1")
	case file.Issuer != w.Config.Issuer || file.Subject != t.Slug:
		return errors.New("it is about another subject or registry")
	case file.Settings != canon.Hash(t.Encode()):
		return fmt.Errorf("%s has changed since it was made", content.SubjectFile(t.Slug))
	case t.Kind == kind.Service && file.Observation != nil:
		return admitObservation(w, t, file.Observation)
	case t.Kind == kind.Engine && slices.Contains(surface.Failures, file.Unreached):
		t.failure = &mcp.Error{State: file.Unreached, Err: errors.New("its shard did not reach it")}
		return nil
	case t.Kind == kind.Engine:
		return admitExams(w, t, file.Exams)
	}
	return errors.New("it holds no observation")
}

func admitObservation(w *workspace.Workspace, t *task, claimed *surface.Observation) (err error) {
	if t.observation, err = known.Protocols.Rederive(claimed); err != nil {
		return err
	}
	t.observation.Consistency = consistency.Of(t.observation)
	t.observation = withinBudget(t.observation)
	source := t.Observable()
	if !t.PublishAuthenticated {
		if err := observe.CheckAnonymous(source); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(t.observation.Subject, source.Target()) || t.observation.Observer.Authenticated != source.HasCredentials() {
		return errors.New("it is of another address, or was made with other credentials")
	}
	return cmp.Or(checkFresh(w, t.Slug, claimed.InspectedAt), observe.CheckForeign(t.observation, source, w.Env))
}

func admitExams(w *workspace.Workspace, t *task, claimed []*examEvidence) error {
	for _, paper := range t.papers {
		i := slices.IndexFunc(claimed, func(e *examEvidence) bool {
			return e != nil && e.Payload != nil && e.Payload.Market == paper.Market && string(e.Payload.BenchmarkID) == paper.BenchmarkID()
		})
		if i < 0 {
			return fmt.Errorf("it has no exam on %s; give --benchmark to both halves of a run", cmp.Or(paper.BenchmarkID(), paper.Market))
		}
		e, err := (&exam.Evidence{Result: &claimed[i].Payload.Result, Tools: claimed[i].Tools}).Rederived(t.Manifest, paper)
		if err = cmp.Or(err, checkFresh(w, t.Slug, claimed[i].Payload.ObservedAt)); err != nil {
			return err
		}
		// The variables that are set here are enough.
		if endpoint, _ := subjects.EngineEndpoint(w.Env, t.Subject, ""); endpoint.URL != nil {
			if err := e.CheckEchoes(endpoint, t.Manifest); err != nil {
				return err
			}
		}
		t.evidence = append(t.evidence, dated(e, claimed[i].Payload.ObservedAt))
	}
	return nil
}

// checkFresh keeps old evidence from being signed as new, or signed twice.
func checkFresh(w *workspace.Workspace, slug, observedAt string) error {
	at, err := canon.ParseTime(observedAt)
	history := w.Ledger.OwnHistory(slug)
	switch age := w.Now().Sub(at); {
	case err != nil || age < -clockSkew || age > maxEvidenceAge:
		return errors.New("its time is not within the last 24 hours")
	case len(history) == 0:
		return nil
	}
	// A receipt from a clock that was far ahead must not keep out all evidence until that day.
	last := history[len(history)-1]
	if last.ObservedAt >= observedAt && last.Time().Sub(w.Now()) < clockSkew {
		return errors.New("it is no newer than the subject's last receipt")
	}
	return nil
}
