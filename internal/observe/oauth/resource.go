package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

// A Lookup reads what an endpoint publishes about signing in. It sends no credential.
type Lookup struct {
	// Network names the endpoint.
	Network
	// Challenge is the WWW-Authenticate header with which the endpoint refused us, or "".
	Challenge string
	// Roam lets the metadata be read from another origin, through the guard. It is for a sign-in.
	Roam bool
}

// Published returns what the endpoint publishes. It contacts no issuer.
func (l Lookup) Published(ctx context.Context) *surface.Authorization {
	params := BearerParams(l.Challenge)
	declared, _ := safehttp.ParseURL(params["resource_metadata"]) // It is nil if there is no such URL.
	isElsewhere := declared != nil && !safehttp.SameOrigin(declared, l.Named)

	published := &surface.Authorization{Metadata: surface.MetadataAbsent}
	switch {
	case isElsewhere && !l.Roam:
		published.Metadata = surface.MetadataElsewhere
	case declared != nil:
		published = l.readDeclared(ctx, declared)
	}
	if published.Metadata == surface.MetadataAbsent {
		published = l.readWellKnown(ctx)
	}
	if isElsewhere {
		published.MetadataURL = withoutQuery(declared)
	}
	published.ChallengeScopes = splitScopes(params["scope"])
	if published.Check() != nil {
		return &surface.Authorization{Metadata: surface.MetadataInvalid}
	}
	return published
}

// BearerParams returns the parameters of the Bearer challenge in a WWW-Authenticate header.
func BearerParams(header string) map[string]string {
	// The parser refuses a whole header for one empty value, which servers do send.
	header = strings.ReplaceAll(strings.ToValidUTF8(header, "\uFFFD"), `=""`, `=" "`)
	challenges, _ := oauthex.ParseWWWAuthenticate([]string{header}) // A malformed header has none.
	for _, challenge := range challenges {
		if challenge.Scheme == "bearer" {
			return challenge.Params
		}
	}
	return nil
}

// readDeclared reads the metadata that the challenge names.
func (l Lookup) readDeclared(ctx context.Context, u *url.URL) *surface.Authorization {
	status, body, err := l.get(ctx, u)
	switch {
	case errors.Is(err, errTooLarge):
		return &surface.Authorization{Metadata: surface.MetadataInvalid}
	case status == http.StatusNotFound, status == http.StatusGone:
		return &surface.Authorization{Metadata: surface.MetadataAbsent}
	case err != nil, status != http.StatusOK:
		return &surface.Authorization{Metadata: surface.MetadataUnread}
	}
	return parseResourceMetadata(body, l.Named)
}

// readWellKnown tries the two paths that the specification reserves. Many hosts answer any unknown
// path with a page or a refusal, so only an outage or a real document counts for anything.
func (l Lookup) readWellKnown(ctx context.Context) *surface.Authorization {
	paths := []string{resourceMetadataPath + strings.TrimSuffix(l.Named.EscapedPath(), "/"), resourceMetadataPath}
	for _, path := range slices.Compact(paths) {
		status, body, err := l.get(ctx, onOrigin(l.Named, path))
		if isOutage(status, err) {
			return &surface.Authorization{Metadata: surface.MetadataUnread}
		}
		if err != nil || status != http.StatusOK {
			continue
		}
		published := parseResourceMetadata(body, l.Named)
		if published.Metadata != surface.MetadataInvalid && !l.isOfNeighbour(published, path) {
			return published
		}
	}
	return &surface.Authorization{Metadata: surface.MetadataAbsent}
}

// isOfNeighbour reports whether the origin's own metadata is about another of its endpoints.
func (l Lookup) isOfNeighbour(published *surface.Authorization, path string) bool {
	if path != resourceMetadataPath || published.Metadata != surface.MetadataMismatched {
		return false
	}
	resource, err := safehttp.ParseURL(published.Resource)
	return err == nil && safehttp.SameOrigin(resource, l.Named)
}

// otherMembers are those of RFC 9728 that have no field of their own. "signed_metadata" is left out,
// because it may be signed anew for each request.
var otherMembers = []string{
	"jwks_uri", "bearer_methods_supported", "resource_signing_alg_values_supported",
	"resource_name", "resource_documentation", "resource_policy_uri", "resource_tos_uri",
	"tls_client_certificate_bound_access_tokens", "authorization_details_types_supported",
	"dpop_signing_alg_values_supported", "dpop_bound_access_tokens_required",
}

func parseResourceMetadata(body []byte, endpoint *url.URL) *surface.Authorization {
	invalid := &surface.Authorization{Metadata: surface.MetadataInvalid}
	var document struct {
		Resource string   `json:"resource"`
		Issuers  []string `json:"authorization_servers"`
		Scopes   []string `json:"scopes_supported"`
	}
	if err := extract(body, &document); err != nil || document.Resource == "" {
		return invalid
	}
	decoded, err := canon.Decode(body)
	if err != nil {
		return invalid
	}

	published := &surface.Authorization{
		Metadata:        surface.MetadataRead,
		Resource:        document.Resource,
		Issuers:         document.Issuers,
		ScopesSupported: splitScopes(document.Scopes...),
		Other:           map[string]string{},
	}
	if !covers(document.Resource, endpoint) {
		published.Metadata = surface.MetadataMismatched
	}
	members, _ := decoded.(map[string]any)
	for _, name := range otherMembers {
		value := asText(members[name])
		if value != "" {
			published.Other[name] = value
		}
	}
	return published
}

func asText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, fmt.Sprint(item))
		}
		slices.Sort(items)
		return strings.Join(items, " ")
	}
	return fmt.Sprint(value)
}

// covers reports whether a resource is an endpoint, or a path above it on the same origin. Many servers
// name their origin, and the official clients accept that.
func covers(resource string, endpoint *url.URL) bool {
	u, err := safehttp.ParseURL(resource)
	if err != nil || !safehttp.SameOrigin(u, endpoint) {
		return false
	}
	return strings.HasPrefix(endpoint.EscapedPath()+"/", strings.TrimSuffix(u.EscapedPath(), "/")+"/")
}

// splitScopes returns each scope of some lists once, sorted. A list is separated by spaces.
func splitScopes(lists ...string) []string {
	scopes := slices.Sorted(strings.FieldsSeq(strings.Join(lists, " ")))
	return slices.Compact(scopes)
}
