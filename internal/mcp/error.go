package mcp

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/guard"
)

// A State says why a server could not be observed.
type State string

// The states of an endpoint that gave no usable reply.
const (
	AuthRequired       State = "auth_required"
	Forbidden          State = "forbidden"
	PaymentRequired    State = "payment_required"
	NotMCP             State = "not_mcp"
	UnsupportedVersion State = "unsupported_version"
	ProtocolError      State = "protocol_error"
	Truncated          State = "truncated"
	Blocked            State = "blocked"
	Unreachable        State = "unreachable"
)

// An Error is a failure to get a reply. It never holds the server's words or
// address, either of which may be or echo a secret.
type Error struct {
	State State
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func failf(s State, format string, args ...any) error {
	return &Error{s, fmt.Errorf(format, args...)}
}

// transportError classifies and redacts a failure of the network.
func transportError(err error) error {
	if errors.Is(err, guard.ErrBlocked) {
		return &Error{Blocked, guard.Redact(err)}
	}
	return &Error{Unreachable, guard.Redact(err)}
}

// StateOf returns the state that an error of this package stands for.
func StateOf(err error) State {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.State
	}
	return ProtocolError
}

// ErrSessionLost means that the server forgot the session. What was read in it
// must not be joined with anything read in another.
var ErrSessionLost = errors.New("the server forgot the session")

// An RPCError is a well-formed refusal of one request. Its message is dropped.
type RPCError struct {
	Code int64 `json:"code"`
}

func (e *RPCError) Error() string {
	return fmt.Sprintf("the server answered with JSON-RPC error %d", e.Code)
}

// JSON-RPC error codes.
const (
	MethodNotFound = -32601
	invalidParams  = -32602
)

// MarshalJSON writes the refusal that we send to a server, which needs a message.
func (e *RPCError) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"code":%d,"message":"not supported by this client"}`, e.Code), nil
}
