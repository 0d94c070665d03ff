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

// A TUF is a repository of The Update Framework that serves a trusted root.
// The zero value is public Sigstore's.
type TUF struct {
	Mirror string
	Root   []byte // the repository's first root.json
}

// TrustedRoot returns the repository's current trusted_root.json, having checked
// its signatures and that its metadata has not expired.
func (t TUF) TrustedRoot(ctx context.Context) ([]byte, error) {
	download := fetcher.NewDefaultFetcher()
	download.SetHTTPClient(&http.Client{Timeout: 15 * time.Second})
	opts := tuf.DefaultOptions().WithContext(ctx).WithDisableLocalCache().WithFetcher(download)
	if t.Mirror != "" {
		opts.RepositoryBaseURL = t.Mirror
	}
	if t.Root != nil {
		opts.Root = t.Root
	}
	var data []byte
	client, err := tuf.New(opts)
	if err == nil {
		data, err = client.GetTarget("trusted_root.json")
	}
	if err != nil {
		return nil, fmt.Errorf("getting the trusted root from %s: %s", opts.RepositoryBaseURL, text.Visible(err.Error()))
	}
	return data, nil
}
