package observe

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
)

// maxStderrLines has room for the message above a short stack trace.
const maxStderrLines = 20

// showableStderr returns the last lines of a program's standard error, with secrets masked.
func (j *Job) showableStderr(output string) string {
	lines := slices.DeleteFunc(j.hidden.Mask(output), func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(0, len(lines)-maxStderrLines):], "\n")
}

// A commandError is an error of [Job.Run] that has a [surface.Observation.Stderr] to show.
type commandError struct {
	err    error
	stderr string
}

func (e *commandError) Error() string { return e.err.Error() }
func (e *commandError) Unwrap() error { return e.err }

// StderrOf returns the [surface.Observation.Stderr] of an attempt that gave an error in place of an
// observation, or "".
func StderrOf(err error) string {
	if failure, ok := errors.AsType[*commandError](err); ok {
		return failure.stderr
	}
	return ""
}

// programName returns what an error may call a command's program. Of a path that is withheld, such
// as one in a home folder, that is the last element if it is plainly public.
func programName(source target.Source, resolved *target.Resolved) string {
	public := source.Target().Command[0]
	base := filepath.Base(resolved.Command[0])
	isPublic := target.Source{Command: []string{base}}.Target().Command[0] == base
	_, isHidden := resolved.Hidden.Find([]byte(base))
	if strings.Contains(public, "${") && isPublic && !isHidden {
		return base
	}
	return public
}

// FailureHint returns what may mend an observation that failed, or "". Advice on flags is kept out
// of the observation's own reason, which is published.
func FailureHint(observation *surface.Observation) string {
	switch {
	case strings.Contains(observation.Reason, safehttp.ErrTimeout.Error()), strings.Contains(observation.Reason, reasonNoAnswer):
		return "if it is only slow, a longer --timeout gives it more time"
	case strings.Contains(observation.Reason, mcp.ErrEnded.Error()) && len(observation.Subject.Command) > 0:
		return `a command gets only a few of your variables, such as PATH; if it works by hand, ` +
			`pass what it needs with --env NAME, or under "env" in its settings`
	}
	return ""
}
