package problem

import (
	"errors"
	"fmt"
)

// A Code names the reason for a refusal. Programs rely on codes, so unlike a
// message's wording they never change.
type Code string

type coded struct {
	code Code
	err  error
}

func (c *coded) Error() string { return string(c.code) + ": " + c.err.Error() }
func (c *coded) Unwrap() error { return c.err }

// Errorf formats an [Invalid] error that begins with the code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Kind: Invalid, Err: &coded{c, fmt.Errorf(format, args...)}}
}

// Unknownf is [Code.Errorf] for a question that stays open.
func (c Code) Unknownf(format string, args ...any) *Error {
	return &Error{Kind: Unknown, Err: &coded{c, fmt.Errorf(format, args...)}}
}

// CodeOf returns the outermost code in err's chain with the message that follows
// it, or else no code and the whole message.
func CodeOf(err error) (code Code, message string) {
	if c, ok := errors.AsType[*coded](err); ok {
		return c.code, c.err.Error()
	}
	return "", err.Error()
}
