package safehttp

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
)

// ErrTimeout is what [Redact] makes of a deadline that has passed.
var ErrTimeout = errors.New("no complete reply in time")

// Redact replaces a failed request's error, which quotes the URL, the address and sometimes the
// peer, with one that names only the kind of failure.
func Redact(err error) error {
	var (
		dnsErr         *net.DNSError
		certificateErr *tls.CertificateVerificationError
		operationErr   *net.OpError
	)
	switch {
	case errors.Is(err, ErrBlocked):
		return blockedError()
	case errors.Is(err, errTooManyRedirects):
		return errTooManyRedirects
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		return ErrTimeout
	case errors.As(err, &dnsErr):
		return errors.New("the host name does not resolve")
	case errors.As(err, &certificateErr):
		return errors.New("the TLS certificate does not verify")
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the server does not speak HTTPS")
	case errors.As(err, &operationErr) && operationErr.Op == "dial":
		return errors.New("no connection could be made")
	default:
		return errors.New("the connection failed before the reply was complete")
	}
}
