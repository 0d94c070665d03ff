package api

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/passport"
)

// TokenVariable holds the token of the agent that calls over stdio.
const TokenVariable = "PASSPORT_AGENT_TOKEN"

// TokenFromEnv returns the token in [TokenVariable], or nil if the variable is not set.
// It fails if the token is not valid, or if the registry cannot be read.
func (h *Handler) TokenFromEnv(ctx context.Context, environment env.Env) (*string, error) {
	var token *string
	if value, ok := environment(TokenVariable); ok {
		token = new(strings.TrimSpace(value))
	}
	err := h.Check(ctx, token)
	if err == nil {
		return token, nil
	}
	code, _ := problem.CodeOf(err)
	if code == BadCredential {
		return nil, problem.Usagef("%s: %w", TokenVariable, err).
			Hintf(`make another with "passport agent token", or unset it to read anonymously`)
	}
	return nil, err
}

// bearerToken returns nil only if there is no Authorization header at all. A header of
// any other form gives an empty token, which is refused and not taken for anonymous.
func bearerToken(header http.Header) *string {
	values := header.Values("Authorization")
	if len(values) == 0 {
		return nil
	}
	scheme, token, _ := strings.Cut(values[0], " ")
	if len(values) > 1 || !strings.EqualFold(scheme, "Bearer") {
		return new("")
	}
	return new(strings.TrimSpace(token))
}

// authenticate returns the slug of the agent whose token this is.
func (v *view) authenticate(ctx context.Context, token string, now time.Time) (string, error) {
	slug, signed, err := agent.ParseToken(token, v.trust.Issuer, now)
	if err != nil {
		return "", refuseToken(err)
	}

	errNoAgent := errors.New(slug + " has no valid passport as an agent")
	data, _, err := v.validPassport(ctx, slug)
	if err != nil {
		code, _ := problem.CodeOf(err)
		if code == "" && !errors.Is(err, fs.ErrNotExist) {
			// The registry is at fault, so the caller is not told that the token is bad.
			return "", fmt.Errorf("the agent's passport cannot be read: %w", err)
		}
		return "", refuseToken(errNoAgent)
	}
	var doc passport.Passport
	err = canon.Extract(data, &doc)
	if err != nil || doc.Agent == nil {
		return "", refuseToken(errNoAgent)
	}

	signer := agent.Signer{Slug: slug, Profile: doc.Agent.Profile, Revoked: doc.Agent.RevokedKeys}
	if _, err := signer.Authenticate(signed); err != nil {
		return "", refuseToken(err)
	}
	return slug, nil
}

func refuseToken(cause error) error {
	_, message := problem.CodeOf(cause)
	return BadCredential.Errorf("the agent's token is refused: %s", message)
}
