// Package rekor makes anchors: it submits a hash to a Rekor log, has the
// signature timestamped, and returns the Sigstore bundle.
//
// Only a hash, a signature and a public key leave the machine. Submitting the
// same signature again finds the first entry and makes no second one, so a lost
// reply needs no record of what was tried.
package rekor

import (
	"bytes"
	"context"
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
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

// Public is Sigstore's public service.
var Public = content.Anchor{
	Log:          content.RekorV1,
	URL:          "https://rekor.sigstore.dev",
	TimestampURL: "https://timestamp.sigstore.dev/api/v1/timestamp",
}

const (
	// attemptTimeout allows for Rekor v2, which answers only once the entry is
	// under a checkpoint: that can take 11 s.
	attemptTimeout = 20 * time.Second
	anchorTimeout  = 90 * time.Second
	maxReplySize   = 4 << 20
)

// A Client anchors in one log. It may be used concurrently.
type Client struct {
	config content.Anchor
	root   *anchor.Root
	http   *http.Client
}

// NewClient returns a client that accepts only anchors that verify under root.
// The operator chose the log, so it may be on a private network or behind a proxy.
func NewClient(config content.Anchor, root *anchor.Root) *Client {
	retrying := safehttp.Retrying(&http.Client{Timeout: attemptTimeout})
	return &Client{config, root, &http.Client{Transport: strict{retrying.Transport}}}
}

// An entry is what a log is told.
type entry struct {
	digest, signature, publicKey []byte // the key in PKIX DER
}

// Anchor returns a checked bundle, in canonical form, for a signed artifact.
func (c *Client) Anchor(ctx context.Context, artifact, signature []byte, key keyring.Public) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, anchorTimeout)
	defer cancel()
	digest := sha256.Sum256(artifact)
	publicKey, err := x509.MarshalPKIXPublicKey(key.Issuer)
	if err != nil {
		return nil, err
	}
	material := &protobundle.VerificationMaterial{
		Content: &protobundle.VerificationMaterial_PublicKey{PublicKey: &protocommon.PublicKeyIdentifier{Hint: key.ID}},
	}
	if c.config.TimestampURL != "" {
		if material.TimestampVerificationData, err = c.timestamp(ctx, signature); err != nil {
			return nil, fmt.Errorf("%s: %w", c.config.TimestampURL, err)
		}
	}
	submit := c.submitV1
	if c.config.Log == content.RekorV2 {
		submit = c.submitV2
	}
	logged, err := submit(ctx, entry{digest[:], signature, publicKey})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.config.URL, err)
	}
	material.TlogEntries = []*protorekor.TransparencyLogEntry{logged}

	bundle, err := protojson.Marshal(&protobundle.Bundle{
		MediaType:            "application/vnd.dev.sigstore.bundle.v0.3+json",
		VerificationMaterial: material,
		Content: &protobundle.Bundle_MessageSignature{MessageSignature: &protocommon.MessageSignature{
			MessageDigest: &protocommon.HashOutput{Algorithm: protocommon.HashAlgorithm_SHA2_256, Digest: digest[:]},
			Signature:     signature,
		}},
	})
	if err != nil {
		return nil, err
	}
	if len(bundle) > anchor.MaxSize/2 { // leaving room for indentation
		return nil, fmt.Errorf("%s: the anchor is too large to store", c.config.URL)
	}
	if _, err := c.root.Verify(bundle, artifact, key.Issuer); err != nil {
		return nil, fmt.Errorf("%s: %w", c.config.URL, err)
	}
	return canon.Transform(bundle)
}

// timestamp gets an RFC 3161 token over the signature, as Sigstore does.
func (c *Client) timestamp(ctx context.Context, signature []byte) (*protobundle.TimestampVerificationData, error) {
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
	return &protobundle.TimestampVerificationData{Rfc3161Timestamps: []*protocommon.RFC3161SignedTimestamp{{SignedTimestamp: token}}}, nil
}

func (c *Client) request(ctx context.Context, method, url, contentType string, body []byte) ([]byte, http.Header, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, nil, describe(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusConflict {
		return nil, resp.Header, statusError(resp.StatusCode)
	}
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, nil, describe(err)
	}
	return data, resp.Header, nil
}

var errMalformed = errors.New("the reply is malformed")

type statusError int

func (s statusError) Error() string { return fmt.Sprintf("HTTP %d", int(s)) }

// describe keeps a server's words out of the operator's logs.
func describe(err error) error {
	if status, ok := errors.AsType[statusError](err); ok {
		return status
	}
	return safehttp.Redact(err)
}

// strict bounds replies, and fails on any status but success and "already there".
type strict struct{ next http.RoundTripper }

func (s strict) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := s.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode/100 != 2 && resp.StatusCode != http.StatusConflict {
		resp.Body.Close()
		return nil, statusError(resp.StatusCode)
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxReplySize)
	return resp, nil
}
