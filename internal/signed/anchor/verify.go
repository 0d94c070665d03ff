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

// MaxSize bounds a bundle. A real one has about 4 KB.
const MaxSize = 128 << 10

// ErrUnlisted means that an anchor is neither good nor bad to this reader, whose trusted root does not
// list the anchor's log or its timestamp authority.
var ErrUnlisted = errors.New("the trusted root does not list")

var (
	errUnknownLog       = fmt.Errorf("the anchor is in a log that %w", ErrUnlisted)
	errUnknownAuthority = fmt.Errorf("the anchor's time is from a timestamp authority that %w", ErrUnlisted)
)

// Verify checks that the bundle in data anchors artifact, signed by key, in a log that r trusts.
// It applies the rules in the package comment, and reports only times that are signed.
func (r *Root) Verify(data, artifact []byte, key *ecdsa.PublicKey) (*Facts, error) {
	facts, err := r.verify(data, artifact, key)
	if errors.Is(err, ErrUnlisted) {
		return nil, err
	}
	if err != nil {
		// The library's message may quote the bundle, which anyone can have written.
		return nil, fmt.Errorf("the anchor does not verify: %s", text.Visible(err.Error()))
	}
	return facts, nil
}

func (r *Root) verify(data, artifact []byte, key *ecdsa.PublicKey) (*Facts, error) {
	digest := canon.Hash(artifact)
	anchor, err := parseAnchor(data, digest)
	if err != nil {
		return nil, err
	}
	log, ok := r.Logs()[anchor.logID]
	if !ok {
		return nil, errUnknownLog // Rule 3.
	}
	result, err := r.verifySignatures(anchor, artifact, key, anchor.timeOptions())
	if err != nil && r.hasOnlyUnlistedTokens(anchor) {
		// All the rest must still hold (rule 5).
		_, err = r.verifySignatures(anchor, artifact, key, anchor.timeOptionsWithoutToken())
		if err == nil {
			return nil, errUnknownAuthority
		}
	}
	if err != nil {
		return nil, err
	}

	facts := &Facts{Provider: "sigstore-rekor", LogIndex: anchor.logIndex, PayloadSHA256: digest}
	facts.setTimes(result.VerifiedTimestamps)
	facts.setLocation(anchor, strings.TrimSuffix(log.BaseURL, "/"))
	return facts, nil
}

// A parsedAnchor is a bundle of the right shape, with what its one log entry claims.
type parsedAnchor struct {
	bundle    *bundle.Bundle
	logID     string // in hex
	logIndex  int64
	entryBody []byte
	// proofIndex is the index in the inclusion proof. Rekor v1 counts it within a shard, so there it
	// may differ from logIndex.
	proofIndex int64
	isRekorV1  bool
	tokens     [][]byte // RFC 3161 responses
}

// parseAnchor reads a bundle that must be for the artifact with a digest (rules 1 and 2).
func parseAnchor(data []byte, digest string) (*parsedAnchor, error) {
	parsed := new(bundle.Bundle)
	if err := parsed.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	material := parsed.GetVerificationMaterial()
	entries := material.GetTlogEntries()
	if material.GetPublicKey() == nil || len(entries) != 1 || entries[0].GetInclusionProof() == nil {
		return nil, errors.New("want a public key and one log entry with its inclusion proof")
	}
	anchored := hex.EncodeToString(parsed.GetMessageSignature().GetMessageDigest().GetDigest())
	if anchored != digest {
		return nil, fmt.Errorf("it is for the bytes with hash %.64s, not %s", anchored, digest)
	}
	entry := entries[0]
	if entry.GetKindVersion().GetKind() != "hashedrekord" {
		return nil, errors.New("the log entry is not a hashedrekord")
	}
	tokens, err := parsed.Timestamps()
	if err != nil {
		return nil, err
	}
	return &parsedAnchor{
		bundle:     parsed,
		logID:      hex.EncodeToString(entry.GetLogId().GetKeyId()),
		logIndex:   entry.GetLogIndex(),
		entryBody:  entry.GetCanonicalizedBody(),
		proofIndex: entry.GetInclusionProof().GetLogIndex(),
		isRekorV1:  entry.GetKindVersion().GetVersion() == "0.0.1",
		tokens:     tokens,
	}, nil
}

// verifySignatures has sigstore-go check the signature, the entry and the times (rules 4 and 5).
func (r *Root) verifySignatures(
	anchor *parsedAnchor, artifact []byte, key *ecdsa.PublicKey, timeOptions []verify.VerifierOption,
) (*verify.VerificationResult, error) {
	// In Rekor v1 the signed entry timestamp covers the index. In Rekor v2 only the proof does.
	if !anchor.isRekorV1 && anchor.logIndex != anchor.proofIndex {
		return nil, errors.New("the entry's index is not the one that is proven")
	}

	options := append([]verify.VerifierOption{verify.WithTransparencyLog(1)}, timeOptions...)
	verifier, err := verify.NewVerifier(root.TrustedMaterialCollection{r.material, onlyKey(key)}, options...)
	if err != nil {
		return nil, err
	}
	policy := verify.NewPolicy(verify.WithArtifact(bytes.NewReader(artifact)), verify.WithKey())
	return verifier.Verify(anchor.bundle, policy)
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

func (f *Facts) setTimes(verified []verify.TimestampVerificationResult) {
	for _, timestamp := range verified {
		at := timestamp.Timestamp.UTC().Truncate(time.Second)
		if timestamp.Type == "Tlog" {
			f.IntegratedAt = &at
		} else {
			f.TimestampedAt = &at
		}
	}
}

// setLocation says where the log at baseURL shows the entry.
func (f *Facts) setLocation(anchor *parsedAnchor, baseURL string) {
	if anchor.isRekorV1 {
		leafHash := tlog.RecordHash(anchor.entryBody)
		uuid := hex.EncodeToString(leafHash[:])
		f.UUID = &uuid
		f.LogURL = baseURL + "/api/v1/log/entries/" + uuid
		return
	}
	// Rekor v2 cannot look up an entry. The nearest thing is the tile of entries that holds it.
	tile := tlog.Tile{H: torchwood.TileHeight, L: -1, N: anchor.logIndex / torchwood.TileWidth, W: torchwood.TileWidth}
	f.LogURL = baseURL + "/api/v2/" + torchwood.TilePath(tile)
}
