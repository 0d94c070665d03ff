package reputation

// MaxListed bounds the domains and the value sources that a summary lists.
const MaxListed = 50

// A Coverage says how much of a list is there.
type Coverage struct {
	Included int64 `json:"included"`
	Total    int64 `json:"total"`
	Complete bool  `json:"complete"`
}

// NewCoverage describes a list that has some of total items.
func NewCoverage(included, total int) Coverage {
	return Coverage{Included: int64(included), Total: int64(total), Complete: included == total}
}

// A Score is the sum of some deltas, and what it rests on.
type Score struct {
	Score     int64 `json:"score"`
	Samples   int64 `json:"samples"`
	Successes int64 `json:"successes"`
	Partials  int64 `json:"partials"`
	Failures  int64 `json:"failures"`
	// SameOwner counts the samples from the subject's own owner, which move nothing.
	SameOwner int64 `json:"sameOwnerSamples"`
	// Owners counts the known owners, other than the subject's, that gave a sample.
	Owners int64 `json:"knownOwners"`
}

// A Domain is the score in one field of work.
type Domain struct {
	Domain string `json:"domain"`
	Score
}

// A Reputation is a subject's scores.
type Reputation struct {
	Policy  string `json:"policyVersion"`
	Overall Score  `json:"overall"`
	// Domains has at most [MaxListed], ordered by the most samples and then by name.
	Domains        []Domain `json:"domains"`
	DomainCoverage Coverage `json:"domainCoverage"`
}

// A Source is the value that one signer reported, under one owner.
type Source struct {
	Signer        string `json:"signer"`
	Owner         string `json:"owner,omitempty"`
	Independent   bool   `json:"independent"`
	Contributions int64  `json:"contributions"`
	Value         int64  `json:"value"`
}

// A NetworkValue is how much use others report having had from a subject. It has
// no cap, and is no measure of quality.
type NetworkValue struct {
	Policy                   string `json:"policyVersion"`
	Value                    int64  `json:"value"`
	IndependentValue         int64  `json:"independentValue"`
	Contributions            int64  `json:"contributions"`
	IndependentContributions int64  `json:"independentContributions"`
	// Sources has at most [MaxListed], ordered by the most value and then by signer.
	Sources        []Source `json:"sources"`
	SourceCoverage Coverage `json:"sourceCoverage"`
}
