// Package agent is what a registered agent is, and what it can sign: an outcome
// about another subject, or a token that authenticates it.
package agent

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/text"
)

// Limits of a profile.
const (
	MaxNameSize = 200
	MaxDomains  = 32
	MaxKeys     = 16

	maxOwnerSize  = 100
	maxDomainSize = 64
)

// A Profile is what the registry has accepted about an agent.
type Profile struct {
	Name string `json:"name,omitempty" toml:"name,omitempty"`
	// Owner is an id that the registry gives to whoever runs the agent. It is
	// empty if that is not known.
	Owner   string   `json:"owner,omitempty" toml:"owner,omitempty"`
	Domains []string `json:"domains" toml:"domains,omitempty"`
	// Keys may sign now. An agent that is only ever the subject of outcomes needs none.
	Keys []Key `json:"keys" toml:"keys,omitempty"`
}

// Owners and domains are compared as bytes, so neither may have two spellings.
var (
	ownerForm  = regexp.MustCompile(`^[a-z0-9][a-z0-9._:@/-]*$`)
	domainForm = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
)

// CheckOwner accepts an owner's id, or "" for an owner who is not known.
func CheckOwner(owner string) error {
	if owner == "" {
		return nil
	}
	if len(owner) > maxOwnerSize || !ownerForm.MatchString(owner) {
		return fmt.Errorf(
			"%s is not an owner's id: use up to %d lower-case ASCII letters, digits and . _ : @ / -, as in example.com",
			text.Quote(owner), maxOwnerSize)
	}
	return nil
}

// CheckDomain accepts the name of a field of work.
func CheckDomain(domain string) error {
	if len(domain) > maxDomainSize || !domainForm.MatchString(domain) {
		return fmt.Errorf("%s is not a domain: use up to %d lower-case ASCII letters, digits and . _ -, as in code-review",
			text.Quote(domain), maxDomainSize)
	}
	return nil
}

// Check returns the first faulty member and its fault.
func (p Profile) Check() (member string, err error) {
	if len(p.Name) > MaxNameSize || !utf8.ValidString(p.Name) {
		return "name", fmt.Errorf("want UTF-8 text of at most %d bytes", MaxNameSize)
	}
	if err := CheckOwner(p.Owner); err != nil {
		return "owner", err
	}
	if len(p.Domains) > MaxDomains {
		return "domains", fmt.Errorf("an agent has at most %d", MaxDomains)
	}
	if len(p.Keys) > MaxKeys {
		return "keys", fmt.Errorf("an agent has at most %d at a time; revoke one", MaxKeys)
	}

	for i, domain := range p.Domains {
		if err := CheckDomain(domain); err != nil {
			return "domains", err
		}
		if slices.Contains(p.Domains[:i], domain) {
			return "domains", fmt.Errorf("%q is listed twice", domain)
		}
	}
	for i, key := range p.Keys {
		member := fmt.Sprintf("keys[%d]", i)
		if err := key.Check(); err != nil {
			return member, err
		}
		if slices.Contains(p.Keys[:i], key) {
			return member, errors.New("it is listed twice")
		}
	}
	return "", nil
}

// Equal reports whether two profiles say the same.
func (p Profile) Equal(q Profile) bool {
	return p.Name == q.Name && p.Owner == q.Owner && slices.Equal(p.Domains, q.Domains) && slices.Equal(p.Keys, q.Keys)
}

// Key returns the key with this id.
func (p Profile) Key(id string) (key Key, found bool) {
	for _, key := range p.Keys {
		if key.ID == id {
			return key, true
		}
	}
	return Key{}, false
}
