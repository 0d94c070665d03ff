package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
)

// offlineAccess is the scope that asks for a refresh token. It opens nothing on a server.
const offlineAccess = "offline_access"

// maxTokenSize is more than any server takes in a header.
const maxTokenSize = 64 << 10

// A Token is what an issuer granted.
type Token struct {
	Access  string `json:"access"`
	Refresh string `json:"refresh,omitempty"`
	// Expiry is zero if the issuer did not say.
	Expiry time.Time `json:"expiry,omitzero"`
	// Scopes are sorted, and leave out offline_access.
	Scopes []string `json:"scopes,omitempty"`
}

// expiryMargin keeps a token from expiring in the middle of most observations.
const expiryMargin = 30 * time.Second

func (t Token) expiresWithin(margin time.Duration) bool {
	return !t.Expiry.IsZero() && time.Until(t.Expiry) < margin
}

// A refusalError is an issuer's answer that it grants nothing.
type refusalError struct {
	issuer string
	status int
	code   string // "" unless it has the form of one of OAuth's
}

func (e *refusalError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the issuer %s answered with HTTP %d %s", text.Quote(e.issuer), e.status, e.code), " ")
}

var errorCodeForm = regexp.MustCompile(`^[a-z]{1,16}(_[a-z]{1,16}){1,4}$`)

// errorCode returns an OAuth error's code, or "" for a text that might be something else.
func errorCode(code string) string {
	return errorCodeForm.FindString(code)
}

// requestToken sends one request to the token endpoint, and never repeats it, because a code or a refresh
// token works only once. The scopes are those that count as granted if the issuer names none.
func (i Issuer) requestToken(ctx context.Context, client Client, form url.Values, scopes []string, timeout time.Duration) (Token, error) {
	if err := client.addAssertion(form, i); err != nil {
		return Token{}, problem.Usagef("the client's key: %w", err)
	}
	// This is the one request of the library to which each grant can add "resource".
	request := clientcredentials.Config{
		ClientID:       client.ID,
		ClientSecret:   client.Secret,
		TokenURL:       i.TokenEndpoint,
		EndpointParams: form,
		AuthStyle:      oauth2.AuthStyleInParams,
	}
	if client.usesBasic(i) {
		request.AuthStyle = oauth2.AuthStyleInHeader
	}
	httpClient := i.network(timeout).policy().SingleUse()
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, httpClient), timeout)
	defer cancel()

	granted, err := request.Token(ctx)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return Token{}, &refusalError{issuer: i.URL, status: refusal.Response.StatusCode, code: errorCode(refusal.ErrorCode)}
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return Token{}, i.unreachable(safehttp.Redact(err))
	}
	if err != nil {
		return Token{}, problem.Unknownf("the issuer %s sent a reply that holds no token", text.Quote(i.URL))
	}
	return i.accept(granted, scopes)
}

// accept checks what an issuer granted.
func (i Issuer) accept(granted *oauth2.Token, scopes []string) (Token, error) {
	if named, ok := granted.Extra("scope").(string); ok && named != "" {
		scopes = []string{named}
	}
	token := Token{
		Access:  granted.AccessToken,
		Refresh: granted.RefreshToken,
		Expiry:  granted.Expiry,
		Scopes:  slices.DeleteFunc(splitScopes(scopes...), func(scope string) bool { return scope == offlineAccess }),
	}
	if len(token.Scopes) == 0 {
		token.Scopes = nil
	}
	isTooLong := max(len(token.Access), len(token.Refresh)) > maxTokenSize
	if granted.Type() != "Bearer" || isTooLong || target.CheckToken("", token.Access) != nil {
		return Token{}, problem.Unknownf("the issuer %s sent something other than a bearer token of at most 64 KiB", text.Quote(i.URL))
	}
	if err := (surface.Observer{Authenticated: true, Scopes: token.Scopes}).CheckScopes(); err != nil {
		return Token{}, problem.Unknownf("the scopes that the issuer %s granted: %w", text.Quote(i.URL), err)
	}
	return token, nil
}

// revoke asks the issuer to forget a token (RFC 7009).
func (i Issuer) revoke(ctx context.Context, client Client, token, kind string, timeout time.Duration) error {
	form := url.Values{"token": {token}, "token_type_hint": {kind}}
	if err := client.addAssertion(form, i); err != nil {
		return err
	}
	if !client.usesBasic(i) {
		form.Set("client_id", client.ID)
	}
	if !client.usesBasic(i) && client.Secret != "" {
		form.Set("client_secret", client.Secret)
	}

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, i.RevocationEndpoint, strings.NewReader(form.Encode()))
	if err != nil {
		return i.unreachable(safehttp.Redact(err))
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if client.usesBasic(i) {
		req.SetBasicAuth(url.QueryEscape(client.ID), url.QueryEscape(client.Secret))
	}
	resp, err := i.network(timeout).policy().SingleUse().Do(req)
	if err != nil {
		return i.unreachable(safehttp.Redact(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return &refusalError{issuer: i.URL, status: resp.StatusCode}
	}
	return nil
}
