// Package anchor checks, offline, that an outside log has seen some bytes.
//
// An anchor is a Sigstore bundle (v0.3) with one Rekor hashedrekord entry and
// usually an RFC 3161 token. It shows that the bytes existed by some time. It
// does not show that nothing else was anchored too, so it cannot rule out a
// fork. Package rekor makes anchors.
package anchor

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"filippo.io/torchwood"
	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/verify"
	"github.com/sigstore/sigstore/pkg/signature"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// MaxSize bounds a bundle. They are about 4 KB.
const MaxSize = 128 << 10

// ErrUnknownLog means that an anchor is neither good nor bad to this reader.
var ErrUnknownLog = errors.New("the anchor is in a log that the trusted root does not list")

// Facts is what a verified anchor establishes, under the names that the engine
// specification gives to transparency_anchor. Rekor v2 has no UUID and signs
// no time, so those are null for it.
type Facts struct {
	Provider      string     `json:"provider"`
	UUID          *string    `json:"uuid"`
	LogIndex      int64      `json:"log_index"`
	IntegratedAt  *time.Time `json:"integrated_at"`  // from Rekor's signed entry timestamp
	TimestampedAt *time.Time `json:"timestamped_at"` // from the RFC 3161 token
	PayloadSHA256 string     `json:"payload_sha256"`
	LogURL        string     `json:"transparency_log_url"`
}

// ExistedBy returns the best proven time. That is the token's, if there is one:
// Rekor v1 keeps its time outside the Merkle leaf, where it could change unseen.
func (f *Facts) ExistedBy() time.Time {
	if f.TimestampedAt != nil {
		return *f.TimestampedAt
	}
	return *f.IntegratedAt
}

// ClockSkew is how far apart two honest clocks may be.
const ClockSkew = 5 * time.Minute

// Doubt says what is odd about a claimed time, given the anchor, or returns "".
// An outage delays anchors too, so this is a warning and never a failure.
func (f *Facts) Doubt(claimed time.Time) string {
	const lateAfter = 24 * time.Hour
	var doubt string
	switch gap := f.ExistedBy().Sub(claimed); {
	case gap > lateAfter:
		doubt = "claims %s but was anchored only at %s; nothing shows that it existed before then"
	case gap < -ClockSkew:
		doubt = "claims %s but already existed at %s, so the claimed time is wrong"
	default:
		return ""
	}
	return fmt.Sprintf(doubt, claimed.Format(time.RFC3339), f.ExistedBy().Format(time.RFC3339))
}

// Verify checks that a bundle anchors artifact, signed by key, in a log that r
// trusts: the signature, the entry's match with all three, the inclusion proof,
// and every time that the result reports.
func (r *Root) Verify(data, artifact []byte, key *ecdsa.PublicKey) (*Facts, error) {
	facts, err := r.verify(data, artifact, key)
	if err != nil && !errors.Is(err, ErrUnknownLog) {
		return nil, fmt.Errorf("the anchor does not verify: %s", text.Visible(err.Error()))
	}
	return facts, err
}

func (r *Root) verify(data, artifact []byte, key *ecdsa.PublicKey) (*Facts, error) {
	var b bundle.Bundle
	if err := b.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	material := b.GetVerificationMaterial()
	if len(material.GetTlogEntries()) != 1 || material.GetPublicKey() == nil || material.GetTlogEntries()[0].GetInclusionProof() == nil {
		return nil, errors.New("want a public key and one log entry with its inclusion proof")
	}
	digest := canon.Hash(artifact)
	if anchored := hex.EncodeToString(b.GetMessageSignature().GetMessageDigest().GetDigest()); anchored != digest {
		return nil, fmt.Errorf("it is for the bytes with hash %.64s, not %s", anchored, digest)
	}
	entry := material.GetTlogEntries()[0]
	if entry.GetKindVersion().GetKind() != "hashedrekord" {
		return nil, errors.New("the log entry is not a hashedrekord")
	}
	log, known := r.Logs()[hex.EncodeToString(entry.GetLogId().GetKeyId())]
	if !known {
		return nil, ErrUnknownLog
	}

	isV1 := entry.GetKindVersion().GetVersion() == "0.0.1"
	hasToken := len(material.GetTimestampVerificationData().GetRfc3161Timestamps()) > 0
	if !isV1 && entry.GetLogIndex() != entry.GetInclusionProof().GetLogIndex() {
		return nil, errors.New("the entry's index is not the one that is proven")
	}
	options := []verify.VerifierOption{verify.WithTransparencyLog(1)}
	if isV1 {
		options = append(options, verify.WithIntegratedTimestamps(1))
	}
	if hasToken || !isV1 {
		options = append(options, verify.WithSignedTimestamps(1))
	}
	verifier, err := verify.NewVerifier(root.TrustedMaterialCollection{r.material, onlyKey(key)}, options...)
	if err != nil {
		return nil, err
	}
	result, err := verifier.Verify(&b, verify.NewPolicy(verify.WithArtifact(bytes.NewReader(artifact)), verify.WithKey()))
	if err != nil {
		return nil, err
	}

	f := &Facts{Provider: "sigstore-rekor", LogIndex: entry.GetLogIndex(), PayloadSHA256: digest}
	for _, t := range result.VerifiedTimestamps {
		at := new(t.Timestamp.UTC().Truncate(time.Second))
		if t.Type == "Tlog" {
			f.IntegratedAt = at
		} else {
			f.TimestampedAt = at
		}
	}
	base := strings.TrimSuffix(log.BaseURL, "/")
	if isV1 {
		leaf := tlog.RecordHash(entry.GetCanonicalizedBody())
		f.UUID = new(hex.EncodeToString(leaf[:]))
		f.LogURL = base + "/api/v1/log/entries/" + *f.UUID
	} else {
		// Version 2 has no look-up; the nearest thing is the entry's tile.
		tile := tlog.Tile{H: torchwood.TileHeight, L: -1, N: f.LogIndex / torchwood.TileWidth, W: torchwood.TileWidth}
		f.LogURL = base + "/api/v2/" + torchwood.TilePath(tile)
	}
	return f, nil
}

// onlyKey trusts one key, whatever hint the bundle gives.
func onlyKey(key *ecdsa.PublicKey) root.TrustedMaterial {
	return root.NewTrustedPublicKeyMaterial(func(string) (root.TimeConstrainedVerifier, error) {
		verifier, err := signature.LoadECDSAVerifier(key, crypto.SHA256)
		if err != nil {
			return nil, err
		}
		return root.NewExpiringKey(verifier, time.Time{}, time.Time{}), nil
	})
}
