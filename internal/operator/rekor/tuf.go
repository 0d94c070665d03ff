package rekor

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/sigstore/sigstore-go/pkg/tuf"
	"github.com/theupdateframework/go-tuf/v2/metadata/fetcher"

	"github.com/passport/passport/internal/base/text"
)

const tufRequestTimeout = 15 * time.Second

// A TUF is a repository of The Update Framework that serves a trusted root. The zero value is the
// repository of public Sigstore.
type TUF struct {
	Mirror string // the repository's base URL
	Root   []byte // the repository's first root.json
}

// TrustedRoot returns the repository's current trusted_root.json. It checks the signatures, and
// that the metadata has not expired.
func (t TUF) TrustedRoot(ctx context.Context) ([]byte, error) {
	downloader := fetcher.NewDefaultFetcher()
	downloader.SetHTTPClient(&http.Client{Timeout: tufRequestTimeout})
	opts := tuf.DefaultOptions().WithContext(ctx).WithDisableLocalCache().WithFetcher(downloader)
	if t.Mirror != "" {
		opts.RepositoryBaseURL = t.Mirror
	}
	if t.Root != nil {
		opts.Root = t.Root
	}

	data, err := downloadTrustedRoot(opts)
	if err != nil {
		// The cause may quote the mirror, so it is shown as text.
		return nil, fmt.Errorf("getting the trusted root from %s: %s", opts.RepositoryBaseURL, text.Visible(err.Error()))
	}
	return data, nil
}

func downloadTrustedRoot(opts *tuf.Options) ([]byte, error) {
	client, err := tuf.New(opts)
	if err != nil {
		return nil, err
	}
	return client.GetTarget("trusted_root.json")
}
