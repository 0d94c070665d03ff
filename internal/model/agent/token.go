package agent

import (
	"errors"
	"fmt"
	"time"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// MaxTokenLife is how far ahead a token may expire.
const MaxTokenLife = 90 * 24 * time.Hour

// A Token is a bearer credential that an agent makes for itself. The registry so
// keeps no secret for it, and revoking a key ends that key's tokens.
type Token struct {
	Registry  string    `json:"registry"`
	Agent     string    `json:"agent"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// ParseToken reads a token that is meant for issuer and has not expired. Its
// signature is for [Signer.Authenticate] to check.
func ParseToken(compact, issuer string, now time.Time) (agent string, signed *jws.Token, err error) {
	var t Token
	if signed, err = parseSigned(jws.AgentToken, compact, &t); err != nil {
		return "", nil, err
	}
	const clockSkew = 5 * time.Minute
	switch left := t.ExpiresAt.Sub(now); {
	case t.Registry != issuer:
		return "", nil, fmt.Errorf("it is meant for %s", text.Quote(t.Registry))
	case left <= 0:
		return "", nil, errors.New("it has expired")
	case left > MaxTokenLife+clockSkew:
		return "", nil, errors.New("it would last more than 90 days")
	}
	return t.Agent, signed, slug.Check(t.Agent)
}
