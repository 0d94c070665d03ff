package api

import (
	"context"
	"errors"
	"io/fs"
	"net/http"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/verify"
)

// These are the reasons to refuse a request, besides the codes of an outcome and
// [snapshot.EpochRequired].
const (
	Ambiguous     problem.Code = "AMBIGUOUS" // Several states have that name.
	BadRequest    problem.Code = "BAD_REQUEST"
	BadCredential problem.Code = "BAD_CREDENTIAL"
	NoCredential  problem.Code = "AUTHENTICATION_REQUIRED"
	NotSigner     problem.Code = "NOT_THE_SIGNER"
	NotFound      problem.Code = "NOT_FOUND"
	NotKnown      problem.Code = "NOT_KNOWN"    // The log does not know of that time or version.
	NotVerified   problem.Code = "NOT_VERIFIED" // What the site served failed its checks.
	TooLarge      problem.Code = verify.CodeTooLarge
	Unavailable   problem.Code = "UNAVAILABLE"
)

func httpStatus(code problem.Code) int {
	switch code {
	case BadRequest:
		return http.StatusBadRequest
	case BadCredential:
		return http.StatusUnauthorized
	case NotFound:
		return http.StatusNotFound
	case snapshot.EpochRequired, NotVerified:
		return http.StatusConflict
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusServiceUnavailable
}

// refusal returns what a caller may be told of an error. An error without a code may
// name the operator's files, so only the operator sees its message.
func (h *Handler) refusal(err error) snapshot.Refusal {
	if finding, ok := errors.AsType[*verify.Finding](err); ok {
		return newRefusal(problem.Code(finding.Code), finding.Message)
	}
	code, message := problem.CodeOf(err)
	if code != "" {
		return newRefusal(code, text.Visible(message))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return newRefusal(NotFound, "the registry has no such subject, or the subject has no such file; "+
			"one that was withdrawn has only its passport")
	}
	if !errors.Is(err, context.Canceled) {
		h.warnf("%v", err)
	}
	return newRefusal(Unavailable, "the registry cannot be read now; this server's standard error says why")
}

func newRefusal(code problem.Code, message string) snapshot.Refusal {
	return snapshot.Refusal{Error: snapshot.Reason{Code: code, Message: message}}
}
