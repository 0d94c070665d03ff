package setup

import (
	"cmp"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/keys"
)

const maxNameSize = 200

// Options has the choices that make a new registry.
type Options struct {
	// URL is where the site will be served. It is also the issuer of every receipt.
	URL string
	// Name is the registry's title. If it is empty, the URL's host and path serve.
	Name string
	// Repository is the address of the registry's public git repository, and may be empty.
	Repository string

	Anchor content.Anchor
	Trust  keys.TrustSource

	// Sample marks the registry as this project's sample, which a later Init may replace.
	Sample bool
}

// anchorFlags has the flag that sets each member of the anchor's settings.
var anchorFlags = map[string]string{
	"log":           "--anchor",
	"url":           "--rekor-url",
	"read_url":      "--rekor-read-url",
	"timestamp_url": "--timestamp-url",
}

// config checks the choices, and returns the configuration that they make.
func (o Options) config() (*content.Config, error) {
	issuer, err := content.CleanURL(o.URL)
	if err != nil {
		return nil, problem.Usagef("--url: %w", err)
	}
	if !utf8.ValidString(o.Name) || len(o.Name) > maxNameSize {
		return nil, problem.Usagef("--name must be UTF-8 text of at most %d bytes", maxNameSize)
	}
	if member, err := o.Anchor.Check(); err != nil {
		return nil, problem.Usagef("%s: %w", anchorFlags[member], err)
	}
	if o.Repository != "" {
		if _, err := content.CleanURL(o.Repository); err != nil {
			return nil, problem.Usagef("--repository: %w", err)
		}
	}

	address, err := url.Parse(issuer)
	if err != nil {
		return nil, problem.Usagef("--url: %w", err)
	}
	return &content.Config{
		Name:       cmp.Or(strings.TrimSpace(o.Name), address.Host+address.Path),
		Issuer:     issuer,
		BaseURL:    issuer,
		Repository: o.Repository,
		Anchor:     o.Anchor,
	}, nil
}
