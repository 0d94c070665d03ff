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

func (c *Client) submitV2(ctx context.Context, e entry) (*protorekor.TransparencyLogEntry, error) {
	type object = map[string]any
	body, err := json.Marshal(object{"hashedRekordRequestV002": object{
		"digest": e.digest,
		"signature": object{
			"content":  e.signature,
			"verifier": object{"publicKey": object{"rawBytes": e.publicKey}, "keyDetails": "PKIX_ECDSA_P256_SHA_256"},
		},
	}})
	if err != nil {
		return nil, err
	}
	reply, header, err := c.request(ctx, http.MethodPost, c.apiV2()+"/log/entries", "application/json", body)
	if errors.Is(err, statusError(http.StatusConflict)) {
		index, err := strconv.ParseUint(header.Get("X-Log-Index"), 10, 60)
		if err != nil {
			return nil, errMalformed
		}
		logged, err := c.recoverV2(ctx, int64(index))
		if err != nil {
			return nil, fmt.Errorf("reading the existing entry %d from %s (anchor.read_url): %w", index, c.readURL(), err)
		}
		return logged, nil
	} else if err != nil {
		return nil, err
	}
	logged := new(protorekor.TransparencyLogEntry)
	if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(reply, logged) != nil {
		return nil, errMalformed
	}
	return logged, nil
}

func (c *Client) apiV2() string { return strings.TrimSuffix(c.config.URL, "/") + "/api/v2" }

func (c *Client) readURL() string {
	return strings.TrimSuffix(cmp.Or(c.config.ReadURL, c.apiV2()), "/")
}

// recoverV2 rebuilds from the log's tiles the reply that was lost. Version 2
// answers a duplicate with nothing but its index, and has no look-up. Nothing
// read here is trusted: the finished bundle is verified like any other.
func (c *Client) recoverV2(ctx context.Context, index int64) (*protorekor.TransparencyLogEntry, error) {
	read := merkle.TileSource(func(path string) ([]byte, error) {
		data, _, err := c.request(ctx, http.MethodGet, c.readURL()+"/"+path, "", nil)
		return data, err
	})
	signed, checkpoint, err := awaitCheckpoint(ctx, read, index)
	if err != nil {
		return nil, err
	}
	head := merkle.Head{Size: checkpoint.N, Root: checkpoint.Hash}
	hashes, err := tlog.ProveRecord(head.Size, index, read.Hashes(head))
	if err != nil {
		return nil, err
	}
	entries, err := read.Entries(head.Size, index/torchwood.TileWidth)
	if err != nil {
		return nil, err
	}
	proof := &protorekor.InclusionProof{
		LogIndex: index, RootHash: head.Root[:], TreeSize: head.Size, Checkpoint: &protorekor.Checkpoint{Envelope: signed},
	}
	for _, h := range hashes {
		proof.Hashes = append(proof.Hashes, h[:])
	}
	for _, log := range c.root.Logs() {
		if u, err := url.Parse(log.BaseURL); err == nil && u.Hostname() == checkpoint.Origin {
			return &protorekor.TransparencyLogEntry{
				LogIndex: index, LogId: &protocommon.LogId{KeyId: log.ID}, InclusionProof: proof,
				KindVersion:       &protorekor.KindVersion{Kind: "hashedrekord", Version: "0.0.2"},
				CanonicalizedBody: entries[index%torchwood.TileWidth],
			}, nil
		}
	}
	return nil, anchor.ErrUnknownLog
}

// awaitCheckpoint polls until the log's checkpoint covers index.
func awaitCheckpoint(ctx context.Context, read merkle.TileSource, index int64) (string, torchwood.Checkpoint, error) {
	for {
		signed, err := read("checkpoint")
		if err != nil {
			return "", torchwood.Checkpoint{}, err
		}
		body, _, _ := strings.Cut(string(signed), "\n\n")
		checkpoint, err := torchwood.ParseCheckpoint(body + "\n")
		if err != nil || checkpoint.N > index {
			return string(signed), checkpoint, err
		}
		select {
		case <-ctx.Done(): // the next read reports it
		case <-time.After(500 * time.Millisecond):
		}
	}
}
