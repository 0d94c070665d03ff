package run

import (
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A task is what one run has to do for one subject, and what has come of it so far.
type task struct {
	*content.Subject

	// These are for an engine.
	manifestChanged bool             // the manifest is not the one that was last recorded
	dueExams        []exam.Scope     // the exams to give now
	keptResults     []*standing.Exam // the earlier results that make an exam unnecessary
	endpoint        mcp.Endpoint
	evidence        []*examEvidence // one for each of dueExams, or none

	// These are for a service.
	allowance   receipt.Bound
	observation *surface.Observation
	// confirms is the receipt that says the same, if a round can confirm it. roundID is set if one did.
	confirms *ledger.Entry
	roundID  string

	// findings are set in place of the observation for a package. Each of their sightings is recorded as
	// a task of its own, which has a release.
	findings *releaseFindings
	release  *releaseDraft

	failure error
	// flagsWithheld is set if --allow-exec and --allow-private do not count for the subject.
	flagsWithheld bool
	// untried is set if the failure is ours, and says nothing about the subject.
	untried bool
	// misconfigured is set if the operator must mend the subject's files or variables.
	misconfigured bool
	// noEvidence is set if the job that was to look at the subject left nothing that can be used.
	noEvidence bool
}

// faultyTask returns the task of a subject whose files cannot be used.
func faultyTask(slug string, fault error) *task {
	t := &task{Subject: &content.Subject{Slug: slug}}
	t.misconfigure(fault)
	return t
}

// leaveUntried notes why the subject is not contacted.
func (t *task) leaveUntried(cause error) {
	t.failure = cause
	t.untried = true
}

// misconfigure notes a fault that the operator must mend.
func (t *task) misconfigure(fault error) {
	t.leaveUntried(fault)
	t.misconfigured = true
}

// discardEvidence notes that a job's evidence cannot be used, and forgets what was read of it.
func (t *task) discardEvidence(cause error) {
	t.leaveUntried(cause)
	t.noEvidence = true
	t.observation = nil
	t.findings = nil
	t.evidence = nil
}
