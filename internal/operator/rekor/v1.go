package rekor

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"net/url"
	"path"

	openapi "github.com/go-openapi/runtime/client"
	"github.com/go-openapi/strfmt"
	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"
	"github.com/sigstore/rekor/pkg/generated/client/entries"
	"github.com/sigstore/rekor/pkg/generated/models"
	"github.com/sigstore/rekor/pkg/tle"
	_ "github.com/sigstore/rekor/pkg/types/hashedrekord/v0.0.1" // registers the entry type for package tle
)

// submitV1 adds an entry to a Rekor v1 log, or fetches it if the log has it already.
func (c *Client) submitV1(ctx context.Context, entry submission) (*protorekor.TransparencyLogEntry, error) {
	base, err := url.Parse(c.config.URL)
	if err != nil {
		return nil, err
	}
	// This is Rekor's own client, but on our transport. Its usual constructor offers no bound on a
	// reply's size, or on how long a Retry-After header can stall it.
	transport := openapi.NewWithClient(base.Host, cmp.Or(base.Path, "/"), []string{base.Scheme}, c.http)
	log := entries.New(transport, strfmt.Default)

	create := entries.NewCreateLogEntryParams().WithTimeout(anchorTimeout).WithProposedEntry(hashedRekordV1(entry))
	created, err := log.CreateLogEntryContext(ctx, create)
	if err == nil {
		return convertV1(created.Payload)
	}
	conflict, isConflict := errors.AsType[*entries.CreateLogEntryConflict](err)
	if !isConflict {
		return nil, redactV1(err)
	}

	uuid := path.Base(conflict.Location.String())
	get := entries.NewGetLogEntryByUUIDParams().WithTimeout(anchorTimeout).WithEntryUUID(uuid)
	found, err := log.GetLogEntryByUUIDContext(ctx, get)
	if err != nil {
		return nil, redactV1(err)
	}
	return convertV1(found.Payload)
}

func hashedRekordV1(entry submission) *models.Hashedrekord {
	hash := &models.HashedrekordV001SchemaDataHash{
		Algorithm: new(models.HashedrekordV001SchemaDataHashAlgorithmSha256),
		Value:     new(hex.EncodeToString(entry.digest)),
	}
	publicKey := &models.HashedrekordV001SchemaSignaturePublicKey{
		Content: pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: entry.publicKey}),
	}
	return &models.Hashedrekord{
		APIVersion: new("0.0.1"),
		Spec: models.HashedrekordV001Schema{
			Data:      &models.HashedrekordV001SchemaData{Hash: hash},
			Signature: &models.HashedrekordV001SchemaSignature{Content: entry.signature, PublicKey: publicKey},
		},
	}
}

// redactV1 is [redact] for an error of Rekor's client. One that does not come from the transport is
// about the reply, and may quote it.
func redactV1(err error) error {
	if errors.As(err, new(*url.Error)) {
		return redact(err)
	}
	return errMalformed
}

// convertV1 returns the entry in a reply, in the form that a bundle has.
func convertV1(reply models.LogEntry) (*protorekor.TransparencyLogEntry, error) {
	for _, entry := range reply {
		// Rekor's converter panics if a member is missing.
		if err := entry.Validate(strfmt.Default); err != nil {
			continue
		}
		if entry.Verification == nil || entry.Verification.InclusionProof == nil {
			continue
		}
		converted, err := tle.GenerateTransparencyLogEntry(entry)
		if err == nil {
			return converted, nil
		}
	}
	return nil, errMalformed
}
