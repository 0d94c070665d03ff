package verify

import (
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

// A Client reads the files of a static registry. It verifies nothing: pass what it returns to
// [TrustPassport], [Passport] or [Proof].
//
// An error wraps [fs.ErrNotExist] if the registry has no such thing. It is a [*Finding] with
// [CodeEpochRequired] if the subject awaits a seal.
type Client struct {
	// Read returns one file of the site, of at most limit bytes, given a path such as
	// "e/weather/bundle.json".
	Read func(ctx context.Context, path string, limit int) ([]byte, error)
}

// NewClient returns a client of the site at a URL. With a nil client it uses [http.DefaultClient].
// Each file gets two minutes.
func NewClient(baseURL string, client *http.Client) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("verify: %s is not the URL of a site", text.Quote(baseURL))
	}
	read := func(ctx context.Context, path string, limit int) ([]byte, error) {
		httpClient := client
		if httpClient == nil {
			httpClient = http.DefaultClient
		}
		unchanged := func(err error) error { return err }
		data, err := safehttp.Download(ctx, httpClient, base.JoinPath(path), limit, unchanged)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return data, nil
	}
	return &Client{Read: read}, nil
}

// NewFSClient returns a client of a built site's folder.
func NewFSClient(site fs.FS) *Client {
	read := func(_ context.Context, path string, limit int) ([]byte, error) {
		return text.ReadRaw(site, path, limit)
	}
	return &Client{Read: read}
}

// Keys returns the key set that the site serves. Keys that are fetched together with a passport
// show only that the site agrees with itself: get them once, and keep them.
func (c *Client) Keys(ctx context.Context) (*Keys, error) {
	data, err := c.Read(ctx, "jwks.json", keyring.MaxJWKSSize)
	if err != nil {
		return nil, err
	}
	return ParseKeys(data)
}

// Passport returns a subject's passport.json.
func (c *Client) Passport(ctx context.Context, subject string) ([]byte, error) {
	return c.readSubjectFile(ctx, subject, passport.File(subject), MaxSize)
}

// Bundle returns a subject's current bundle.
func (c *Client) Bundle(ctx context.Context, subject string) ([]byte, error) {
	data, err := c.readSubjectFile(ctx, subject, snapshot.BundleFile(subject), MaxTrustSize)
	if awaitsSeal(data) {
		return nil, &Finding{
			Code:    CodeEpochRequired,
			Message: subject + " has receipts that no snapshot covers; there is a new one once the registry seals them",
		}
	}
	return data, err
}

// Snapshot returns the bundle of one snapshot, current or earlier, by its id.
func (c *Client) Snapshot(ctx context.Context, subject, id string) ([]byte, error) {
	_, err := hex.DecodeString(id)
	if err != nil || len(id) != snapshot.IDLength {
		return nil, fmt.Errorf("%w: %s is not the id of a snapshot", fs.ErrNotExist, text.Quote(id))
	}
	return c.readSubjectFile(ctx, subject, snapshot.File(subject, id), MaxTrustSize)
}

// NetworkValue returns what the subject's current bundle says. [TrustClaims] has the same, verified.
func (c *Client) NetworkValue(ctx context.Context, subject string) (*NetworkValue, error) {
	current, err := c.currentSnapshot(ctx, subject)
	if err != nil {
		return nil, err
	}
	return &current.NetworkValue, nil
}

// MaxProofsPerPage is the largest limit of [Client.Proofs].
const MaxProofsPerPage = snapshot.PageSize

// Proofs returns a page with the proofs of up to limit outcomes of the current snapshot. Offset 0
// is the oldest. Past the newest, the page has none, and so nothing for [Proof] to check.
func (c *Client) Proofs(ctx context.Context, subject string, limit int, offset int64) ([]byte, error) {
	if limit < 1 || limit > MaxProofsPerPage || offset < 0 {
		return nil, fmt.Errorf("verify: the limit is from 1 to %d, and the offset from 0", MaxProofsPerPage)
	}
	current, err := c.currentSnapshot(ctx, subject)
	if err != nil {
		return nil, err
	}
	page := snapshot.Page{
		Context:    snapshot.PageContext,
		Subject:    current.Subject,
		SnapshotID: current.ID,
		Policies:   current.Policies,
		Epoch:      current.Epoch,
		Offset:     offset,
		Total:      current.Proofs.Coverage.Total,
	}
	for next := offset; next < page.Total && len(page.Events) < limit; {
		proofs, err := c.proofsFrom(ctx, subject, current, next)
		if err != nil {
			return nil, err
		}
		page.Events = append(page.Events, proofs...)
		next += int64(len(proofs))
	}
	page.Events = page.Events[:min(limit, len(page.Events))]
	return canon.Format(page)
}

// proofsFrom returns at least one proof, beginning at an offset below the snapshot's total. The
// newest come from the snapshot, which is signed, and only older ones from the site's pages.
func (c *Client) proofsFrom(
	ctx context.Context, subject string, current *snapshot.Snapshot, offset int64,
) ([]snapshot.EventProof, error) {
	firstSigned := current.Proofs.Offset()
	if offset >= firstSigned {
		return current.Proofs.Events[offset-firstSigned:], nil
	}

	data, err := c.ReadProofs(ctx)(subject, offset)
	if err != nil {
		return nil, err
	}
	var stored snapshot.Page
	if err := canon.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	start := offset % snapshot.PageSize
	if stored.SnapshotID != current.ID || start >= int64(len(stored.Events)) {
		return nil, &Finding{
			Code:    CodeProofsUnavailable,
			Message: "the site's pages of proofs are not those of its bundle; a cache may be out of date",
		}
	}
	proofs := stored.Events[start:]
	return proofs[:min(int64(len(proofs)), firstSigned-offset)], nil
}

// ReadProofs returns a function for [Options.ReadProofs].
func (c *Client) ReadProofs(ctx context.Context) func(subject string, offset int64) ([]byte, error) {
	return func(subject string, offset int64) ([]byte, error) {
		return c.readSubjectFile(ctx, subject, snapshot.PageFile(subject, offset), MaxTrustSize)
	}
}

// ReadPassport returns a function for [Options.ReadPassport].
func (c *Client) ReadPassport(ctx context.Context) func(subject string) ([]byte, error) {
	return func(subject string) ([]byte, error) {
		return c.Passport(ctx, subject)
	}
}

// ReadBundle returns a function for [Options.ReadBundle].
func (c *Client) ReadBundle(ctx context.Context) func(subject string) ([]byte, error) {
	return func(subject string) ([]byte, error) {
		return c.Bundle(ctx, subject)
	}
}

// ReadTile returns a function for [Options.ReadTile].
func (c *Client) ReadTile(ctx context.Context) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		return c.Read(ctx, "log/"+path, merkle.MaxTileSize)
	}
}

// readSubjectFile reads a file whose path was made from a subject. It refuses a subject that is not
// a slug, which could lead the path out of the subject's folder.
func (c *Client) readSubjectFile(ctx context.Context, subject, path string, limit int) ([]byte, error) {
	if err := slug.Check(subject); err != nil {
		return nil, fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	}
	return c.Read(ctx, path, limit)
}

// currentSnapshot returns the snapshot that a subject's current bundle shows, unverified.
func (c *Client) currentSnapshot(ctx context.Context, subject string) (*snapshot.Snapshot, error) {
	data, err := c.Bundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	var bundle struct {
		Snapshot snapshot.Snapshot `json:"snapshot"`
	}
	if err := canon.Extract(data, &bundle); err != nil {
		return nil, fmt.Errorf("%s: %w", snapshot.BundleFile(subject), err)
	}
	return &bundle.Snapshot, nil
}
