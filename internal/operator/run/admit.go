package run

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

const (
	// maxEvidenceAge is how long after it was gathered evidence may be signed.
	maxEvidenceAge = 24 * time.Hour
	// maxClockSkew is how far the clock of the job that gathered it may be ahead of ours.
	maxClockSkew = 5 * time.Minute
)

// admitFile checks one file of evidence, and gives what it holds to a task. The job that wrote it is
// believed only about what the subject sent. All that follows from that is derived again here.
func admitFile(w *workspace.Workspace, t *task, fsys fs.FS, name string) error {
	data, err := text.ReadFS(fsys, name, surface.MaxSize)
	if err != nil {
		return errors.Unwrap(err) // This drops the file's name, which the caller adds.
	}
	var file evidenceFile
	if err := canon.Unmarshal(data, &file); err != nil {
		return err
	}

	if file.Version != evidenceVersion {
		return fmt.Errorf("this release reads evidence_version %d", evidenceVersion)
	}
	if file.Issuer != w.Config.Issuer || file.Subject != t.Slug {
		return errors.New("it is about another subject or registry")
	}
	if file.SettingsHash != t.settingsHash() {
		return fmt.Errorf("%s has changed since it was made", content.SubjectFile(t.Slug))
	}

	if t.Package != "" {
		return admitFindings(w, t, file.Findings)
	}
	if t.Kind == kind.Service {
		if file.Observation != nil && file.Observation.Package != nil {
			return errors.New("it is of a package")
		}
		t.observation, err = admitObservation(w, t, file.Observation)
		return err
	}
	if slices.Contains(surface.Failures, file.Unreached) {
		t.failure = &mcp.Error{State: file.Unreached, Err: errors.New("its shard did not reach it")}
		return nil
	}
	return admitExams(w, t, file.Exams)
}

// admitObservation returns an observation in which all that can be is derived again.
func admitObservation(w *workspace.Workspace, t *task, claimed *surface.Observation) (*surface.Observation, error) {
	if claimed == nil {
		return nil, errors.New("it holds no observation")
	}
	seen, err := known.Protocols.Rederive(claimed)
	if err != nil {
		return nil, err
	}
	seen.Consistency = consistency.Of(seen)
	seen = withinBudget(seen)

	source := t.Observable()
	if !t.PublishAuthenticated {
		if err := observe.CheckAnonymous(source); err != nil {
			return nil, err
		}
	}
	sameAddress := reflect.DeepEqual(seen.Subject, source.Target())
	if !sameAddress || !t.mayHaveMade(seen) {
		return nil, errors.New("it is of another address, or was made with other credentials")
	}
	if err := checkFresh(w, t.Slug, claimed.InspectedAt); err != nil {
		return nil, err
	}
	if err := observe.CheckForeign(seen, source, w.Env); err != nil {
		return nil, err
	}
	return seen, nil
}

func admitExams(w *workspace.Workspace, t *task, claims []*examEvidence) error {
	// The engine is not contacted here, so its variables need not be set. Those that are set are
	// used to check that the evidence does not give them away.
	endpoint, _ := subjects.EngineEndpoint(w.Env, t.Subject, "")

	for _, due := range t.dueExams {
		claimed := findExam(claims, due)
		if claimed == nil {
			return fmt.Errorf("it has no exam on %s; give --benchmark to both halves of a run", examName(due))
		}
		unchecked := &exam.Evidence{Result: &claimed.Payload.Result, Tools: claimed.Tools}
		evidence, err := unchecked.Rederived(t.Manifest, due)
		if err != nil {
			return err
		}
		if err := checkFresh(w, t.Slug, claimed.Payload.ObservedAt); err != nil {
			return err
		}
		if endpoint.URL != nil {
			if err := evidence.CheckEchoes(endpoint, t.Manifest); err != nil {
				return err
			}
		}
		t.evidence = append(t.evidence, newExamEvidence(evidence, claimed.Payload.ObservedAt))
	}
	return nil
}

// findExam returns the claimed result of one exam, or nil.
func findExam(claims []*examEvidence, wanted exam.Scope) *examEvidence {
	for _, claimed := range claims {
		if claimed == nil || claimed.Payload == nil {
			continue
		}
		if claimed.Payload.Market == wanted.Market && string(claimed.Payload.BenchmarkID) == wanted.BenchmarkID() {
			return claimed
		}
	}
	return nil
}

// checkFresh keeps old evidence from being signed as new, or signed twice.
func checkFresh(w *workspace.Workspace, slug, observedAt string) error {
	now := w.Now()
	observed, err := canon.ParseTime(observedAt)
	age := now.Sub(observed)
	if err != nil || age < -maxClockSkew || age > maxEvidenceAge {
		return errors.New("its time is not within the last 24 hours")
	}

	receipts := history.Own(w.Ledger, slug)
	if len(receipts) == 0 {
		return nil
	}
	last := receipts[len(receipts)-1]
	// A receipt from a clock that was far ahead must not keep out all evidence until that day comes.
	lastIsInFuture := last.Time().Sub(now) >= maxClockSkew
	isRecorded := !observed.After(last.Time()) && !lastIsInFuture
	if isRecorded || history.ConfirmedBetween(last, observed, now.Add(maxClockSkew)) {
		return errors.New("it is no newer than the subject's last receipt")
	}
	return nil
}
