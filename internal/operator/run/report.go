package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Status is what a run did about a subject.
type Status string

const (
	// Examined is for an engine that was given its exams.
	Examined Status = "examined"
	// Observed is for a service that gave a conclusive answer.
	Observed Status = "observed"
	// Recorded is for an agent whose settings had changed.
	Recorded Status = "recorded"
	// Skipped is for a subject whose earlier receipts stand.
	Skipped Status = "skipped"
	// NotTried is for a subject that lacked a variable, a flag or usable evidence.
	NotTried Status = "not_tried"
	// Unreached is for a subject that was contacted, and gave no conclusive answer.
	Unreached Status = "unreached"
)

// A Report is what a run did about one subject.
type Report struct {
	Subject string    `json:"subject"`
	Kind    kind.Kind `json:"kind"`
	Status  Status    `json:"status"`
	// State is that of a service's endpoint, or that of an engine's if it was not reached.
	State surface.Status `json:"state,omitempty"`
	Error string         `json:"error,omitempty"`
	Hint  string         `json:"hint,omitempty"`

	// ManifestRecorded is set if an engine's changed manifest was recorded without an exam.
	ManifestRecorded bool            `json:"manifest_recorded,omitzero"`
	Results          []status.Result `json:"results,omitempty"`

	Fingerprint string             `json:"fingerprint,omitempty"`
	Comparison  *change.Comparison `json:"comparison,omitzero"`
	// ReceiptID is empty if a recent receipt says the same of the service. If it is a round's id,
	// Confirms is the id of the observation that the round confirms.
	ReceiptID string `json:"receipt_id,omitempty"`
	Confirms  string `json:"confirms,omitempty"`
	// MovedFrom and Bounded are as in [receipt.Observation].
	MovedFrom *surface.Target `json:"moved_from,omitzero"`
	Bounded   *receipt.Bound  `json:"bounded,omitzero"`

	// Package is the release that the report is of, and Release is as in [receipt.Observation].
	Package *surface.Package `json:"package,omitzero"`
	Release *receipt.Release `json:"release,omitzero"`
	// Releases has a report for each observation of a package. The members above are then those of the
	// last that was of the current release. Statuses has what is new in its index.
	Releases []Report       `json:"releases,omitempty"`
	Statuses []StatusChange `json:"release_statuses,omitempty"`
	// Stderr is as in [surface.Observation].
	Stderr string `json:"-"`

	// RevokedKeys has the ids of the keys that were taken out of an agent's settings.
	RevokedKeys []string `json:"revoked_keys,omitempty"`

	noEvidence    bool // as in task
	misconfigured bool // as in task
	missedRelease bool // a release of a package could not be installed
	notSignedIn   bool // no token could be got for it
	unreadable    bool // readers would have refused its evidence
}

// report says what came of a task, before anything is signed.
func (t *task) report() Report {
	report := Report{
		Subject:       t.Slug,
		Kind:          t.Kind,
		Status:        Skipped,
		noEvidence:    t.noEvidence,
		misconfigured: t.misconfigured,
		notSignedIn:   observe.IsSignInFailure(t.failure),
	}
	for _, kept := range t.keptResults {
		report.Results = append(report.Results, status.ResultOf(kept))
	}

	switch {
	case t.findings != nil:
		report.setFindings(t)
	case t.failure != nil:
		report.setFailure(t.failure, t.untried)
	case len(t.evidence) > 0:
		report.Status = Examined
	case t.observation != nil:
		report.setObservation(t.observation)
	}
	if t.lacksWithheldFlag() {
		report.Hint += "; for an imported subject, that flag counts only if you name its slug"
	}
	if t.roundID != "" {
		report.ReceiptID = t.roundID
		report.Confirms = t.confirms.ID
	}
	return report
}

func (r *Report) setFailure(failure error, untried bool) {
	r.Error = failure.Error()
	r.Hint = problem.HintOf(failure)
	r.Stderr = observe.StderrOf(failure)

	// An address that our own guard blocked was never contacted either.
	if untried || mcp.StateOf(failure) == surface.Blocked {
		r.Status = NotTried
		return
	}
	r.Status = Unreached
	r.State = mcp.StateOf(failure)
}

// setFindings counts a package as observed if anything was found out about it, even that it does not start.
func (r *Report) setFindings(t *task) {
	if t.failure != nil {
		r.setFailure(t.failure, t.untried)
	}
	r.missedRelease = len(t.findings.Failed) > 0
	r.Statuses = t.findings.Statuses
	for _, seen := range t.findings.Sightings {
		r.Releases = append(r.Releases, t.ofSighting(seen).report())
	}
	if len(r.Statuses) > 0 || len(r.Releases) > 0 || t.findings.Unchanged != "" {
		r.Status = Observed
		r.State = ""
	}
	if t.confirms != nil {
		signed := t.confirms.Observed()
		r.State = signed.Status
		r.Fingerprint = signed.Fingerprint.Value
		r.Package = signed.Package
		r.Comparison = change.New(compare.RuleVersion, nil)
	}
}

// addRelease adds the report of an observation that has been signed.
func (r *Report) addRelease(signed Report) {
	r.Releases = append(r.Releases, signed)
	if signed.Release.Current {
		r.State = signed.State
		r.Fingerprint = signed.Fingerprint
		r.Package = signed.Package
		r.Comparison = signed.Comparison
		r.ReceiptID = signed.ReceiptID
	}
}

func (r *Report) setObservation(seen *surface.Observation) {
	r.Package = seen.Package
	r.Stderr = seen.Stderr
	outline := seen.Outline
	r.Status = Observed
	if !outline.Conclusive {
		r.Status = Unreached
	}
	r.State = outline.Status
	r.Fingerprint = seen.Fingerprints.Passport.Value
	if outline.Status != surface.Valid {
		r.Error = outline.Reason
		r.Hint = observe.FailureHint(seen)
	}
	if seen.Echoed != "" {
		r.Hint = observe.EchoHint("passport", "add", r.Subject, "--allow-echo", seen.Echoed)
	}
}

// unrecorded returns the report of a subject whose evidence could not be stored. An engine keeps the
// results that it got before that.
func (r Report) unrecorded(cause error) Report {
	if len(r.Results) == 0 {
		r = Report{Subject: r.Subject, Kind: r.Kind, Status: NotTried}
	}
	r.Error = cause.Error()
	r.unreadable = true
	return r
}

// recorded reports whether the run made a receipt for the subject.
func (r Report) recorded() bool {
	return r.Status == Examined || r.ManifestRecorded || r.ReceiptID != "" || len(r.Releases)+len(r.Statuses) > 0
}

func (r Report) rejected() bool {
	return slices.ContainsFunc(r.Results, func(result status.Result) bool {
		return result.Tier == canon.Optional(engine.Rejected)
	})
}

// breaking is false of an old release, whose changes are history.
func (r Report) breaking() bool {
	if len(r.Releases) > 0 {
		return slices.ContainsFunc(r.Releases, Report.breaking)
	}
	if r.Release != nil && !r.Release.News {
		return false
	}
	return r.Comparison != nil && r.Comparison.Highest == change.Breaking
}
