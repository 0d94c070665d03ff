package surface

import "github.com/passport/passport/internal/base/canon"

// A Package is the release that was observed, and all else that its interface may depend on. A version
// alone does not fix an interface, since the same release can list something else with other dependencies.
type Package struct {
	// PURL is the release's package URL, such as pkg:npm/%40playwright/mcp@0.0.82.
	PURL    string `json:"purl"`
	Version string `json:"version"`
	// Integrity is the digest of the release's own file, as ALGORITHM-BASE64. It is null if the index
	// has no file that can be installed without running code.
	Integrity canon.Optional `json:"integrity"`
	// PublishedAt is the index's word, and null if the index does not say.
	PublishedAt canon.Optional `json:"published_at"`
	// LockHash names the exact dependencies. It is null if they could not be resolved, or were not stored.
	LockHash canon.Optional `json:"lock_hash"`
	// ResolvedAsOf is the time up to which the dependencies could have been published, or null.
	ResolvedAsOf canon.Optional `json:"resolved_as_of"`
	Runtime      Runtime        `json:"runtime"`
	Sandbox      Sandbox        `json:"sandbox"`
	Status       ReleaseStatus  `json:"status"`
}

// A Runtime is the interpreter that ran a package.
type Runtime struct {
	Name     string `json:"name"` // "node" or "python"
	Version  string `json:"version"`
	Platform string `json:"platform"` // such as "linux/amd64"
}

func (r Runtime) String() string {
	return r.Name + " " + r.Version + " on " + r.Platform
}

// A Sandbox says what confined a package while it ran.
type Sandbox string

// The sandboxes.
const (
	Bubblewrap Sandbox = "bubblewrap"
	NoSandbox  Sandbox = "none"
)

// A ReleaseStatus is what an index says of a release.
type ReleaseStatus string

// The statuses of a release.
const (
	Listed     ReleaseStatus = "listed"
	Deprecated ReleaseStatus = "deprecated"
	// Pulled is for a release that the index has yanked, or no longer lists.
	Pulled ReleaseStatus = "pulled"
)

// Known reports whether the status is one of the three.
func (s ReleaseStatus) Known() bool {
	return s == Listed || s == Deprecated || s == Pulled
}
