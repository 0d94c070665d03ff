package oauth

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
)

// An Issuer is an authorization server, with as much of its metadata as a stored login needs.
type Issuer struct {
	URL string `json:"url"`
	// AllowPrivate is set if the user has admitted the issuer's origin.
	AllowPrivate       bool     `json:"allow_private,omitzero"`
	TokenEndpoint      string   `json:"token_endpoint"`
	RevocationEndpoint string   `json:"revocation_endpoint,omitempty"`
	AuthMethods        []string `json:"auth_methods,omitempty"`
}

func (i Issuer) network(timeout time.Duration) Network {
	named, _ := url.Parse(i.URL) // It was checked when it was discovered, or read from the store.
	return Network{Named: named, AllowPrivate: i.AllowPrivate, Timeout: timeout}
}

// discoverIssuer reads an issuer's metadata. The SDK's reader is not used, because it refuses an issuer
// without PKCE even for client credentials, and its errors repeat the reply.
func discoverIssuer(ctx context.Context, name string, allowPrivate bool, timeout time.Duration) (Issuer, *oauthex.AuthServerMeta, error) {
	if err := target.CheckIssuer(name); err != nil {
		return Issuer{}, nil, problem.Unknownf("the issuer %s cannot be used: %w", text.Quote(name), err)
	}
	issuer := Issuer{URL: name, AllowPrivate: allowPrivate}
	network := issuer.network(timeout)
	for _, u := range issuerMetadataURLs(network.Named) {
		status, body, err := network.get(ctx, u)
		switch {
		case err != nil && isOutage(status, err):
			return Issuer{}, nil, issuer.unreachable(err)
		case isOutage(status, err):
			return Issuer{}, nil, problem.Unknownf("the issuer %s answered with HTTP %d", text.Quote(name), status)
		}
		metadata := new(oauthex.AuthServerMeta)
		if status != http.StatusOK || extract(body, metadata) != nil || metadata.TokenEndpoint == "" {
			continue
		}

		// RFC 8414, section 3.3.
		if !sameIssuer(metadata.Issuer, name) {
			return Issuer{}, nil, problem.Unknownf("the metadata of the issuer %s is about another, %s",
				text.Quote(name), text.Quote(metadata.Issuer))
		}
		issuer.URL = metadata.Issuer
		issuer.TokenEndpoint = metadata.TokenEndpoint
		issuer.RevocationEndpoint = metadata.RevocationEndpoint
		issuer.AuthMethods = metadata.TokenEndpointAuthMethodsSupported
		return issuer, metadata, nil
	}
	return Issuer{}, nil, problem.Unknownf("the issuer %s publishes no metadata that can be read", text.Quote(name))
}

// issuerMetadataURLs returns where MCP's specification says to look, in order.
func issuerMetadataURLs(issuer *url.URL) []*url.URL {
	const (
		oauthPath  = "/.well-known/oauth-authorization-server"
		openIDPath = "/.well-known/openid-configuration"
	)
	path := strings.TrimSuffix(issuer.EscapedPath(), "/")
	urls := []*url.URL{onOrigin(issuer, oauthPath+path), onOrigin(issuer, openIDPath+path)}
	if path != "" {
		urls = append(urls, onOrigin(issuer, path+openIDPath))
	}
	return urls
}

// sameIssuer compares two names exactly, but for the slash that URL libraries add to a bare origin.
func sameIssuer(a, b string) bool {
	withoutRootSlash := func(name string) string {
		if strings.Count(name, "/") == len("///") {
			return strings.TrimSuffix(name, "/")
		}
		return name
	}
	return withoutRootSlash(a) == withoutRootSlash(b)
}

// unreachable words an error that [safehttp.Redact] has made.
func (i Issuer) unreachable(err error) error {
	if problem.KindOf(err) == problem.Usage {
		return problem.Usagef("the issuer %s: %w", text.Quote(i.URL), err).
			Hintf("--auth-issuer with --allow-private admits the origin of the issuer that you name")
	}
	return problem.Unknownf("the issuer %s was not reached: %w", text.Quote(i.URL), err)
}

// CheckIssuer refuses a server that names issuers, and not this one. A server that names none leaves
// that to the user.
func CheckIssuer(published *surface.Authorization, issuer string) error {
	isOurs := func(named string) bool { return sameIssuer(named, issuer) }
	if len(published.Issuers) == 0 || slices.ContainsFunc(published.Issuers, isOurs) {
		return nil
	}
	return problem.Unknownf("the server names the issuer %s, and not %s; no credential was sent",
		text.Quote(published.Issuers[0]), text.Quote(issuer)).
		Hintf("find out why from whoever runs the server, before you name its issuer with --auth-issuer")
}

// resourceOf returns the name under which a token for an endpoint is asked for (RFC 8707). It refuses
// metadata that cannot be relied on, since a token could then be for something else.
func resourceOf(published *surface.Authorization, endpoint *url.URL) (string, error) {
	switch published.Metadata {
	case surface.MetadataRead:
		return published.Resource, nil
	case surface.MetadataAbsent:
		return strings.TrimSuffix(withoutQuery(endpoint), "/"), nil
	case surface.MetadataMismatched:
		return "", problem.Unknownf("the server's metadata is about another resource, %s; no credential was sent",
			text.Quote(published.Resource))
	case surface.MetadataInvalid:
		return "", problem.Unknownf("the server's protected resource metadata is not valid, or is too large")
	}
	return "", problem.Unknownf("the server's protected resource metadata could not be read")
}
