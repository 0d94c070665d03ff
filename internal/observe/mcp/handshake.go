package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/model/surface"
)

// statelessRevision is the protocol revision that has no handshake and no sessions.
const statelessRevision = "2026-07-28"

// handshakeRevisions are the revisions that begin with initialize, newest first.
var handshakeRevisions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// Speaks reports whether this client knows a protocol revision.
func Speaks(revision string) bool {
	return revision == statelessRevision || hasHandshake(revision)
}

func hasHandshake(revision string) bool {
	return slices.Contains(handshakeRevisions, revision)
}

// metaPrefix begins the names that the specification reserves in _meta.
const metaPrefix = "io.modelcontextprotocol/"

var clientInfo = map[string]any{"name": "passport", "version": version.Number}

// revisionPattern keeps a server from putting words of its own into an error that names a revision.
var revisionPattern = regexp.MustCompile(`^20\d\d-\d\d-\d\d$`)

// A Hello is what a server says of itself when a session begins.
type Hello struct {
	ServerInfo   json.RawMessage `json:"serverInfo"`
	Capabilities json.RawMessage `json:"capabilities"`
	Instructions json.RawMessage `json:"instructions"`
}

// Initialize makes the handshake at exactly one protocol revision.
func (c *Client) Initialize(ctx context.Context, revision string) error {
	_, err := c.initialize(ctx, revision, []string{revision})
	return err
}

// initialize offers one revision, and goes on if the server answers with an acceptable one.
// It leaves c.Revision empty unless the two sides agreed.
func (c *Client) initialize(ctx context.Context, offer string, acceptable []string) (*Hello, error) {
	c.Revision = ""
	raw, err := c.Call(ctx, "initialize", map[string]any{
		"protocolVersion": offer,
		"capabilities":    map[string]any{},
		"clientInfo":      clientInfo,
	})
	if err != nil {
		return nil, err
	}

	var result struct {
		Hello
		Revision string `json:"protocolVersion"`
	}
	err = canon.ExtractLoosely(raw, &result)
	if err != nil || !revisionPattern.MatchString(result.Revision) {
		return nil, failf(surface.ProtocolError, "initialize: the result names no protocol revision")
	}
	if !slices.Contains(acceptable, result.Revision) {
		return nil, unacceptableRevision(result.Revision, acceptable)
	}

	c.Revision = result.Revision
	_, err = c.send(ctx, Request{Method: "notifications/initialized"}, nil)
	if err != nil && !onlyRejectsNotification(err) {
		return nil, fmt.Errorf("notifications/initialized: %w", err)
	}
	return &result.Hello, nil
}

// onlyRejectsNotification reports whether a server has merely no use for a notification. If the
// session is really lost, the next request shows that.
func onlyRejectsNotification(err error) bool {
	failure := Detail(err)
	return !failure.isFinal() && !failure.IsOutage() && !failure.refusesCredentials()
}

func unacceptableRevision(offered string, acceptable []string) error {
	if len(acceptable) == 1 {
		return failf(surface.UnsupportedVersion,
			"initialize: the server offers protocol %s, and %s is required", offered, acceptable[0])
	}
	return failf(surface.UnsupportedVersion,
		"initialize: the server offers protocol %s, which this release does not speak", offered)
}

// handshake initializes a session at the newest revision that the server takes. The specification
// has a server answer an unknown revision with one of its own, but some servers just refuse, so
// each revision is offered in turn. If all are refused, the first refusal is the error.
func (c *Client) handshake(ctx context.Context) (*Hello, error) {
	var firstRefusal error
	for _, offer := range handshakeRevisions {
		hello, err := c.initialize(ctx, offer, handshakeRevisions)
		agreed := c.Revision != ""
		if agreed || !isRefusal(err) || IsMethodNotFound(err) {
			return hello, err
		}
		if firstRefusal == nil {
			firstRefusal = err
		}
	}
	return nil, firstRefusal
}

// isRefusal reports whether the server got a request and turned it down.
func isRefusal(err error) bool {
	_, isRPCError := errors.AsType[*RPCError](err)
	return isRPCError || Detail(err).HTTPStatus == http.StatusBadRequest
}

// A discovery is the result of server/discover, or the data of an error that refuses the revision.
type discovery struct {
	Hello
	VersionsInResult []string                   `json:"supportedVersions"`
	VersionsInError  []string                   `json:"supported"`
	Meta             map[string]json.RawMessage `json:"_meta"`
}

// discover begins a stateless session. Unless the outcome is final, the caller may greet the server
// in another way. Older servers refuse server/discover in every way there is, so a failure is final
// only if asking again is futile, or if only a newer server could have given it.
func (c *Client) discover(ctx context.Context) (hello *Hello, final bool, err error) {
	c.Revision = statelessRevision
	raw, err := c.Call(ctx, "server/discover", map[string]any{})
	refusal, refused := errors.AsType[*RPCError](err)
	switch {
	case refused && refusal.Code == revisionRefused:
		raw = refusal.Data
	case refused:
		isStatelessServer := refusal.Code == headerMismatch || refusal.Code == capabilityMissing
		return nil, isStatelessServer, err
	case err != nil:
		return nil, Detail(err).isFinal(), err
	}

	var result discovery
	_ = canon.ExtractLoosely(raw, &result) // A result that does not parse names no revision.
	if slices.Contains(result.VersionsInResult, statelessRevision) {
		if info, ok := result.Meta[metaPrefix+"serverInfo"]; ok {
			result.ServerInfo = info
		}
		return &result.Hello, true, nil
	}

	offered := slices.Concat(result.VersionsInResult, result.VersionsInError)
	mayHaveHandshake := len(offered) == 0 || slices.ContainsFunc(offered, hasHandshake)
	err = failf(surface.UnsupportedVersion, "server/discover: the server speaks no revision that this release does")
	return nil, !mayHaveHandshake, err
}
