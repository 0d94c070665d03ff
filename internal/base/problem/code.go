package problem

import (
	"errors"
	"fmt"
)

// A Code names the reason for a refusal. Programs rely on codes, so unlike a
// message's wording they never change.
type Code string

// A codedError is an error whose message begins with a code.
type codedError struct {
	code Code
	err  error
}

func (e *codedError) Error() string { return string(e.code) + ": " + e.err.Error() }
func (e *codedError) Unwrap() error { return e.err }

// Errorf formats an [Invalid] error that begins with the code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Kind: Invalid, Err: &codedError{code: c, err: fmt.Errorf(format, args...)}}
}

// Unknownf formats an [Unknown] error that begins with the code.
func (c Code) Unknownf(format string, args ...any) *Error {
	return &Error{Kind: Unknown, Err: &codedError{code: c, err: fmt.Errorf(format, args...)}}
}

// CodeOf returns the outermost code in err's chain, and the message that follows the code. If there
// is no code, it returns the whole message.
func CodeOf(err error) (code Code, message string) {
	if coded, ok := errors.AsType[*codedError](err); ok {
		return coded.code, coded.err.Error()
	}
	return "", err.Error()
}
