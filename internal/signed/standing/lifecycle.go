package standing

import "slices"

// A Lifecycle says whether a result still describes its subject.
type Lifecycle string

// The stages of a lifecycle.
const (
	// Current is the lifecycle of a result under the engine's newest manifest.
	Current Lifecycle = "CURRENT"
	// Stale is the lifecycle of a result under an earlier manifest.
	Stale Lifecycle = "STALE"
	// Revoked is the lifecycle of a result that a revocation follows.
	Revoked Lifecycle = "REVOKED"
	// Withdrawn is the lifecycle of a subject that has a tombstone.
	Withdrawn Lifecycle = "WITHDRAWN"
	// Observed is the lifecycle of every service, which has no result to go stale.
	Observed Lifecycle = "OBSERVED"
	// Registered is the lifecycle of every agent.
	Registered Lifecycle = "REGISTERED"
)

// isMoreCurrentThan orders the lifecycles that a result can have.
func (l Lifecycle) isMoreCurrentThan(other Lifecycle) bool {
	order := []Lifecycle{Current, Stale, Revoked}
	return slices.Index(order, l) < slices.Index(order, other)
}
