package run

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/status"
)

// A Status is what a run did about a subject.
type Status string

// The statuses of a run.
const (
	Examined  Status = "examined"
	Observed  Status = "observed"
	Recorded  Status = "recorded"  // an agent's new settings
	Skipped   Status = "skipped"   // its results stand
	NotTried  Status = "not_tried" // for want of a variable, a flag or usable evidence
	Unreached Status = "unreached"
)

// A Report is what a run did about one subject.
type Report struct {
	Subject string    `json:"subject"`
	Kind    kind.Kind `json:"kind"`
	Status  Status    `json:"status"`
	// State is that of a service's endpoint, or of an engine's that was not reached.
	State surface.Status `json:"state,omitempty"`
	Error string         `json:"error,omitempty"`
	Hint  string         `json:"hint,omitempty"`

	// ManifestRecorded is set if a changed manifest was recorded without an exam.
	ManifestRecorded bool            `json:"manifest_recorded,omitzero"`
	Results          []status.Result `json:"results,omitempty"`

	Fingerprint string             `json:"fingerprint,omitempty"`
	Comparison  *change.Comparison `json:"comparison,omitzero"`
	// ReceiptID is empty if a recent receipt says the same of the service.
	ReceiptID string `json:"receipt_id,omitempty"`

	// RevokedKeys are those that an agent's settings no longer list.
	RevokedKeys []string `json:"revoked_keys,omitempty"`

	noEvidence    bool // the job that was to observe it left none that can be used
	misconfigured bool
	unreadable    bool // readers would have refused its evidence
}

// unrecorded turns a report into that of a subject whose evidence could not be stored.
// The results that an engine got before that are kept.
func (o Report) unrecorded(cause error) Report {
	if len(o.Results) == 0 {
		o = Report{Subject: o.Subject, Kind: o.Kind, Status: NotTried}
	}
	o.Error = cause.Error()
	o.unreadable = true
	return o
}

// report says what came of a task, before anything is signed.
func (t *task) report() Report {
	o := Report{Subject: t.Slug, Kind: t.Kind, Status: Skipped, noEvidence: t.noEvidence, misconfigured: t.misconfigured}
	switch {
	case t.untried, t.failure != nil && mcp.StateOf(t.failure) == surface.Blocked:
		o.Status = NotTried
	case t.failure != nil:
		o.Status, o.State = Unreached, mcp.StateOf(t.failure)
	case len(t.evidence) > 0:
		o.Status = Examined
	case t.observation != nil:
		p := t.observation.Outline
		if o.Status, o.State, o.Fingerprint = Observed, p.Status, t.observation.Fingerprints.Passport.Value; p.Status != surface.Valid {
			o.Error = p.Reason
		}
		if !p.Conclusive {
			o.Status = Unreached
		}
	}
	if t.failure != nil {
		o.Error, o.Hint = t.failure.Error(), problem.HintOf(t.failure)
	}
	for _, e := range t.standing {
		o.Results = append(o.Results, status.ResultOf(e))
	}
	return o
}

func (o Report) recorded() bool {
	return o.Status == Examined || o.ManifestRecorded || o.ReceiptID != ""
}

func (o Report) rejected() bool {
	return slices.ContainsFunc(o.Results, func(r status.Result) bool { return r.Tier == canon.Optional(engine.Rejected) })
}

// Reports is the outcome of a run.
type Reports []Report

// Err returns the run's verdict. A recorded result is a success whatever it
// says, unless strict is set.
func (all Reports) Err(strict bool) error {
	some := func(match func(Report) bool) bool { return slices.ContainsFunc(all, match) }
	was := func(status Status) bool { return some(func(o Report) bool { return o.Status == status }) }
	switch reached := was(Examined) || was(Observed); {
	case some(func(o Report) bool { return o.misconfigured }):
		return problem.Usagef("a subject's files or variables are faulty; the others were run")
	case some(func(o Report) bool { return o.unreadable }):
		return problem.Unknownf("a subject's evidence could not be recorded; the others were run")
	case strict && some(Report.rejected):
		return problem.Invalidf("an engine is REJECTED")
	case strict && some(func(o Report) bool { return o.Comparison != nil && o.Comparison.Highest == change.Breaking }):
		return problem.Invalidf("a service has a breaking change")
	case strict && was(Unreached):
		return problem.Invalidf("a subject was not reached")
	case !reached && was(Unreached):
		return problem.Unknownf("no subject was reached")
	case !reached && !some(Report.recorded) && some(func(o Report) bool { return o.noEvidence }):
		return problem.Unknownf("there was no evidence to sign")
	case !reached && !some(Report.recorded) && was(NotTried):
		return problem.Usagef("no subject was tried")
	case strict && was(NotTried):
		return problem.Invalidf("a subject was not tried")
	}
	return nil
}
