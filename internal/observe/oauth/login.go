package oauth

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

// A Login is one person's sign-in to one endpoint, as it is stored.
type Login struct {
	Version int `json:"login_version"`
	// Endpoint is the only URL that is sent the token, and Resource is the issuer's name for it.
	Endpoint string `json:"endpoint"`
	Resource string `json:"resource"`
	Issuer   Issuer `json:"issuer"`
	Client   Client `json:"client"`
	// Settings are those of the sign-in, for the next one to repeat.
	Settings Settings `json:"settings"`
	Token    Token    `json:"token"`

	// Spent is set while the refresh token may have been exchanged for one that was not saved.
	Spent bool `json:"spent,omitzero"`
	// Reusable is set once the issuer has been seen to keep the refresh token as it is.
	Reusable bool `json:"reusable,omitzero"`
}

// Secrets returns each credential in the login.
func (l *Login) Secrets() []string {
	return []string{l.Token.Access, l.Token.Refresh, l.Client.Secret, l.Client.Key}
}

// A StoredGrant is the [Grant] of a stored login, which it refreshes when it must.
type StoredGrant struct {
	Store    *Store
	Endpoint *url.URL
	// Login is as it was last read.
	Login *Login
	// Command is the one that signs in again.
	Command []string
	Timeout time.Duration

	wasRefreshed bool
}

// CanConfirm implements [Grant].
func (g *StoredGrant) CanConfirm() bool { return !g.wasRefreshed && g.Login.Token.Refresh != "" }

// Secrets implements [Grant].
func (g *StoredGrant) Secrets() []string { return g.Login.Secrets() }

// Hint implements [Grant].
func (g *StoredGrant) Hint(scopes []string) string {
	command := slices.Clone(g.Command)
	if len(scopes) > 0 {
		for _, scope := range splitScopes(slices.Concat(g.Login.Token.Scopes, scopes)...) {
			command = append(command, "--scope", scope)
		}
	}
	return "this signs in again: " + text.ShellWords(command...)
}

func (g *StoredGrant) expired(why string) error {
	return problem.Unknownf("the login has expired: %s", why).Hintf("%s", g.Hint(nil))
}

// Token implements [Grant].
func (g *StoredGrant) Token(ctx context.Context, published *surface.Authorization, refused string) (Token, error) {
	if err := g.checkBinding(published); err != nil {
		return Token{}, err
	}
	held := g.Login.Token
	if held.Access != refused && !held.expiresWithin(expiryMargin) {
		return held, nil
	}

	release, err := g.Store.lock(ctx, g.Login.Endpoint)
	if err != nil {
		return Token{}, err
	}
	defer release()
	// Another process may have refreshed the login, replaced it or removed it while we waited.
	stored, err := g.Store.Load(g.Endpoint)
	if err != nil {
		return Token{}, err
	}
	if stored == nil {
		return Token{}, g.expired("it was removed")
	}
	g.Login = stored
	if err := g.checkBinding(published); err != nil {
		return Token{}, err
	}

	stillWorks := stored.Token.Access != refused && !stored.Token.expiresWithin(0)
	canRefresh := stored.Token.Refresh != "" && !stored.Spent
	switch {
	case stillWorks && (stored.Token.Access != held.Access || !canRefresh):
		return stored.Token, nil
	case stored.Token.Refresh == "":
		return Token{}, g.expired("it cannot be refreshed")
	case stored.Spent:
		return Token{}, g.expired("a refresh was cut short, and to repeat it could revoke all that you granted")
	}
	if err := g.refresh(ctx); err != nil {
		return Token{}, err
	}
	return g.Login.Token, nil
}

// checkBinding refuses a server that is no longer the resource, or has left the issuer, of the login.
func (g *StoredGrant) checkBinding(published *surface.Authorization) error {
	resource, err := resourceOf(published, g.Endpoint)
	if err != nil {
		return err
	}
	if err := CheckIssuer(published, g.Login.Issuer.URL); err != nil {
		return problem.Unknownf("%w", err).Hintf("if you trust that issuer, %s", g.Hint(nil))
	}
	if published.Metadata == surface.MetadataRead && resource != g.Login.Resource {
		return g.expired("the server now calls itself " + text.Quote(resource))
	}
	return nil
}

// refresh exchanges the refresh token, and saves the result. The caller holds the login's lock.
//
// An issuer that sees a refresh token twice takes it for stolen, and revokes the whole grant. So the login is
// first saved as spent. If this process is then killed, or the reply is lost, the next one finds that
// mark and asks for a new sign-in. The mark is lifted only if the issuer is known not to have acted.
func (g *StoredGrant) refresh(ctx context.Context) error {
	login := g.Login
	login.Spent = !login.Reusable
	if err := g.Store.writeLogin(login); err != nil {
		return err
	}

	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	// An interrupt must not cut the exchange short. The request's own timeout still bounds it.
	ctx = httptrace.WithClientTrace(context.WithoutCancel(ctx), trace)
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {login.Token.Refresh}, "resource": {login.Resource}}
	token, failure := login.Issuer.requestToken(ctx, login.Client, form, login.Token.Scopes, g.Timeout)

	refusal, isRefusal := errors.AsType[*refusalError](failure)
	switch {
	case failure == nil:
		login.Reusable = token.Refresh == login.Token.Refresh
		login.Token = token
		g.wasRefreshed = true
		login.Spent = false
	case isRefusal && refusal.code == "invalid_grant":
		login.Token.Refresh = ""
		fallthrough
	case isRefusal && !refusal.isTemporary():
		// The access token must not be used again, since a server may take it for no token and still answer.
		login.Token.Expiry = time.Unix(0, 0).UTC()
		login.Spent = false
		failure = g.expired(refusal.Error())
	case !connected.Load(), isRefusal && !refusal.mayHaveActed():
		login.Spent = false
	case login.Spent:
		failure = g.expired("its refresh got no answer: " + failure.Error())
	}
	if err := g.Store.writeLogin(login); err != nil {
		return err
	}
	return failure
}

func (e *refusalError) isTemporary() bool { return isOutage(e.status, nil) }

// mayHaveActed reports whether the answer is that of a gateway, which may have lost the issuer's own.
func (e *refusalError) mayHaveActed() bool {
	return e.status == http.StatusBadGateway || e.status >= http.StatusGatewayTimeout
}

// A Logout says what became of a login.
type Logout struct {
	// Forgotten is false if there was no login.
	Forgotten bool `json:"forgotten"`
	Revoked   bool `json:"revoked"`
}

// Logout revokes an endpoint's login, if its issuer offers that, and forgets it. The login is forgotten even
// if the result has an error, which then says why it may still be valid.
func (s *Store) Logout(ctx context.Context, endpoint *url.URL, timeout time.Duration) (Logout, error) {
	key := endpointKey(endpoint)
	name := fileName(key, ".json")
	if _, err := os.Lstat(filepath.Join(s.dir, name)); !filepath.IsAbs(s.dir) || errors.Is(err, fs.ErrNotExist) {
		return Logout{}, nil
	}
	release, err := s.lock(ctx, key)
	if err != nil {
		return Logout{}, err
	}
	defer release()

	var result Logout
	login, failure := readLogin(filepath.Join(s.dir, name), key)
	if failure == nil && login.Issuer.RevocationEndpoint != "" {
		failure = login.revoke(ctx, timeout)
		result.Revoked = failure == nil
	}
	// A process that was killed while it saved the login has left a copy.
	for _, file := range []string{disk.TempPrefix + name, name} {
		if err := os.RemoveAll(filepath.Join(s.dir, file)); err != nil {
			return result, err
		}
	}
	result.Forgotten = true
	if failure != nil {
		return result, problem.Unknownf("the login is forgotten, but was not revoked: %w", failure).
			Hintf("revoke it in your account with the issuer")
	}
	return result, nil
}

// revoke ends the grant. Many issuers cannot revoke an access token, so that counts only if it is all there is.
func (l *Login) revoke(ctx context.Context, timeout time.Duration) error {
	if l.Token.Refresh == "" {
		return l.Issuer.revoke(ctx, l.Client, l.Token.Access, "access_token", timeout)
	}
	if err := l.Issuer.revoke(ctx, l.Client, l.Token.Refresh, "refresh_token", timeout); err != nil {
		return fmt.Errorf("its refresh token: %w", err)
	}
	_ = l.Issuer.revoke(ctx, l.Client, l.Token.Access, "access_token", timeout) // It soon expires in any case.
	return nil
}
