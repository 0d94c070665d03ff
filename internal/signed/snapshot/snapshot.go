// Package snapshot is a trust passport: all that the log says of one subject at one
// epoch, small enough to sign and hand over.
//
// A snapshot is a function of its [Issue], of its subject's receipts below the
// issue's tree size, and of which issuer keys were revoked by then. So a registry
// stores only the issue and two signatures, and derives the rest. That function is
// frozen for each [Version]: any change to its bytes would void stored signatures.
//
// A snapshot makes four commitments, each the SHA-256 of RFC 8785 bytes:
//
//	passportHash    passport
//	reputationRoot  {reputation, reputationProofs}
//	evidenceRoot    {evidence, networkValue}
//	snapshotHash    every other member, those three included
//
// The epoch's Merkle root is a fifth hash, and none of them stands in for another.
package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// What this release writes and reads.
const (
	Context         = "PASSPORT_TRUST_SNAPSHOT_V1"
	Version         = 1
	PassportVersion = "0.1"
)

// Bounds of a snapshot. Every list in one is bounded, which keeps the canonical
// form under MaxSize whatever the receipts hold.
const (
	MaxSize       = 256 << 10
	MaxProofs     = 50
	maxReferences = 20
)

// EpochRequired is the answer for a subject whose newest receipts no snapshot covers.
const EpochRequired problem.Code = "EPOCH_REQUIRED"

// An Issue is the issuer's choices in making one snapshot.
type Issue struct {
	Version  int    `json:"snapshotVersion"`
	Subject  string `json:"agentPublicId"`
	Sequence int    `json:"sequence"` // among its subject's, from 1
	KeyID    string `json:"keyId"`
	// IssuedAt is the issuer's claim.
	IssuedAt string              `json:"issuedAt"`
	Policies reputation.Policies `json:"policyVersions"`
}

// A Snapshot is what gets signed.
type Snapshot struct {
	Context string `json:"context"`
	ID      string `json:"snapshotId"`
	Issuer  string `json:"issuer"`
	Issue
	PassportVersion string `json:"passportVersion"`
	// EvidenceAsOf is the claimed time of the last receipt that changed anything here.
	EvidenceAsOf string `json:"evidenceAsOf"`
	Epoch        Epoch  `json:"epoch"`

	Passport     Passport                `json:"passport"`
	Evidence     Evidence                `json:"evidence"`
	Reputation   reputation.Reputation   `json:"reputation"`
	Proofs       Proofs                  `json:"reputationProofs"`
	NetworkValue reputation.NetworkValue `json:"networkValue"`

	Commitments

	canonical []byte // set if the snapshot was composed here
}

// Commitments are the four hashes of a snapshot.
type Commitments struct {
	PassportHash   string `json:"passportHash"`
	ReputationRoot string `json:"reputationRoot"`
	EvidenceRoot   string `json:"evidenceRoot"`
	SnapshotHash   string `json:"snapshotHash,omitempty"`
}

// An Epoch is the checkpoint that a snapshot's proofs lead to.
type Epoch struct {
	ID int `json:"epochId"`
	Root
	Checkpoint string `json:"checkpoint"`
}

// A Root is a [merkle.Head] under this format's names.
type Root struct {
	TreeSize int64       `json:"treeSize"`
	Hash     merkle.Hash `json:"merkleRoot"`
}

// Head returns the root as the log's arithmetic takes it.
func (r Root) Head() merkle.Head { return merkle.Head{Size: r.TreeSize, Root: r.Hash} }

// Evidence is the receipts that the passport follows from: an agent's identity and
// ownership, an engine's verifications, or a service's observations. Each is named
// and proven to be in the log; passport.json and the log's packs have their text.
type Evidence struct {
	Receipts []Reference         `json:"receipts"`
	Coverage reputation.Coverage `json:"coverage"`
}

// A Reference places one receipt.
type Reference struct {
	Type       receipt.Type `json:"receiptType"`
	ObservedAt string       `json:"observedAt"`
	KeyID      string       `json:"keyId"`
	KeyRevoked bool         `json:"signedByRevokedKey"`
	Proof      MerkleProof  `json:"merkleProof"`
}

// Proofs are the newest outcomes that count, oldest first.
type Proofs struct {
	Events   []EventProof        `json:"proofs"`
	Coverage reputation.Coverage `json:"coverage"`
}

// Commit returns the commitments that the rest of the snapshot gives.
func (s Snapshot) Commit() (Commitments, error) {
	_, err := s.commit()
	return s.Commitments, err
}

// commit sets the commitments, and returns the canonical snapshot. That is written once,
// and each part is then cut from it.
func (s *Snapshot) commit() ([]byte, error) {
	s.Commitments = Commitments{}
	data, err := canon.Marshal(s)
	var members map[string]json.RawMessage
	if err = cmp.Or(err, canon.Unmarshal(data, &members)); err != nil {
		return nil, err
	}
	object := func(names ...string) []byte {
		out := []byte{'{'}
		for _, name := range names {
			out = append(append(append(out, `"`+name+`":`...), members[name]...), ',')
		}
		return append(out[:len(out)-1], '}')
	}
	set := func(name string, of []byte) string {
		hash := canon.Hash(of)
		members[name] = []byte(`"` + hash + `"`)
		return hash
	}
	s.PassportHash = set("passportHash", members["passport"])
	s.ReputationRoot = set("reputationRoot", object("reputation", "reputationProofs"))
	s.EvidenceRoot = set("evidenceRoot", object("evidence", "networkValue"))
	s.SnapshotHash = set("snapshotHash", object(slices.Sorted(maps.Keys(members))...))
	return object(slices.Sorted(maps.Keys(members))...), nil
}

// Disagreement returns a member that contradicts another, or breaks a bound, or "".
func (s *Snapshot) Disagreement() string {
	covers := func(c reputation.Coverage, listed, most int) bool {
		return listed <= most && c.Included <= c.Total && c == reputation.Cover(listed, int(c.Total))
	}
	_, timeErr := s.Time()
	p := s.Passport
	for _, c := range []struct {
		member string
		agrees bool
	}{
		{"issuedAt", timeErr == nil},
		{"agentPublicId", slug.Check(s.Subject) == nil},
		{"passport.agentPublicId", p.Subject == s.Subject},
		{"passport.kind", (p.Kind == kind.Agent) == (p.Identity != nil) && (p.Kind == kind.Engine) == (p.Engine != nil) && (p.Kind == kind.Service) == (p.Service != nil)},
		{"reputation.policyVersion", s.Reputation.Policy == s.Policies.Reputation},
		{"networkValue.policyVersion", s.NetworkValue.Policy == s.Policies.NetworkValue},
		{"reputation.overall.samples", s.Reputation.Overall.Samples == s.Proofs.Coverage.Total},
		{"reputation.domainCoverage", covers(s.Reputation.DomainCoverage, len(s.Reputation.Domains), reputation.MaxListed)},
		{"networkValue.sourceCoverage", covers(s.NetworkValue.SourceCoverage, len(s.NetworkValue.Sources), reputation.MaxListed)},
		{"reputationProofs.coverage", covers(s.Proofs.Coverage, len(s.Proofs.Events), MaxProofs)},
		{"evidence.coverage", covers(s.Evidence.Coverage, len(s.Evidence.Receipts), maxReferences)},
	} {
		if !c.agrees {
			return c.member
		}
	}
	return ""
}

// Canonical returns the bytes that the snapshot's JWS signs.
func (s *Snapshot) Canonical() ([]byte, error) {
	if s.canonical != nil {
		return s.canonical, nil
	}
	data, err := canon.Marshal(s)
	if err == nil && len(data) > MaxSize {
		err = fmt.Errorf("the snapshot has %d bytes, and the limit is %d", len(data), MaxSize)
	}
	return data, err
}
