package oauth

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/surface"
)

// A Grant gets tokens for one endpoint.
type Grant interface {
	// Token returns a token for an endpoint that publishes this. If the endpoint has just refused one,
	// that is refused, and the result is another.
	Token(ctx context.Context, published *surface.Authorization, refused string) (Token, error)
	// CanConfirm reports whether the token may have been revoked unnoticed, and asking for another would tell.
	CanConfirm() bool
	// Secrets returns the credentials that the grant holds, which no reply may get published.
	Secrets() []string
	// Hint says how to get a token that works, or one that has these further scopes.
	Hint(scopes []string) string
}

// ClientCredentials is the grant of a machine, which needs no browser and stores nothing.
type ClientCredentials struct {
	Endpoint *url.URL
	Client   Client
	// Issuer is the only one that is contacted. AllowPrivate admits its origin.
	Issuer       string
	AllowPrivate bool
	// Scopes are asked for. Without any, those that the server asks for are.
	Scopes  []string
	Timeout time.Duration

	token Token
}

// Token implements [Grant].
func (c *ClientCredentials) Token(ctx context.Context, published *surface.Authorization, refused string) (Token, error) {
	resource, err := resourceOf(published, c.Endpoint)
	if err != nil {
		return Token{}, err
	}
	if err := CheckIssuer(published, c.Issuer); err != nil {
		return Token{}, err
	}
	if c.token.Access != "" && c.token.Access != refused && !c.token.expiresWithin(expiryMargin) {
		return c.token, nil
	}
	issuer, _, err := discoverIssuer(ctx, c.Issuer, c.AllowPrivate, c.Timeout)
	if err != nil {
		return Token{}, err
	}

	scopes := c.Scopes
	if len(scopes) == 0 {
		scopes = published.AskedScopes()
	}
	form := url.Values{"resource": {resource}}
	if len(scopes) > 0 {
		form.Set("scope", strings.Join(scopes, " "))
	}
	c.token, err = issuer.requestToken(ctx, c.Client, form, scopes, c.Timeout)
	if _, ok := errors.AsType[*refusalError](err); ok {
		return Token{}, problem.Unknownf("%w", err).Hintf("%s", c.Hint(nil))
	}
	return c.token, err
}

// CanConfirm implements [Grant]. No token is stored, so the issuer has only just given this one.
func (c *ClientCredentials) CanConfirm() bool { return false }

// Secrets implements [Grant]. The client's own are variables, which are watched for already.
func (c *ClientCredentials) Secrets() []string {
	return []string{c.token.Access, c.token.Refresh}
}

// Hint implements [Grant].
func (c *ClientCredentials) Hint(scopes []string) string {
	if len(scopes) > 0 {
		return "have the issuer allow the client those scopes, and name them with --scope"
	}
	return "check the client's id and credential, and that the issuer allows it this server and the scopes of --scope"
}
