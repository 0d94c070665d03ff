package verify

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A Client reads the files of a static registry. It verifies nothing: pass what it
// returns to [TrustPassport], [Passport] or [Proof].
//
// An error wraps [fs.ErrNotExist] if the registry has no such thing, and is a
// [*Finding] with [CodeEpochRequired] if the subject awaits a seal.
type Client struct {
	// Read returns one file of the site, of at most limit bytes, given a path such as
	// "e/weather/bundle.json".
	Read func(ctx context.Context, path string, limit int) ([]byte, error)
}

// NewClient returns a client of the site at a URL. With a nil client it uses
// [http.DefaultClient]. Each file gets two minutes.
func NewClient(baseURL string, client *http.Client) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("verify: %s is not the URL of a site", text.Quote(baseURL))
	}
	return &Client{func(ctx context.Context, path string, limit int) ([]byte, error) {
		data, err := safehttp.Download(ctx, cmp.Or(client, http.DefaultClient), base.JoinPath(path), limit, func(err error) error { return err })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return data, nil
	}}, nil
}

// NewFSClient returns a client of a built site's folder.
func NewFSClient(site fs.FS) *Client {
	return &Client{func(_ context.Context, path string, limit int) ([]byte, error) {
		return text.ReadRaw(site, path, limit)
	}}
}

// Keys returns the key set that the site serves. Keys fetched together with a passport
// show only that the site agrees with itself: get them once, and keep them.
func (c *Client) Keys(ctx context.Context) (*Keys, error) {
	data, err := c.Read(ctx, "jwks.json", keyring.MaxJWKSSize)
	if err != nil {
		return nil, err
	}
	return ParseKeys(data)
}

func (c *Client) readOf(ctx context.Context, subject, path string, limit int) ([]byte, error) {
	if err := slug.Check(subject); err != nil {
		return nil, fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	}
	return c.Read(ctx, path, limit)
}

// Passport returns a subject's passport.json.
func (c *Client) Passport(ctx context.Context, subject string) ([]byte, error) {
	return c.readOf(ctx, subject, passport.File(subject), MaxSize)
}

// Bundle returns a subject's current bundle.
func (c *Client) Bundle(ctx context.Context, subject string) ([]byte, error) {
	data, err := c.readOf(ctx, subject, snapshot.BundleFile(subject), MaxTrustSize)
	var refusal snapshot.Refusal
	if canon.Unmarshal(data, &refusal) == nil && refusal.Error.Code == snapshot.EpochRequired {
		return nil, &Finding{CodeEpochRequired, subject + " has receipts that no snapshot covers; there is a new one once the registry seals them"}
	}
	return data, err
}

// Snapshot returns the bundle of one snapshot, current or earlier, by its id.
func (c *Client) Snapshot(ctx context.Context, subject, id string) ([]byte, error) {
	if _, err := hex.DecodeString(id); err != nil || len(id) != 32 {
		return nil, fmt.Errorf("%w: %s is not the id of a snapshot", fs.ErrNotExist, text.Quote(id))
	}
	return c.readOf(ctx, subject, snapshot.File(subject, id), MaxTrustSize)
}

func (c *Client) current(ctx context.Context, subject string) (*snapshot.Snapshot, error) {
	data, err := c.Bundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	var b struct {
		Snapshot snapshot.Snapshot `json:"snapshot"`
	}
	if err := canon.Extract(data, &b); err != nil {
		return nil, fmt.Errorf("%s: %w", snapshot.BundleFile(subject), err)
	}
	return &b.Snapshot, nil
}

// NetworkValue returns what the subject's current bundle says. [TrustClaims] has the
// same, verified.
func (c *Client) NetworkValue(ctx context.Context, subject string) (*NetworkValue, error) {
	s, err := c.current(ctx, subject)
	if err != nil {
		return nil, err
	}
	return &s.NetworkValue, nil
}

// MaxProofsPerPage is the largest limit of [Client.Proofs].
const MaxProofsPerPage = snapshot.PageSize

// Proofs returns a page with the proofs of up to limit outcomes of the current snapshot.
// Offset 0 is the oldest. Past the newest, the page has none, and so nothing for [Proof] to check.
func (c *Client) Proofs(ctx context.Context, subject string, limit int, offset int64) ([]byte, error) {
	if limit < 1 || limit > MaxProofsPerPage || offset < 0 {
		return nil, fmt.Errorf("verify: the limit is from 1 to %d, and the offset from 0", MaxProofsPerPage)
	}
	s, err := c.current(ctx, subject)
	if err != nil {
		return nil, err
	}
	page := snapshot.Page{Context: snapshot.PageContext, Subject: s.Subject, SnapshotID: s.ID, Policies: s.Policies, Epoch: s.Epoch, Offset: offset, Total: s.Proofs.Coverage.Total}
	for at := offset; at < page.Total && len(page.Events) < limit; at = offset + int64(len(page.Events)) {
		if own := at - (page.Total - int64(len(s.Proofs.Events))); own >= 0 { // which the bundle signs
			page.Events = append(page.Events, s.Proofs.Events[own:]...)
			break
		}
		var stored snapshot.Page
		data, err := c.ReadProofs(ctx)(subject, at)
		if err = cmp.Or(err, canon.Unmarshal(data, &stored)); err != nil {
			return nil, err
		}
		skip := at % snapshot.PageSize
		if stored.SnapshotID != s.ID || skip >= int64(len(stored.Events)) {
			return nil, &Finding{CodeProofsUnavailable, "the site's pages of proofs are not those of its bundle; a cache may be out of date"}
		}
		page.Events = append(page.Events, stored.Events[skip:min(int64(len(stored.Events)), skip+page.Total-int64(len(s.Proofs.Events))-at)]...)
	}
	page.Events = page.Events[:min(limit, len(page.Events))]
	return canon.Format(page)
}

// ReadProofs returns a function for [Options.ReadProofs].
func (c *Client) ReadProofs(ctx context.Context) func(subject string, offset int64) ([]byte, error) {
	return func(subject string, offset int64) ([]byte, error) {
		return c.readOf(ctx, subject, snapshot.PageFile(subject, offset), MaxTrustSize)
	}
}

// ReadPassport returns a function for [Options.ReadPassport].
func (c *Client) ReadPassport(ctx context.Context) func(subject string) ([]byte, error) {
	return func(subject string) ([]byte, error) { return c.Passport(ctx, subject) }
}

// ReadBundle returns a function for [Options.ReadBundle].
func (c *Client) ReadBundle(ctx context.Context) func(subject string) ([]byte, error) {
	return func(subject string) ([]byte, error) { return c.Bundle(ctx, subject) }
}

// ReadTile returns a function for [Options.ReadTile].
func (c *Client) ReadTile(ctx context.Context) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) { return c.Read(ctx, "log/"+path, merkle.MaxTileSize) }
}
