package snapshot

import (
	"fmt"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// The names and versions of the format that this release writes. It reads every Version from 1.
const (
	Context         = "PASSPORT_TRUST_SNAPSHOT_V1"
	Version         = 2
	PassportVersion = "0.1"
)

// IDLength is the number of hex digits in a snapshot's id.
const IDLength = 32

// These are the bounds of a snapshot. Every list in a snapshot is bounded, which keeps the
// canonical form under MaxSize whatever the receipts hold.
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
	Sequence int    `json:"sequence"` // among its subject's snapshots, from 1
	KeyID    string `json:"keyId"`
	// IssuedAt is the issuer's claim.
	IssuedAt string              `json:"issuedAt"`
	Policies reputation.Policies `json:"policyVersions"`
}

// Time returns the claimed time of issue.
func (i Issue) Time() (time.Time, error) {
	issuedAt, err := canon.ParseTime(i.IssuedAt)
	if err != nil {
		return issuedAt, fmt.Errorf("$.issuedAt: %w", err)
	}
	return issuedAt, nil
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

	// canonical is set if [State.Snapshot] composed the snapshot, and saves writing it again.
	canonical []byte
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
func (r Root) Head() merkle.Head {
	return merkle.Head{Size: r.TreeSize, Root: r.Hash}
}

// Evidence is the receipts that the passport follows from: an agent's identity and
// ownership, an engine's verifications, or a service's observations. Each is named
// and proven to be in the log; passport.json and the log's packs have their text.
type Evidence struct {
	Receipts []Reference         `json:"receipts"`
	Coverage reputation.Coverage `json:"coverage"`
}

// A Reference names one receipt, and proves that it is in the epoch.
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

// Offset returns how many older outcomes come before the first of Events.
func (p Proofs) Offset() int64 {
	return p.Coverage.Total - int64(len(p.Events))
}

// Canonical returns the bytes that the snapshot's JWS signs.
func (s *Snapshot) Canonical() ([]byte, error) {
	if s.canonical != nil {
		return s.canonical, nil
	}
	data, err := canon.Marshal(s)
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return data, fmt.Errorf("the snapshot has %d bytes, and the limit is %d", len(data), MaxSize)
	}
	return data, nil
}
