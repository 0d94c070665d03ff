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
	_ "github.com/sigstore/rekor/pkg/types/hashedrekord/v0.0.1" // the type that tle must know
)

func (c *Client) submitV1(ctx context.Context, e entry) (*protorekor.TransparencyLogEntry, error) {
	u, err := url.Parse(c.config.URL)
	if err != nil {
		return nil, err
	}
	// This is Rekor's own client, but on our transport: its constructor offers
	// no bound on a reply's size or on how long a Retry-After can stall it.
	log := entries.New(openapi.NewWithClient(u.Host, cmp.Or(u.Path, "/"), []string{u.Scheme}, c.http), strfmt.Default)

	proposal := &models.Hashedrekord{APIVersion: new("0.0.1"), Spec: models.HashedrekordV001Schema{
		Data: &models.HashedrekordV001SchemaData{Hash: &models.HashedrekordV001SchemaDataHash{
			Algorithm: new(models.HashedrekordV001SchemaDataHashAlgorithmSha256), Value: new(hex.EncodeToString(e.digest)),
		}},
		Signature: &models.HashedrekordV001SchemaSignature{
			Content:   e.signature,
			PublicKey: &models.HashedrekordV001SchemaSignaturePublicKey{Content: pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: e.publicKey})},
		},
	}}
	created, err := log.CreateLogEntryContext(ctx, entries.NewCreateLogEntryParams().WithTimeout(anchorTimeout).WithProposedEntry(proposal))
	if conflict, ok := errors.AsType[*entries.CreateLogEntryConflict](err); ok {
		uuid := path.Base(conflict.Location.String())
		found, err := log.GetLogEntryByUUIDContext(ctx, entries.NewGetLogEntryByUUIDParams().WithTimeout(anchorTimeout).WithEntryUUID(uuid))
		if err != nil {
			return nil, describeV1(err)
		}
		return convert(found.Payload)
	} else if err != nil {
		return nil, describeV1(err)
	}
	return convert(created.Payload)
}

func describeV1(err error) error {
	if errors.As(err, new(*url.Error)) {
		return describe(err)
	}
	return errMalformed
}

// convert validates first, because Rekor's converter panics on a missing member.
func convert(reply models.LogEntry) (*protorekor.TransparencyLogEntry, error) {
	for _, e := range reply {
		if e.Validate(strfmt.Default) == nil && e.Verification != nil && e.Verification.InclusionProof != nil {
			if converted, err := tle.GenerateTransparencyLogEntry(e); err == nil {
				return converted, nil
			}
		}
	}
	return nil, errMalformed
}
