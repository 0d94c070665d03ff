// Package signer is an agent's side of a registry. It makes the agent's key, and signs its outcomes
// and tokens. None of that needs the registry's clone or key.
package signer

import (
	"os"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/privatekey"
)

// Options say who signs, and for which registry.
type Options struct {
	KeyFile string
	Slug    string
	// Issuer is by default that of the registry which the current folder is in.
	Issuer string
}

// A Signer signs as one agent, for one registry.
type Signer struct {
	Key    *privatekey.AgentKey
	slug   string
	issuer string
}

// Load reads the agent's key.
func Load(opts Options) (*Signer, error) {
	if err := slug.Check(opts.Slug); err != nil {
		return nil, problem.Usagef("--signer: %w", err)
	}
	issuer, err := findIssuer(opts.Issuer)
	if err != nil {
		return nil, err
	}
	// The error for a missing file would repeat its name.
	if strings.Contains(opts.KeyFile, "PRIVATE KEY") {
		return nil, problem.Usagef("--key takes a path, not the key itself")
	}
	key, err := userfile.Parse(opts.KeyFile, agent.MaxKeySize, privatekey.ParseAgentKey)
	if err != nil {
		return nil, problem.Usagef("--key: %w", err)
	}
	return &Signer{Key: key, slug: opts.Slug, issuer: issuer}, nil
}

func findIssuer(issuer string) (string, error) {
	if issuer == "" {
		top, err := content.FindRoot(".")
		if err != nil {
			return "", problem.Usagef("outside a registry, --issuer must say which one this is for")
		}
		config, err := content.ReadConfig(os.DirFS(top))
		if err != nil {
			return "", err
		}
		issuer = config.Issuer
	}
	issuer, err := content.CleanURL(issuer)
	if err != nil {
		return "", problem.Usagef("--issuer: %w", err)
	}
	return issuer, nil
}

// Token returns a bearer token for the registry's MCP server, and the time at which it expires.
func (s *Signer) Token(now time.Time, life time.Duration) (string, time.Time, error) {
	if life < time.Second || life > agent.MaxTokenLife {
		return "", time.Time{}, problem.Usagef("--ttl: want a time from 1s to 2160h, which is 90 days")
	}
	expiresAt := now.UTC().Add(life).Truncate(time.Second)
	token, err := s.Key.Sign(jws.AgentToken, agent.Token{Registry: s.issuer, Agent: s.slug, ExpiresAt: expiresAt})
	return token, expiresAt, err
}
