package observe

import (
	"context"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/install"
)

// Refresh finds out whether a release still lists what it last did, with the dependencies that a client
// would get now. It returns nil if it does. The last observation need not have its inventory.
//
// The same files under the same runtime are taken to list the same again. So Refresh starts nothing if
// today's dependencies are those of the last observation, or have been run on this machine with its result.
func (p *Package) Refresh(ctx context.Context, r *install.Release, last *surface.Observation) (*Sighting, error) {
	resolution, failure := p.installer.ResolveToday(ctx, r)
	// A package that was too slow once may have met a busy machine.
	if failure == nil && last.Reason != reasonNoAnswer {
		runtime, err := p.Runtime(ctx)
		if err != nil {
			return nil, err
		}
		lockHash := canon.Optional(resolution.Lock.Hash())
		isAsRecorded := lockHash == last.Package.LockHash && runtime == last.Package.Runtime
		if isAsRecorded || p.installer.Recall(p.runKey(lockHash, runtime)...) == outcomeOf(last) {
			return nil, nil
		}
	}

	sighting, err := p.observeResolved(ctx, r, resolution, failure)
	if err != nil || outcomeOf(sighting.Observation) == outcomeOf(last) {
		return nil, err
	}
	return sighting, nil
}

// remember notes in the cache what came of running a lock.
func (p *Package) remember(seen *surface.Observation) {
	p.installer.Remember(outcomeOf(seen), p.runKey(seen.Package.LockHash, seen.Package.Runtime)...)
}

// runKey names all that decides what a package lists.
func (p *Package) runKey(lockHash canon.Optional, runtime surface.Runtime) []string {
	return []string{"run", string(lockHash), runtime.String(), string(canon.Encode(p.job.target))}
}

func outcomeOf(seen *surface.Observation) string {
	return string(seen.Status) + " " + seen.Fingerprints.Passport.Value
}
