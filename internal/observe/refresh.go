package observe

import (
	"context"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/install"
)

// Refresh finds out whether a release still lists what it last did, with the dependencies that a client
// would get now. It returns nil if it does. The last observation need not have its inventory.
func (p *Package) Refresh(ctx context.Context, r *install.Release, last *surface.Observation) (*ObservedRelease, error) {
	resolution, failure := p.installer.ResolveToday(ctx, r)
	if failure != nil && last.Package.LockHash != "" {
		// It could be resolved before, so the likeliest cause is a gap in the index.
		return nil, fmt.Errorf("resolving it as of today: %w", failure)
	}
	if failure == nil {
		runtime, err := p.Runtime(ctx)
		if err != nil {
			return nil, err
		}
		if p.isKnownToRepeat(last, canon.Optional(resolution.Lock.Hash()), runtime) {
			return nil, nil
		}
	}

	observed, err := p.observeResolved(ctx, r, resolution, failure)
	if err != nil || outcomeOf(observed.Observation) == outcomeOf(last) {
		return nil, err
	}
	return observed, nil
}

// isKnownToRepeat reports whether a lock need not be run to know that it lists what was last observed. The
// same files under the same runtime are taken to list the same, unless they have the network. A failure may
// have been this machine's, so it must have been seen twice, and slowness is never taken on trust.
func (p *Package) isKnownToRepeat(last *surface.Observation, lockHash canon.Optional, runtime surface.Runtime) bool {
	if p.source.Network || TimedOut(last) {
		return false
	}
	outcome, wasSeenTwice := strings.CutSuffix(p.installer.Recall(p.runKey(lockHash, runtime)...), seenTwice)
	if last.Status != surface.Valid {
		return wasSeenTwice && outcome == outcomeOf(last)
	}
	return outcome == outcomeOf(last) || lockHash == last.Package.LockHash && runtime == last.Package.Runtime
}

// seenTwice ends the note of an outcome that came twice in a row.
const seenTwice = " twice"

// remember notes in the cache what came of running a lock.
func (p *Package) remember(seen *surface.Observation) {
	key := p.runKey(seen.Package.LockHash, seen.Package.Runtime)
	note := outcomeOf(seen)
	if strings.HasPrefix(p.installer.Recall(key...), note) {
		note += seenTwice
	}
	p.installer.Remember(note, key...)
}

// runKey names all that decides what a package lists.
func (p *Package) runKey(lockHash canon.Optional, runtime surface.Runtime) []string {
	return []string{"run", string(lockHash), runtime.String(), string(canon.Encode(p.job.target))}
}

func outcomeOf(seen *surface.Observation) string {
	return string(seen.Status) + " " + seen.Fingerprints.Passport.Value
}
