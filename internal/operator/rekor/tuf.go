package rekor

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/sigstore/sigstore-go/pkg/tuf"
	"github.com/theupdateframework/go-tuf/v2/metadata/fetcher"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
)

const tufRequestTimeout = 15 * time.Second

// A TUF is a repository of The Update Framework that serves a trusted root. The zero value is the
// repository of public Sigstore.
type TUF struct {
	Mirror string // the repository's base URL
	Root   []byte // the repository's first root.json
}

// Targets are the files that a registry pins.
type Targets struct {
	TrustedRoot []byte
	// SigningConfig is nil if the repository did not give one.
	SigningConfig []byte
}

// Fetch returns the repository's current files for a kind of log. It checks the signatures, and that
// the metadata has not expired.
func (t TUF) Fetch(ctx context.Context, log string) (Targets, error) {
	downloader := fetcher.NewDefaultFetcher()
	downloader.SetHTTPClient(&http.Client{Timeout: tufRequestTimeout})
	opts := tuf.DefaultOptions().WithContext(ctx).WithDisableLocalCache().WithFetcher(downloader)
	if t.Mirror != "" {
		opts.RepositoryBaseURL = t.Mirror
	}
	if t.Root != nil {
		opts.Root = t.Root
	}

	targets, err := download(opts, log)
	if err != nil {
		// The cause may quote the mirror, so it is shown as text.
		return Targets{}, fmt.Errorf("getting the trusted root from %s: %s", opts.RepositoryBaseURL, text.Visible(err.Error()))
	}
	return targets, nil
}

func download(opts *tuf.Options, log string) (Targets, error) {
	client, err := tuf.New(opts)
	if err != nil {
		return Targets{}, err
	}
	trustedRoot, err := client.GetTarget("trusted_root.json")
	if err != nil {
		return Targets{}, err
	}

	// Sigstore lists the shards of Rekor v2 in a config of their own.
	names := []string{"signing_config.v0.2.json"}
	if log == content.RekorV2 {
		names = slices.Insert(names, 0, "signing_config_rekor_v2.v0.2.json")
	}
	for _, name := range names {
		signingConfig, err := client.GetTarget(name)
		if err == nil {
			return Targets{TrustedRoot: trustedRoot, SigningConfig: signingConfig}, nil
		}
	}
	return Targets{TrustedRoot: trustedRoot}, nil
}
