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

// CheckOwner accepts an owner's id, or none.
func CheckOwner(owner string) error {
	if len(owner) > 100 || owner != "" && !ownerForm.MatchString(owner) {
		return fmt.Errorf("%s is not an owner's id: use up to 100 lower-case ASCII letters, digits and . _ : @ / -, as in example.com", text.Quote(owner))
	}
	return nil
}

// CheckDomain accepts the name of a field of work.
func CheckDomain(domain string) error {
	if len(domain) > 64 || !domainForm.MatchString(domain) {
		return fmt.Errorf("%s is not a domain: use up to 64 lower-case ASCII letters, digits and . _ -, as in code-review", text.Quote(domain))
	}
	return nil
}

// Check returns the first faulty member and its fault.
func (p Profile) Check() (member string, err error) {
	switch {
	case len(p.Name) > MaxNameSize || !utf8.ValidString(p.Name):
		return "name", fmt.Errorf("want UTF-8 text of at most %d bytes", MaxNameSize)
	case CheckOwner(p.Owner) != nil:
		return "owner", CheckOwner(p.Owner)
	case len(p.Domains) > MaxDomains:
		return "domains", fmt.Errorf("an agent has at most %d", MaxDomains)
	case len(p.Keys) > MaxKeys:
		return "keys", fmt.Errorf("an agent has at most %d at a time; revoke one", MaxKeys)
	}
	for i, domain := range p.Domains {
		if err := CheckDomain(domain); err != nil {
			return "domains", err
		} else if slices.Index(p.Domains, domain) < i {
			return "domains", fmt.Errorf("%q is listed twice", domain)
		}
	}
	for i, k := range p.Keys {
		if err := k.Check(); err != nil {
			return fmt.Sprintf("keys[%d]", i), err
		} else if slices.Index(p.Keys, k) < i {
			return fmt.Sprintf("keys[%d]", i), errors.New("it is listed twice")
		}
	}
	return "", nil
}

// Equal reports whether two profiles say the same.
func (p Profile) Equal(q Profile) bool {
	return p.Name == q.Name && p.Owner == q.Owner && slices.Equal(p.Domains, q.Domains) && slices.Equal(p.Keys, q.Keys)
}

// Key returns the key with this id.
func (p Profile) Key(id string) (k Key, found bool) {
	if i := slices.IndexFunc(p.Keys, func(k Key) bool { return k.ID == id }); i >= 0 {
		return p.Keys[i], true
	}
	return k, false
}
