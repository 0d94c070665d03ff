package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

// An Error is a failure to get a reply. It never holds the server's words or
// address, either of which may be or echo a secret.
type Error struct {
	State surface.Status
	Err   error
	// Status is the HTTP status that refused the request, if one did.
	Status int
	// WebPage is set if that came with HTML, as from a firewall in front of the server.
	WebPage bool
	// Challenges say how to authenticate or pay, by header name. They are the
	// server's words after all, so a caller checks them before it keeps them.
	Challenges map[string]string

	down bool // nothing listens there, so there is no point in asking another way
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func failf(s surface.Status, format string, args ...any) error {
	return &Error{State: s, Err: fmt.Errorf(format, args...)}
}

// transportError classifies and redacts a failure of the network.
func transportError(err error) error {
	if errors.Is(err, safehttp.ErrBlocked) {
		return &Error{State: surface.Blocked, Err: safehttp.Redact(err), down: true}
	}
	op, _ := errors.AsType[*net.OpError](err)
	return &Error{State: surface.Unreachable, Err: safehttp.Redact(err), down: op != nil && op.Op == "dial"}
}

// Detail returns the [Error] in err's chain, or one that stands for a refusal.
func Detail(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{State: surface.ProtocolError, Err: err}
}

// StateOf returns the state that an error of this package stands for.
func StateOf(err error) surface.Status { return Detail(err).State }

// ErrSessionLost means that the server forgot the session. What was read in it
// must not be joined with anything read in another.
var ErrSessionLost = errors.New("the server forgot the session")

// An RPCError is a well-formed refusal of one request. Its message is dropped.
type RPCError struct {
	Code int64           `json:"code"`
	Data json.RawMessage `json:"data"`
}

// wantsPayment looks at the data, since the same code also asks for a visit to a URL.
func (e *RPCError) wantsPayment() bool {
	var data struct {
		Challenges []any `json:"challenges"`
	}
	return e.Code == paymentOrVisit && canon.ExtractLoosely(e.Data, &data) == nil && len(data.Challenges) > 0
}

func (e *RPCError) Error() string {
	return fmt.Sprintf("the server answered with JSON-RPC error %d", e.Code)
}

// JSON-RPC error codes.
const (
	MethodNotFound    = -32601
	invalidParams     = -32602
	headerMismatch    = -32020
	capabilityMissing = -32021
	revisionRefused   = -32022
	paymentOrVisit    = -32042
)

// MarshalJSON writes the refusal that we send to a server, which needs a message.
func (e *RPCError) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"code":%d,"message":"not supported by this client"}`, e.Code), nil
}
