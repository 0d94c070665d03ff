package audit

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/verify"
)

// A Report is the outcome of an audit.
type Report struct {
	Valid    bool           `json:"valid"`
	Verdict  verify.Verdict `json:"verdict"`
	Checks   []verify.Check `json:"checks"`
	Faults   ledger.Faults  `json:"faults"`
	Warnings []string       `json:"warnings"`
	// Log is nil if there are faults, or if a later release wrote part of the log.
	Log *Log `json:"log"`
}

// A Log is the newest state of the log that an audit established.
type Log struct {
	Issuer     string            `json:"issuer"`
	Checkpoint canon.Optional    `json:"checkpoint"`
	TreeSize   int64             `json:"tree_size"`
	Unsealed   int64             `json:"unsealed"`
	Lifecycles map[string]string `json:"lifecycles"` // by subject
}

// pass records that a check has passed. A fault of that check overrides this in the report.
func (a *auditor) pass(check ledger.Check, format string, args ...any) {
	a.setResult(check, verify.Passed, fmt.Sprintf(format, args...))
}

// skip records that a check had nothing to work on. The verdict can still be valid.
func (a *auditor) skip(check ledger.Check, format string, args ...any) {
	a.setResult(check, verify.NotChecked, fmt.Sprintf(format, args...))
}

// leaveUndecided records that a claim of the registry could not be checked. The verdict is then
// unknown at best.
func (a *auditor) leaveUndecided(check ledger.Check, format string, args ...any) {
	a.undecided = true
	a.skip(check, format, args...)
}

func (a *auditor) setResult(check ledger.Check, status verify.Status, detail string) {
	a.results[check] = verify.Check{Name: string(check), Status: status, Detail: text.Visible(detail)}
}

func (a *auditor) warnf(format string, args ...any) {
	a.warnings = append(a.warnings, text.Visible(fmt.Sprintf(format, args...)))
}

// report concludes the audit. The argument is [CheckHistory] for a clone, or [CheckSite].
func (a *auditor) report(sourceCheck ledger.Check) *Report {
	checks := slices.Concat(ledger.Checks, []ledger.Check{CheckPin, CheckCompleteness, sourceCheck})
	if a.opts.Witnesses != nil {
		checks = append(checks, CheckWitnesses)
	}
	if a.opts.MaxAge > 0 {
		checks = append(checks, CheckFreshness)
	}

	report := &Report{Faults: a.faults, Warnings: a.warnings}
	for _, check := range checks {
		a.concludeCheck(check)
		report.Checks = append(report.Checks, a.results[check])
	}

	switch {
	case len(a.faults) > 0:
		report.Verdict = verify.Invalid
		return report
	case a.undecided:
		report.Verdict = verify.Unknown
	default:
		report.Verdict = verify.Valid
		report.Valid = true
	}
	if len(a.ledger.Newer) == 0 {
		report.Log = describeLog(a.ledger)
	}
	return report
}

// concludeCheck fails a check that has faults, and skips one that the audit never reached.
func (a *auditor) concludeCheck(check ledger.Check) {
	faults := 0
	for _, fault := range a.faults {
		if fault.Check == check {
			faults++
		}
	}
	if faults > 0 {
		a.setResult(check, verify.Failed, text.Count(faults, "fault"))
		return
	}
	if _, ok := a.results[check]; !ok {
		a.skip(check, "not concluded, since the log has faults")
	}
}

func describeLog(l *ledger.Ledger) *Log {
	lifecycles := map[string]string{}
	for _, slug := range l.Subjects() {
		lifecycles[slug] = string(l.Standing(slug).Lifecycle())
	}
	return &Log{
		Issuer:     l.Issuer,
		Checkpoint: l.Checkpoint(),
		TreeSize:   l.SealedSize(),
		Unsealed:   l.Unsealed(),
		Lifecycles: lifecycles,
	}
}
