package publish

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/operator/workspace"
)

const (
	// maxPushAttempts bounds how often a clone may lose the race to push.
	maxPushAttempts = 30
	// maxPushRefusals bounds how often a push may fail although the remote has not moved. One such
	// failure is allowed, since the push of the clone that won may still have been on its way.
	maxPushRefusals = 2
)

// ApplyAndPush catches up with the remote, runs step on top of the remote's history, and pushes the
// result. If another clone pushes first, it does all that again, so step may run many times. It
// refuses a log that has been rolled back. With no upstream it runs step once, and pushes nothing.
//
// If step rotates the key, successorID is the new key's id, and step must be able to record the
// succession again. Otherwise successorID is empty.
//
// A failure leaves the work of step in local commits. If a push landed and only its reply was lost,
// the next attempt finds those commits on the remote, and step has nothing left to do.
func ApplyAndPush(
	ctx context.Context, w *workspace.Workspace, upstream *git.Upstream, successorID string, step func() error,
) error {
	if upstream == nil {
		if err := CheckRollback(ctx, w); err != nil {
			return err
		}
		return step()
	}

	var lastTip string
	var pushErr error
	refusals := 0
	for attempt := 1; attempt <= maxPushAttempts; attempt++ {
		tip, err := catchUp(ctx, w, upstream, successorID)
		if err != nil {
			return err
		}
		if err := CheckRollback(ctx, w); err != nil {
			return err
		}
		if err := checkPulled(ctx, w, tip); err != nil {
			return err
		}

		if err := checkGenerator(ctx, w); err != nil {
			return err
		}

		if pushErr != nil && tip == lastTip {
			refusals++
		}
		if refusals == maxPushRefusals {
			break
		}
		lastTip = tip

		if err := step(); err != nil {
			return err
		}
		pushErr = upstream.Push(ctx)
		if pushErr == nil {
			return nil
		}

		w.Notef("the push to %s did not go through; trying again", upstream)
		if err := backOff(ctx, attempt); err != nil {
			return err
		}
	}
	return problem.Unknownf("pushing to %s: %w", upstream, pushErr).
		Hintf("nothing was anchored or built from the unpushed commits; run the command again once a push can succeed")
}

// pushCommitted catches up with the remote, and pushes whatever is committed here.
func pushCommitted(ctx context.Context, w *workspace.Workspace, upstream *git.Upstream) error {
	nothingToAdd := func() error { return nil }
	return ApplyAndPush(ctx, w, upstream, "", nothingToAdd)
}

// backOff waits for a random time, so that clones that have collided do not collide again. The
// longest wait grows with each attempt, up to two seconds.
func backOff(ctx context.Context, attempt int) error {
	longest := time.Duration(min(attempt, 10)) * 200 * time.Millisecond
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(rand.N(longest)):
		return nil
	}
}
