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

// clockSkew is how far an agent's clock may be ahead of the registry's.
const clockSkew = 5 * time.Minute

// A Token is a bearer credential that an agent signs for itself. The registry therefore keeps no
// secret for the agent, and revoking a key ends the tokens that it signed.
type Token struct {
	Registry  string    `json:"registry"`
	Agent     string    `json:"agent"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// ParseToken reads a token that is meant for issuer and has not expired. Its signature is for
// [Signer.Authenticate] to check.
func ParseToken(compact, issuer string, now time.Time) (agent string, signed *jws.Token, err error) {
	var token Token
	signed, err = parseSigned(jws.AgentToken, compact, &token)
	if err != nil {
		return "", nil, err
	}
	if token.Registry != issuer {
		return "", nil, fmt.Errorf("it is meant for %s", text.Quote(token.Registry))
	}
	remaining := token.ExpiresAt.Sub(now)
	if remaining <= 0 {
		return "", nil, errors.New("it has expired")
	}
	if remaining > MaxTokenLife+clockSkew {
		return "", nil, errors.New("it would last more than 90 days")
	}
	return token.Agent, signed, slug.Check(token.Agent)
}
