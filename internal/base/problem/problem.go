// Package problem gives errors the two things a command needs to report them:
// the kind of failure, which decides the exit status, and a next step.
package problem

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// A Kind classifies a failure. Its value is the program's exit status.
type Kind int

const (
	// Invalid is a definite no: the evidence is false, missing or altered.
	Invalid Kind = 1
	// Usage is a fault in the command line or in a file that people edit.
	Usage Kind = 2
	// Unknown means that the answer could not be found out.
	Unknown Kind = 3
)

// An Error is a failure of a known kind.
type Error struct {
	Kind Kind
	Err  error
	Hint string // what to do next; may be empty
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Invalidf formats an [Invalid] error, as [fmt.Errorf] would.
func Invalidf(format string, args ...any) *Error {
	return &Error{Kind: Invalid, Err: fmt.Errorf(format, args...)}
}

// Usagef formats a [Usage] error, as [fmt.Errorf] would.
func Usagef(format string, args ...any) *Error {
	return &Error{Kind: Usage, Err: fmt.Errorf(format, args...)}
}

// Unknownf formats an [Unknown] error, as [fmt.Errorf] would.
func Unknownf(format string, args ...any) *Error {
	return &Error{Kind: Unknown, Err: fmt.Errorf(format, args...)}
}

// Hintf sets the next step and returns e.
func (e *Error) Hintf(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// KindOf returns the outermost kind in err's chain. An error that nobody
// classified, such as a failed disk, is [Unknown].
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Unknown
}

// HintOf returns the outermost hint in err's chain, if there is one.
func HintOf(err error) string {
	for {
		e, ok := errors.AsType[*Error](err)
		if !ok {
			return ""
		}
		if e.Hint != "" {
			return e.Hint
		}
		err = e.Err
	}
}

// Print reports an error and its hint to a person.
func Print(w io.Writer, program string, err error) {
	printMessage(w, program+": error", err.Error())
	hint := HintOf(err)
	if hint != "" {
		printMessage(w, program+": hint", hint)
	}
}

// Warn reports a doubt that stops nothing.
func Warn(w io.Writer, program, message string) { printMessage(w, program+": warning", message) }

// printMessage indents the later lines of a message, so that none can pose as a message of its own.
func printMessage(w io.Writer, prefix, message string) {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = text.Visible(strings.TrimPrefix(line, "  "))
	}
	fmt.Fprintf(w, "%s: %s\n", prefix, strings.Join(lines, "\n  "))
}
