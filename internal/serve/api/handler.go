// Package api answers questions about a registry over REST and over MCP.
//
// Both read the files that a static site has, and check them with package verify, so
// neither can say anything that the site and an offline verifier would not. Only
// submitting an outcome needs more. Nothing here fetches a URL, or trusts a key, that
// a caller supplies.
package api

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/passport/passport/internal/operator/subjects"
)

// A Handler answers requests over both REST and MCP. [OverClone], [OverSite] and [Open]
// return one.
type Handler struct {
	view func(context.Context) (*view, error)
	// submit is nil unless the handler has the registry's clone and its signing key.
	submit func(ctx context.Context, compact string) (*subjects.Submission, error)
	now    func() time.Time
	// warnf gets the errors that are the operator's business, and not a caller's.
	warnf func(format string, args ...any)
}

// workSlots bounds how many answers the process makes at once. More would be no faster,
// and each answer holds several times its input in memory.
var workSlots = semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0)))

// A call is one request, with the view of the registry that answers it.
type call struct {
	*view
	handler *Handler
	// agent is the slug of the authenticated caller, or "" if the caller gave no token.
	agent string
	// releaseSlot gives up the call's work slot early, before a wait for the registry's lock.
	releaseSlot func()
}

// do answers a request. If the caller gave a token, it must be valid, whatever is asked.
func (h *Handler) do(ctx context.Context, token *string, answer func(*call) (any, error)) (any, error) {
	if err := workSlots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	releaseSlot := sync.OnceFunc(func() { workSlots.Release(1) })
	defer releaseSlot()

	current, err := h.view(ctx)
	if err != nil {
		return nil, err
	}
	c := &call{view: current, handler: h, releaseSlot: releaseSlot}
	if token != nil {
		c.agent, err = current.authenticate(ctx, *token, h.now())
		if err != nil {
			return nil, err
		}
	}
	return answer(c)
}

// Check fails unless the registry can be read, and the token, if there is one, is valid.
func (h *Handler) Check(ctx context.Context, token *string) error {
	_, err := h.do(ctx, token, func(*call) (any, error) { return nil, nil })
	return err
}
