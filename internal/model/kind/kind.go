// Package kind names the kinds of subject that a registry keeps evidence about.
package kind

// A Kind says what a subject is, and so what its receipts record. It never changes,
// except to [Withdrawn].
type Kind string

// The kinds of subject.
const (
	Engine    Kind = "engine"    // It is examined on a benchmark.
	Service   Kind = "service"   // Its interface is observed.
	Agent     Kind = "agent"     // It is registered, and may sign outcomes.
	Withdrawn Kind = "withdrawn" // Only its tombstone is left.
)
