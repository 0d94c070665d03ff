package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/model/surface"
)

// The transports.
const (
	StreamableHTTP = "streamable-http"
	LegacySSE      = "sse"
	Stdio          = "stdio"
)

// stateless is the revision that has no handshake and no sessions.
const stateless = "2026-07-28"

// withHandshake is the revisions before it, newest first.
var withHandshake = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// Speaks reports whether this client knows a revision.
func Speaks(revision string) bool {
	return revision == stateless || slices.Contains(withHandshake, revision)
}

const metaPrefix = "io.modelcontextprotocol/"

var (
	clientInfo   = map[string]any{"name": "passport", "version": version.Number}
	revisionForm = regexp.MustCompile(`^20\d\d-\d\d-\d\d$`)
)

// A Hello is what a server says of itself when a session begins.
type Hello struct {
	ServerInfo   json.RawMessage `json:"serverInfo"`
	Capabilities json.RawMessage `json:"capabilities"`
	Instructions json.RawMessage `json:"instructions"`
}

// Initialize makes the handshake at exactly one protocol revision.
func (c *Client) Initialize(ctx context.Context, revision string) error {
	_, err := c.initialize(ctx, revision, revision)
	return err
}

func (c *Client) initialize(ctx context.Context, offer string, accept ...string) (*Hello, error) {
	c.Revision = ""
	raw, err := c.Call(ctx, "initialize", map[string]any{"protocolVersion": offer, "capabilities": map[string]any{}, "clientInfo": clientInfo})
	if err != nil {
		return nil, err
	}
	var result struct {
		Hello
		Revision string `json:"protocolVersion"`
	}
	if canon.ExtractLoosely(raw, &result) != nil || !revisionForm.MatchString(result.Revision) {
		return nil, failf(surface.ProtocolError, "initialize: the result names no protocol revision")
	}
	if !slices.Contains(accept, result.Revision) && len(accept) == 1 {
		return nil, failf(surface.UnsupportedVersion, "initialize: the server offers protocol %s, and %s is required", result.Revision, offer)
	} else if !slices.Contains(accept, result.Revision) {
		return nil, failf(surface.UnsupportedVersion, "initialize: the server offers protocol %s, which this release does not speak", result.Revision)
	}
	c.Revision = result.Revision
	if _, err := c.send(ctx, Request{Method: "notifications/initialized"}, nil); err != nil {
		return nil, fmt.Errorf("notifications/initialized: %w", err)
	}
	return &result.Hello, nil
}

// discover begins a stateless session. Older servers refuse that in every way
// there is, so only an answer about access, or one that only a newer server
// gives, is final.
func (c *Client) discover(ctx context.Context) (h *Hello, final bool, err error) {
	c.Revision = stateless
	raw, err := c.Call(ctx, "server/discover", map[string]any{})
	var result struct {
		Hello
		Versions  []string                   `json:"supportedVersions"`
		Supported []string                   `json:"supported"`
		Meta      map[string]json.RawMessage `json:"_meta"`
	}
	switch refusal, refused := errors.AsType[*RPCError](err); {
	case refused && refusal.Code == revisionRefused:
		raw = refusal.Data
	case refused:
		return nil, refusal.Code == headerMismatch || refusal.Code == capabilityMissing, err
	case err != nil:
		return nil, Detail(err).final(), err
	}
	_ = canon.ExtractLoosely(raw, &result) // what does not parse names no revision
	offered := slices.Concat(result.Versions, result.Supported)
	if slices.Contains(result.Versions, stateless) {
		if info := result.Meta[metaPrefix+"serverInfo"]; info != nil {
			result.ServerInfo = info
		}
		return &result.Hello, true, nil
	}
	older := len(offered) == 0 || slices.ContainsFunc(offered, func(r string) bool { return slices.Contains(withHandshake, r) })
	return nil, !older, failf(surface.UnsupportedVersion, "server/discover: the server speaks no revision that this release does")
}

// final reports whether asking in another way would be futile, or impolite.
func (e *Error) final() bool {
	return e.down || e.Status == http.StatusTooManyRequests || slices.Contains([]surface.Status{surface.AuthRequired, surface.Forbidden, surface.PaymentRequired}, e.State)
}

// handshake offers each revision in turn to a server that refuses one, where the
// specification has it name another.
func (c *Client) handshake(ctx context.Context) (h *Hello, first error) {
	for _, offer := range withHandshake {
		h, err := c.initialize(ctx, offer, withHandshake...)
		if c.Revision != "" || !errors.As(err, new(*RPCError)) && Detail(err).Status != http.StatusBadRequest {
			return h, err
		} else if first == nil {
			first = err
		}
	}
	return nil, first
}

// Dial begins a session in the newest revision and transport that a server has.
// The caller closes the client, even after an error.
func Dial(ctx context.Context, e Endpoint) (*Client, *Hello, error) {
	c := NewClient(e)
	h, final, err := c.discover(ctx)
	if final {
		return c, h, err
	}
	h, err = c.handshake(ctx)
	if err == nil || c.Revision != "" || Detail(err).final() || StateOf(err) == surface.Unreachable && Detail(err).Status == 0 {
		return c, h, err
	}
	legacy, sseErr := openSSE(ctx, c.conn.(*httpConn), c.timeout)
	if sseErr != nil && Detail(sseErr).final() {
		return c, nil, sseErr
	} else if sseErr != nil {
		return c, nil, err
	}
	c.conn, c.Transport = legacy, LegacySSE
	h, err = c.handshake(ctx)
	return c, h, err
}

// patience is how long a program has to answer server/discover before it is taken
// to be an older one that ignores it. If it was only slow, that comes out later.
const patience = 2 * time.Second

// Launch is [Dial] for a program.
func Launch(ctx context.Context, p Program) (*Client, *Hello, error) {
	c, stream, err := start(ctx, p)
	if err != nil {
		return c, nil, err
	}
	probe, cancel := context.WithTimeout(ctx, min(patience, c.timeout))
	h, final, err := c.discover(probe)
	cancel()
	if final {
		return c, h, err
	}
	h, err = c.handshake(ctx)
	slow := stream.missedResult
	if !slow && (err == nil || !stream.ended()) {
		return c, h, err
	}
	// Either it has seen both ways to begin, or the first one killed it.
	c.Close(ctx)
	if c, _, err = start(ctx, p); err != nil {
		return c, nil, err
	}
	if slow {
		if h, final, err = c.discover(ctx); final {
			return c, h, err
		}
	}
	h, err = c.handshake(ctx)
	return c, h, err
}
