package rekor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"filippo.io/torchwood"
	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"
	"golang.org/x/mod/sumdb/tlog"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
)

// checkpointPollInterval is the time between two reads of a checkpoint that lacks an entry.
const checkpointPollInterval = 500 * time.Millisecond

// submitV2 adds an entry to a Rekor v2 log, or reads it from the tiles if the log has it already.
func (c *Client) submitV2(ctx context.Context, entry submission) (*protorekor.TransparencyLogEntry, error) {
	body, err := hashedRekordV2(entry)
	if err != nil {
		return nil, err
	}
	reply, header, err := c.request(ctx, http.MethodPost, c.apiV2()+"/log/entries", "application/json", body)
	if errors.Is(err, statusError(http.StatusConflict)) {
		return c.resolveConflictV2(ctx, header)
	}
	if err != nil {
		return nil, err
	}

	logged := new(protorekor.TransparencyLogEntry)
	decoder := protojson.UnmarshalOptions{DiscardUnknown: true}
	if err := decoder.Unmarshal(reply, logged); err != nil {
		return nil, errMalformed
	}
	return logged, nil
}

func hashedRekordV2(entry submission) ([]byte, error) {
	type object = map[string]any
	return json.Marshal(object{
		"hashedRekordRequestV002": object{
			"digest": entry.digest,
			"signature": object{
				"content": entry.signature,
				"verifier": object{
					"publicKey":  object{"rawBytes": entry.publicKey},
					"keyDetails": "PKIX_ECDSA_P256_SHA_256",
				},
			},
		},
	})
}

func (c *Client) apiV2() string {
	return strings.TrimSuffix(c.config.URL, "/") + "/api/v2"
}

// tilesURL returns where the log's checkpoint and tiles are read.
func (c *Client) tilesURL() string {
	return strings.TrimSuffix(cmp.Or(c.config.ReadURL, c.apiV2()), "/")
}

// resolveConflictV2 returns the entry that a conflict names. Rekor v2 answers a duplicate with
// nothing but its index, and has no way to look an entry up.
func (c *Client) resolveConflictV2(ctx context.Context, header http.Header) (*protorekor.TransparencyLogEntry, error) {
	const indexBits = 60 // A larger index would overflow the arithmetic of a proof.
	index, err := strconv.ParseUint(header.Get("X-Log-Index"), 10, indexBits)
	if err != nil {
		return nil, errMalformed
	}
	logged, err := c.entryFromTiles(ctx, int64(index))
	if err != nil {
		return nil, fmt.Errorf("reading the existing entry %d from %s (anchor.read_url): %w", index, c.tilesURL(), err)
	}
	return logged, nil
}

// entryFromTiles rebuilds the reply that was lost when an entry was first submitted. Nothing read
// here is trusted: the finished bundle is verified like any other.
func (c *Client) entryFromTiles(ctx context.Context, index int64) (*protorekor.TransparencyLogEntry, error) {
	tiles := merkle.TileSource(func(name string) ([]byte, error) {
		data, _, err := c.request(ctx, http.MethodGet, c.tilesURL()+"/"+name, "", nil)
		return data, err
	})
	signed, checkpoint, err := awaitCheckpoint(ctx, tiles, index)
	if err != nil {
		return nil, err
	}

	head := merkle.Head{Size: checkpoint.N, Root: checkpoint.Hash}
	hashes, err := tlog.ProveRecord(head.Size, index, tiles.Hashes(head))
	if err != nil {
		return nil, err
	}
	proof := &protorekor.InclusionProof{
		LogIndex:   index,
		RootHash:   head.Root[:],
		TreeSize:   head.Size,
		Checkpoint: &protorekor.Checkpoint{Envelope: signed},
	}
	for _, hash := range hashes {
		proof.Hashes = append(proof.Hashes, hash[:])
	}

	bodies, err := tiles.Entries(head.Size, index/torchwood.TileWidth)
	if err != nil {
		return nil, err
	}
	logID, err := c.logID(checkpoint.Origin)
	if err != nil {
		return nil, err
	}
	return &protorekor.TransparencyLogEntry{
		LogIndex:          index,
		LogId:             logID,
		InclusionProof:    proof,
		KindVersion:       &protorekor.KindVersion{Kind: "hashedrekord", Version: "0.0.2"},
		CanonicalizedBody: bodies[index%torchwood.TileWidth],
	}, nil
}

// logID returns the id that the trusted root gives to the log whose checkpoints have an origin.
func (c *Client) logID(origin string) (*protocommon.LogId, error) {
	for _, log := range c.root.Logs() {
		base, err := url.Parse(log.BaseURL)
		if err == nil && base.Hostname() == origin {
			return &protocommon.LogId{KeyId: log.ID}, nil
		}
	}
	return nil, fmt.Errorf("the entry is in a log that %w", anchor.ErrUnlisted)
}

// awaitCheckpoint polls until the log's checkpoint covers an index. It returns that checkpoint as
// the log signed it, and parsed.
func awaitCheckpoint(ctx context.Context, read merkle.TileSource, index int64) (string, torchwood.Checkpoint, error) {
	for {
		signed, err := read("checkpoint")
		if err != nil {
			return "", torchwood.Checkpoint{}, err
		}
		body, _, _ := strings.Cut(string(signed), "\n\n")
		checkpoint, err := torchwood.ParseCheckpoint(body + "\n")
		if err != nil {
			return "", torchwood.Checkpoint{}, err
		}
		if checkpoint.N > index {
			return string(signed), checkpoint, nil
		}

		select {
		case <-ctx.Done(): // The next read fails, and reports why.
		case <-time.After(checkpointPollInterval):
		}
	}
}
