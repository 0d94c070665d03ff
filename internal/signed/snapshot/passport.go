package snapshot

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/reputation"
)

// A Passport is a subject's standing in brief. It shares no type with passport.json, because that
// file may grow and these bytes are frozen. It has one of Identity, Engine and Service.
type Passport struct {
	Subject   string    `json:"agentPublicId"`
	Kind      kind.Kind `json:"kind"`
	Lifecycle string    `json:"lifecycle"`
	Identity  *Identity `json:"identity,omitzero"`
	Engine    *Engine   `json:"engine,omitzero"`
	Service   *Service  `json:"service,omitzero"`
}

// An Identity is an agent's registration. The owner is the registry's word.
type Identity struct {
	Name        string         `json:"name"`
	Owner       canon.Optional `json:"owner"`
	Domains     []string       `json:"domains"`
	Keys        []agent.Key    `json:"keys"`
	RevokedKeys int            `json:"revokedKeys"`
	KeyRevoked  bool           `json:"signedByRevokedKey"`
}

// An Engine is the results of an engine.
type Engine struct {
	DeclaredVersion string              `json:"declaredVersion"`
	ManifestHash    string              `json:"manifestHash"`
	Results         []Result            `json:"results"`
	Coverage        reputation.Coverage `json:"resultCoverage"`
}

// A Result is a tier on one benchmark.
type Result struct {
	Market      string         `json:"market"`
	BenchmarkID canon.Optional `json:"benchmarkId"`
	Tier        canon.Optional `json:"tier"` // null under a revoked key
	Lifecycle   string         `json:"lifecycle"`
	ReceiptID   string         `json:"receiptId"`
}

// A Service is what a service has shown since the last observation that differed.
type Service struct {
	URL         canon.Optional `json:"url"` // null for a command
	Status      string         `json:"status"`
	Since       string         `json:"since"`
	Fingerprint string         `json:"fingerprint"` // of the last inventory that was seen
	Projection  string         `json:"projectionVersion"`
	// LastChange is the highest class in the newest change, or null if none was seen.
	LastChange   canon.Optional `json:"lastChange"`
	LastChangeAt canon.Optional `json:"lastChangeAt"`
	KeyRevoked   bool           `json:"signedByRevokedKey"`
}

// The lifecycles that a snapshot can state, of a subject or of one result.
const (
	lifecycleCurrent    = "CURRENT"
	lifecycleStale      = "STALE"
	lifecycleRevoked    = "REVOKED"
	lifecycleObserved   = "OBSERVED"
	lifecycleRegistered = "REGISTERED"
)
