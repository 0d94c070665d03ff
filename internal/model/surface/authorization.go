package surface

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
)

// MaxAuthorizationSize bounds an [Authorization], and the scopes of an [Observer], as JSON.
const MaxAuthorizationSize = 16 << 10

// An Authorization is what an MCP endpoint tells anyone about signing in to it with OAuth. It comes
// from the endpoint's challenge, and from its protected resource metadata (RFC 9728).
type Authorization struct {
	Metadata MetadataStatus `json:"metadata"`
	// MetadataURL is set if the challenge places the metadata on another origin.
	MetadataURL string `json:"metadataUrl,omitempty"`
	// ChallengeScopes are those that the challenge asks for, sorted.
	ChallengeScopes []string `json:"challengeScopes,omitempty"`

	Resource string `json:"resource,omitempty"`
	// Issuers are in the server's order, because clients take the first.
	Issuers         []string `json:"issuers,omitempty"`
	ScopesSupported []string `json:"scopesSupported,omitempty"`
	// Other has the rest of the members that RFC 9728 defines. A list is sorted and joined with spaces.
	Other map[string]string `json:"other,omitempty"`
}

// A MetadataStatus says how the attempt to read an endpoint's protected resource metadata went.
type MetadataStatus string

// The statuses of metadata.
const (
	MetadataRead       MetadataStatus = "read"
	MetadataMismatched MetadataStatus = "other_resource" // It was read, and is about something else.
	MetadataAbsent     MetadataStatus = "absent"
	MetadataElsewhere  MetadataStatus = "other_origin" // It is on an origin that was not contacted.
	MetadataInvalid    MetadataStatus = "invalid"
	MetadataUnread     MetadataStatus = "unread" // The attempt failed, and another might not.
)

// IsOAuth reports whether the endpoint gave any sign of OAuth. The receiver may be nil.
func (a *Authorization) IsOAuth() bool {
	if a == nil {
		return false
	}
	hasMetadata := a.Metadata != MetadataAbsent && a.Metadata != MetadataUnread
	return hasMetadata || len(a.ChallengeScopes) > 0
}

// AskedScopes returns the scopes that a client would ask its user for.
func (a *Authorization) AskedScopes() []string {
	if len(a.ChallengeScopes) > 0 {
		return a.ChallengeScopes
	}
	return a.ScopesSupported
}

// Check refuses a record that no observer could have made.
func (a *Authorization) Check() error {
	hasContent := a.Resource != "" || len(a.Issuers) > 0 || len(a.ScopesSupported) > 0 || len(a.Other) > 0
	switch a.Metadata {
	case MetadataRead, MetadataMismatched:
		if a.Resource == "" {
			return errors.New("its metadata names no resource")
		}
	case MetadataAbsent, MetadataElsewhere, MetadataInvalid, MetadataUnread:
		if hasContent {
			return errors.New("it has the content of metadata that was not read")
		}
	default:
		return errors.New("its metadata has no known status")
	}
	if !isSortedSet(a.ChallengeScopes) || !isSortedSet(a.ScopesSupported) {
		return errors.New("its scopes are not sorted, or one is repeated")
	}
	if len(canon.Encode(a)) > MaxAuthorizationSize {
		return fmt.Errorf("it is larger than %d KiB", MaxAuthorizationSize>>10)
	}
	return nil
}

// checkAuthorization refuses an authorization on a part for which none is looked for.
func (p Protocol) checkAuthorization(observer Observer) error {
	if p.Authorization == nil {
		return nil
	}
	isSignedIn := p.Answered() && observer.Authenticated
	if p.Name != MCP || p.Access != AuthRequired && !isSignedIn {
		return errors.New("only an endpoint that asks for a sign-in, or was given one, has it")
	}
	return p.Authorization.Check()
}

// scopeToken is the form of a scope (RFC 6749, section 3.3).
var scopeToken = regexp.MustCompile(`^[!#-\[\]-~]+$`)

// IsScope reports whether a text is one scope.
func IsScope(text string) bool { return scopeToken.MatchString(text) }

// CheckScopes refuses scopes that no issuer could have granted to the observer.
func (o Observer) CheckScopes() error {
	isFaulty := func(scope string) bool { return !IsScope(scope) }
	switch {
	case len(o.Scopes) > 0 && !o.Authenticated:
		return errors.New("an observer without credentials has no scopes")
	case slices.ContainsFunc(o.Scopes, isFaulty) || !isSortedSet(o.Scopes):
		return errors.New("want scopes of printable ASCII, sorted, and each once")
	case len(canon.Encode(o.Scopes)) > MaxAuthorizationSize:
		return fmt.Errorf("they are longer than %d KiB", MaxAuthorizationSize>>10)
	}
	return nil
}

func isSortedSet(items []string) bool {
	return slices.IsSorted(items) && len(slices.Compact(slices.Clone(items))) == len(items)
}

// ShowsOnlySignIn reports whether an endpoint refused us, and said in full how to sign in to it.
func (p Protocol) ShowsOnlySignIn() bool {
	if p.Access != AuthRequired || !p.Authorization.IsOAuth() {
		return false
	}
	return p.Authorization.Metadata != MetadataUnread && p.Authorization.Metadata != MetadataInvalid
}

// ShowsOnlySignIn reports whether the service is one endpoint that [Protocol.ShowsOnlySignIn].
func (o Outline) ShowsOnlySignIn() bool {
	return len(o.Protocols) == 1 && o.Protocols[0].ShowsOnlySignIn()
}

// SignedIn reports whether the service was read with a token that the observer got by OAuth.
func (o Outline) SignedIn() bool {
	return len(o.Protocols) == 1 && o.Protocols[0].Answered() && o.Protocols[0].Authorization != nil
}
