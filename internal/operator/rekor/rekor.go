// Package rekor makes anchors. It submits an artifact's hash to a Rekor log, has the signature
// timestamped, and returns both answers as a Sigstore bundle.
//
// Only a hash, a signature and a public key leave the machine. Submitting the same signature again
// finds the first entry and makes no second one, so a lost reply needs no record of what was tried.
package rekor

import (
	"bytes"
	"context"
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/digitorus/timestamp"
	protobundle "github.com/sigstore/protobuf-specs/gen/pb-go/bundle/v1"
	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
)

// Public is Sigstore's public service, for a new registry that cannot get the signing config.
var Public = content.Anchor{
	Log:          content.RekorV1,
	URL:          "https://rekor.sigstore.dev",
	TimestampURL: "https://timestamp.sigstore.dev/api/v1/timestamp",
}

const (
	// attemptTimeout bounds one request. Rekor v2 answers only once the entry is under a
	// checkpoint, which can take 11 seconds.
	attemptTimeout = 20 * time.Second
	// anchorTimeout bounds all the requests for one anchor, with their retries.
	anchorTimeout = 90 * time.Second
	// authorityTimeout is the part of that which the timestamp authority may take.
	authorityTimeout = 25 * time.Second
)

// A Client anchors in one log. It may be used concurrently.
type Client struct {
	config content.Anchor
	root   *anchor.Root
	http   *http.Client

	authorityOutage atomic.Pointer[error]
}

// NewClient returns a client that accepts only the anchors that verify under root. The operator
// chose the log, so it may be on a private network or behind a proxy.
func NewClient(config content.Anchor, root *anchor.Root) *Client {
	retrying := safehttp.Retrying(&http.Client{Timeout: attemptTimeout})
	return &Client{
		config: config,
		root:   root,
		http:   &http.Client{Transport: strictTransport{next: retrying.Transport}},
	}
}

// A submission is all that a log is told about an artifact.
type submission struct {
	digest    []byte // SHA-256
	signature []byte // ASN.1 DER
	publicKey []byte // PKIX DER
}

// Anchor returns the bundle of a signed artifact, verified and in canonical form.
func (c *Client) Anchor(ctx context.Context, artifact, signature []byte, key keyring.Public) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, anchorTimeout)
	defer cancel()

	publicKey, err := x509.MarshalPKIXPublicKey(key.Issuer)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(artifact)
	entry := submission{digest: digest[:], signature: signature, publicKey: publicKey}

	timestamps, err := c.timestampIfPossible(ctx, signature)
	if err != nil {
		return nil, err
	}
	logged, err := c.submit(ctx, entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.config.URL, err)
	}

	bundle, err := marshalBundle(entry, key.ID, logged, timestamps)
	if err != nil {
		return nil, err
	}
	// A bundle is stored with indentation, for which half of the limit is kept free.
	if len(bundle) > anchor.MaxSize/2 {
		return nil, fmt.Errorf("%s: the anchor is too large to store", c.config.URL)
	}
	if _, err := c.root.Verify(bundle, artifact, key.Issuer); err != nil {
		return nil, fmt.Errorf("%s: %w", c.config.URL, err)
	}
	return canon.Transform(bundle)
}

func (c *Client) submit(ctx context.Context, entry submission) (*protorekor.TransparencyLogEntry, error) {
	if c.config.Log == content.RekorV2 {
		return c.submitV2(ctx, entry)
	}
	return c.submitV1(ctx, entry)
}

// timestampIfPossible goes without a token if the authority fails and the log signs a time itself, as
// Rekor v1 does. The anchor is then weaker, but waiting would leave the artifact with no date at all. An
// anchor in Rekor v2 proves no time without a token, so there the failure is an error.
func (c *Client) timestampIfPossible(ctx context.Context, signature []byte) (*protobundle.TimestampVerificationData, error) {
	if c.config.TimestampURL == "" || c.AuthorityOutage() != nil {
		return nil, nil
	}
	timestamps, err := c.timestamp(ctx, signature)
	if err == nil {
		return timestamps, nil
	}
	err = fmt.Errorf("%s: %w", c.config.TimestampURL, err)
	if c.config.Log == content.RekorV2 {
		return nil, err
	}
	c.authorityOutage.Store(&err)
	return nil, nil
}

// AuthorityOutage returns why the client has stopped asking for tokens, or nil if it has not.
func (c *Client) AuthorityOutage() error {
	outage := c.authorityOutage.Load()
	if outage == nil {
		return nil
	}
	return *outage
}

// timestamp gets an RFC 3161 token over the signature, as Sigstore's own clients do.
func (c *Client) timestamp(ctx context.Context, signature []byte) (*protobundle.TimestampVerificationData, error) {
	ctx, cancel := context.WithTimeout(ctx, authorityTimeout)
	defer cancel()

	query, err := timestamp.CreateRequest(bytes.NewReader(signature), &timestamp.RequestOptions{Hash: crypto.SHA256})
	if err != nil {
		return nil, err
	}
	token, _, err := c.request(ctx, http.MethodPost, c.config.TimestampURL, "application/timestamp-query", query)
	if err != nil {
		return nil, err
	}
	if _, err := timestamp.ParseResponse(token); err != nil {
		return nil, errMalformed
	}
	return &protobundle.TimestampVerificationData{
		Rfc3161Timestamps: []*protocommon.RFC3161SignedTimestamp{{SignedTimestamp: token}},
	}, nil
}

// marshalBundle returns a Sigstore bundle of version 0.3. The timestamps may be nil.
func marshalBundle(
	entry submission, keyID string,
	logged *protorekor.TransparencyLogEntry, timestamps *protobundle.TimestampVerificationData,
) ([]byte, error) {
	material := &protobundle.VerificationMaterial{
		Content: &protobundle.VerificationMaterial_PublicKey{
			PublicKey: &protocommon.PublicKeyIdentifier{Hint: keyID},
		},
		TlogEntries:               []*protorekor.TransparencyLogEntry{logged},
		TimestampVerificationData: timestamps,
	}
	signature := &protocommon.MessageSignature{
		MessageDigest: &protocommon.HashOutput{Algorithm: protocommon.HashAlgorithm_SHA2_256, Digest: entry.digest},
		Signature:     entry.signature,
	}
	return protojson.Marshal(&protobundle.Bundle{
		MediaType:            "application/vnd.dev.sigstore.bundle.v0.3+json",
		VerificationMaterial: material,
		Content:              &protobundle.Bundle_MessageSignature{MessageSignature: signature},
	})
}
