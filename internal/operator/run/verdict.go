package run

import (
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/surface"
)

// Reports has the report of each subject in a run.
type Reports []Report

// Err returns the verdict on a run. A result that was recorded is a success whatever it says, and so
// is a run that missed only some subjects. With strict, bad news and missed subjects fail it too.
func (all Reports) Err(strict bool) error {
	if all.some(func(r Report) bool { return r.misconfigured }) {
		return problem.Usagef("a subject's files or variables are faulty; the others were run")
	}
	if all.some(func(r Report) bool { return r.unreadable }) {
		return problem.Unknownf("a subject's evidence could not be recorded; the others were run")
	}
	if strict {
		if err := all.errBadNews(); err != nil {
			return err
		}
	}
	if all.some(func(r Report) bool { return r.notSignedIn }) {
		return problem.Unknownf("a subject could not be signed in to; the others were run")
	}
	if err := all.errNothingDone(); err != nil {
		return err
	}
	if strict && all.have(NotTried) {
		return problem.Invalidf("a subject was not tried")
	}
	return nil
}

// errBadNews returns the first thing that the run has learned against a subject.
func (all Reports) errBadNews() error {
	switch {
	case all.some(Report.rejected):
		return problem.Invalidf("an engine is REJECTED")
	case all.some(Report.breaking):
		return problem.Invalidf("a service has a breaking change")
	case all.have(Unreached):
		return problem.Invalidf("a subject was not reached")
	case all.some(func(r Report) bool { return r.missedRelease }):
		return problem.Invalidf("a release could not be installed")
	case all.some(func(r Report) bool { return r.Package != nil && r.State == surface.DidNotStart }):
		return problem.Invalidf("a package does not start")
	default:
		return nil
	}
}

// errNothingDone says why, if the run had subjects to reach and reached none.
func (all Reports) errNothingDone() error {
	switch {
	case all.have(Examined) || all.have(Observed):
		return nil
	case all.have(Unreached):
		return problem.Unknownf("no subject was reached")
	case all.some(Report.recorded):
		return nil
	case all.some(func(r Report) bool { return r.noEvidence }):
		return problem.Unknownf("there was no evidence to sign")
	case all.have(NotTried):
		return problem.Usagef("no subject was tried")
	default:
		return nil
	}
}

func (all Reports) some(match func(Report) bool) bool {
	return slices.ContainsFunc(all, match)
}

func (all Reports) have(wanted Status) bool {
	return all.some(func(r Report) bool { return r.Status == wanted })
}
