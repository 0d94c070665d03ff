package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

// An Error is a failure to get a reply. Its text never holds the server's words or address,
// because either may be a secret or may echo one.
type Error struct {
	State surface.Status
	Err   error
	// HTTPStatus is the status that refused the request, or 0.
	HTTPStatus int
	// WebPage is set if the refusal came with HTML, as from a firewall in front of the server.
	WebPage bool
	// Challenges say how to authenticate or pay, by header name. Unlike the rest of the error they
	// are the server's words, so a caller checks them for secrets before it keeps them.
	Challenges map[string]string

	// cannotConnect is set if nothing listens at the address, or if we may not contact it.
	cannotConnect bool
	// broken is set if a response began, and ended before the reply.
	broken bool
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// isFinal reports whether it would be futile, or impolite, to ask the server in another way.
func (e *Error) isFinal() bool {
	return e.cannotConnect || e.State == surface.PaymentRequired || e.HTTPStatus == http.StatusTooManyRequests
}

// refusesCredentials reports a 401 or a 403. Gateways also give those for a method that they do not
// know, so neither is final.
func (e *Error) refusesCredentials() bool {
	return e.State == surface.AuthRequired || e.State == surface.Forbidden
}

// IsOutage reports whether the server gave no answer of its own. A 500 or a 501 is one, since many
// servers answer so to a message that they have no handler for.
func (e *Error) IsOutage() bool {
	lacksHandler := e.HTTPStatus == http.StatusInternalServerError || e.HTTPStatus == http.StatusNotImplemented
	return e.State == surface.Unreachable && !lacksHandler
}

func failf(state surface.Status, format string, args ...any) error {
	return &Error{State: state, Err: fmt.Errorf(format, args...)}
}

// transportError classifies a failure of the network, and takes the address out of its text.
func transportError(err error) error {
	if errors.Is(err, safehttp.ErrBlocked) {
		return &Error{State: surface.Blocked, Err: safehttp.Redact(err), cannotConnect: true}
	}
	netErr, isNetErr := errors.AsType[*net.OpError](err)
	dialFailed := isNetErr && netErr.Op == "dial"
	return &Error{State: surface.Unreachable, Err: safehttp.Redact(err), cannotConnect: dialFailed}
}

// Detail returns the [Error] in err's chain. Any other error, such as a refusal, is wrapped as a
// protocol error.
func Detail(err error) *Error {
	if detail, ok := errors.AsType[*Error](err); ok {
		return detail
	}
	return &Error{State: surface.ProtocolError, Err: err}
}

// StateOf returns the status that an error of this package stands for.
func StateOf(err error) surface.Status {
	return Detail(err).State
}

// ErrSessionLost means that the server forgot the session. What was read in one session must not
// be joined with anything read in another.
var ErrSessionLost = errors.New("the server forgot the session")

// ErrEnded means that a program exited while a request was waiting.
var ErrEnded = errors.New("the program ended before it replied")

// An ErrorCode is the code of a JSON-RPC error.
type ErrorCode int64

// The codes that this client tells apart.
const (
	methodNotFound ErrorCode = -32601
	invalidParams  ErrorCode = -32602

	// Only a server of the stateless revision gives these three.
	headerMismatch    ErrorCode = -32020
	capabilityMissing ErrorCode = -32021
	revisionRefused   ErrorCode = -32022

	// One code asks either for payment or for a visit to a URL. The error's data tells which.
	paymentOrVisit ErrorCode = -32042
)

// An RPCError is a well-formed refusal of one request. The server's message is dropped.
type RPCError struct {
	Code ErrorCode       `json:"code"`
	Data json.RawMessage `json:"data"`
}

func (e *RPCError) Error() string {
	return fmt.Sprintf("the server answered with JSON-RPC error %d", e.Code)
}

// MarshalJSON writes a refusal that we send to a server. JSON-RPC requires it to have a message.
func (e *RPCError) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"code":%d,"message":"not supported by this client"}`, e.Code), nil
}

func (e *RPCError) wantsPayment() bool {
	if e.Code != paymentOrVisit {
		return false
	}
	var data struct {
		Challenges []any `json:"challenges"`
	}
	if err := canon.ExtractLoosely(e.Data, &data); err != nil {
		return false
	}
	return len(data.Challenges) > 0
}

// IsMethodNotFound reports whether err is a server's answer that it has no such method.
func IsMethodNotFound(err error) bool {
	refusal, refused := errors.AsType[*RPCError](err)
	return refused && refusal.Code == methodNotFound
}
