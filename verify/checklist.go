package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// checkNames is the order of [Result.Checks].
var checkNames = []string{
	CheckFormat, CheckIssuer, CheckSubject, CheckSignature, CheckKey, CheckInclusion, CheckAnchor, CheckDisplay,
	CheckComplete,
}

// maxDetails is how many details one [Check] quotes.
const maxDetails = 3

// A checklist gathers the outcomes of a passport's checks. Most checks are made once for each
// receipt, and the worst of those outcomes is the check's. The zero value is empty.
type checklist struct {
	details map[checkState][]string
	// isOpen means that the passport claims something which could not be checked.
	isOpen   bool
	warnings []string
	// hasWitnessPolicy adds [CheckWitnesses] to the list.
	hasWitnessPolicy bool
}

type checkState struct {
	name   string
	status Status
}

func (c *checklist) record(name string, status Status, detail string) {
	if c.details == nil {
		c.details = map[checkState][]string{}
	}
	state := checkState{name: name, status: status}
	if !slices.Contains(c.details[state], detail) {
		c.details[state] = append(c.details[state], detail)
	}
}

func (c *checklist) pass(name, format string, args ...any) {
	c.record(name, Passed, fmt.Sprintf(format, args...))
}

func (c *checklist) fail(name, format string, args ...any) {
	c.record(name, Failed, fmt.Sprintf(format, args...))
}

// skip records that there was nothing to check. The passport can still be valid.
func (c *checklist) skip(name, format string, args ...any) {
	c.record(name, NotChecked, fmt.Sprintf(format, args...))
}

// leaveOpen records a claim that the caller's options give no means to check. The passport can
// then be invalid or unknown, but not valid.
func (c *checklist) leaveOpen(name, format string, args ...any) {
	c.isOpen = true
	c.skip(name, format, args...)
}

// abort fails a check that the others depend on. It marks them as not checked, so that none of them
// passes on the strength of the passport's other receipts.
func (c *checklist) abort(name, format string, args ...any) {
	c.fail(name, format, args...)
	for _, other := range checkNames {
		if other != CheckFormat {
			c.skip(other, "the %s check failed", name)
		}
	}
	c.skip(CheckWitnesses, "the %s check failed", name)
}

func (c *checklist) anyFailed() bool {
	for outcome := range c.details {
		if outcome.status == Failed {
			return true
		}
	}
	return false
}

func (c *checklist) verdict() Verdict {
	switch {
	case c.anyFailed():
		return Invalid
	case c.isOpen:
		return Unknown
	}
	return Valid
}

// checks returns the outcome of every check.
func (c *checklist) checks() []Check {
	var checks []Check
	for _, name := range checkNames {
		checks = append(checks, c.check(name))
	}
	if c.hasWitnessPolicy {
		checks = append(checks, c.check(CheckWitnesses))
	}
	if c.has(CheckExtensions, NotChecked) {
		checks = append(checks, c.check(CheckExtensions))
	}
	return checks
}

// check returns the worst outcome of one check.
func (c *checklist) check(name string) Check {
	for _, status := range []Status{Failed, NotChecked, Passed} {
		details := c.details[checkState{name: name, status: status}]
		if len(details) > 0 {
			quoted := details[:min(maxDetails, len(details))]
			return Check{Name: name, Status: status, Detail: text.Visible(strings.Join(quoted, "; "))}
		}
	}
	return Check{Name: name, Status: NotChecked, Detail: "an earlier check failed"}
}

// has reports whether a check had some outcome.
func (c *checklist) has(name string, status Status) bool {
	return len(c.details[checkState{name: name, status: status}]) > 0
}
