package run

import (
	"context"
	"errors"
	"os"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/workspace"
)

const evidenceVersion = 1

// An evidenceFile is what a job without the key saw of one subject. It has an observation, what
// was found of a package, some exams, or the state of an engine that was not reached.
type evidenceFile struct {
	Version int    `json:"evidence_version"`
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	// SettingsHash is the hash of the subject's settings, as the job read them.
	SettingsHash string `json:"settings_hash"`

	Observation *surface.Observation `json:"observation,omitzero"`
	Findings    *releaseFindings     `json:"package,omitzero"`
	Exams       []*examEvidence      `json:"exams,omitempty"`
	Unreached   surface.Status       `json:"unreached,omitempty"`
}

func (t *task) settingsHash() string {
	return canon.Hash(t.Encode())
}

// Gather is the half of a run that needs no key. It writes what it saw of each subject to
// DIR/FOLDER/SLUG.json, where FOLDER is its shard's, and changes nothing in the registry. [Run] signs
// that evidence if [Options.From] names dir.
func Gather(ctx context.Context, w *workspace.Workspace, opts Options, dir string) (Reports, error) {
	tasks, err := schedule(w, opts)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, problem.Usagef("--out: %w", err)
	}
	out, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer out.Close()

	if err := contact(ctx, w, tasks, opts); err != nil {
		return nil, err
	}

	// A file that cannot be written does not hold back the evidence about other subjects.
	var reports Reports
	var failures []error
	for _, t := range tasks {
		report := t.report()
		reports = append(reports, report)

		shard := opts.Shard
		shard.Packages = t.Package != ""
		if len(opts.Slugs) > 0 && shard.Count == 0 {
			shard.Only = t.Slug
		}
		name := shard.evidencePath(t.Slug)

		hasNothing := report.Status == Skipped || report.Status == NotTried || t.Package != ""
		if hasNothing && t.findings == nil {
			// An earlier run's file must not pass for this one's.
			failures = append(failures, out.RemoveAll(name))
		} else {
			failures = append(failures, writeEvidence(out, name, w.Config.Issuer, t))
		}
	}
	return reports, errors.Join(failures...)
}

func writeEvidence(out *os.Root, name, issuer string, t *task) error {
	file := evidenceFile{
		Version:      evidenceVersion,
		Issuer:       issuer,
		Subject:      t.Slug,
		SettingsHash: t.settingsHash(),
		Observation:  t.observation,
		Findings:     t.findings,
		Exams:        t.evidence,
	}
	if t.failure != nil {
		file.Unreached = mcp.StateOf(t.failure)
	}
	data, err := canon.Format(file)
	if err != nil {
		return err
	}
	return disk.Write(out, name, data, 0o644)
}
