package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

var statuses = map[problem.Code]int{
	BadRequest: http.StatusBadRequest, BadCredential: http.StatusUnauthorized, NotFound: http.StatusNotFound,
	snapshot.EpochRequired: http.StatusConflict, NotVerified: http.StatusConflict, TooLarge: http.StatusRequestEntityTooLarge,
}

// A credential is served as its text, and all else as JSON.
type credential string

// Handler serves the routes under /api/public/, and MCP at /mcp. The desk must be over
// a clone. Every other path is for pages.
func (d *Desk) Handler(pages http.Handler) http.Handler {
	const agents = "GET /api/public/agents/{id}"
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(context.Context, *call, *http.Request) (any, error){
		"GET /api/public/crypto/jwks": func(ctx context.Context, c *call, _ *http.Request) (any, error) {
			return c.Read(ctx, sitedata.JWKSFile, keyring.MaxJWKSSize)
		},
		agents + "/passport": func(ctx context.Context, c *call, r *http.Request) (any, error) {
			return c.Passport(ctx, r.PathValue("id"))
		},
		agents + "/passport/bundle": func(ctx context.Context, c *call, r *http.Request) (any, error) {
			return c.Bundle(ctx, r.PathValue("id"))
		},
		agents + "/passport/signed": func(ctx context.Context, c *call, r *http.Request) (any, error) {
			return c.signed(ctx, r.PathValue("id"))
		},
		agents + "/passport/credential": func(ctx context.Context, c *call, r *http.Request) (any, error) {
			signed, err := c.signed(ctx, r.PathValue("id"))
			return credential(signed.Credential), err
		},
		agents + "/passport/snapshots/{snapshot}": func(ctx context.Context, c *call, r *http.Request) (any, error) {
			return c.Snapshot(ctx, r.PathValue("id"), r.PathValue("snapshot"))
		},
		agents + "/network-value": func(ctx context.Context, c *call, r *http.Request) (any, error) {
			return c.networkValue(ctx, r.PathValue("id"))
		},
		agents + "/reputation/proof":                getProofs,
		"GET /api/public/reputation/epochs/{epoch}": getEpoch,
		"/api/": func(context.Context, *call, *http.Request) (any, error) {
			return nil, NotFound.Errorf("there is no such route for this method")
		},
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			v, err := d.do(r.Context(), bearer(r.Header), func(ctx context.Context, c *call) (any, error) { return answer(ctx, c, r) })
			d.reply(w, v, err)
		})
	}
	mux.Handle("POST /api/public/crypto/verify", rationed(http.HandlerFunc(d.postVerify)))
	mux.Handle("/mcp", rationed(d.mcpHandler()))
	mux.Handle("/", pages)
	return mux
}

// bearer returns nil only if there is no Authorization header at all.
func bearer(h http.Header) *string {
	values := h.Values("Authorization")
	if len(values) == 0 {
		return nil
	}
	if scheme, token, _ := strings.Cut(values[0], " "); len(values) == 1 && strings.EqualFold(scheme, "Bearer") {
		return new(strings.TrimSpace(token))
	}
	return new("")
}

func (d *Desk) reply(w http.ResponseWriter, v any, err error) {
	h, status := w.Header(), http.StatusOK
	if err != nil {
		reason := d.reason(err)
		if v, status = (snapshot.Refusal{Error: reason}), cmp.Or(statuses[reason.Code], http.StatusServiceUnavailable); status == http.StatusUnauthorized {
			h.Set("WWW-Authenticate", `Bearer error="invalid_token"`)
		}
	}
	h.Set("Content-Type", "application/json")
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	var body []byte
	switch v := v.(type) {
	case []byte:
		body = v
	case credential:
		h.Set("Content-Type", "application/vc+jwt")
		body = []byte(v)
	default:
		if body, err = canon.Format(v); err != nil {
			d.reply(w, nil, err)
			return
		}
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller may have left
}

func (c *call) signed(ctx context.Context, subject string) (signed snapshot.Signed, err error) {
	data, err := c.Bundle(ctx, subject)
	if err == nil {
		err = canon.Extract(data, &signed)
	}
	return signed, err
}

func getProofs(ctx context.Context, c *call, r *http.Request) (any, error) {
	number := func(name, usual string) int {
		n, err := strconv.Atoi(cmp.Or(r.URL.Query().Get(name), usual))
		if err != nil {
			return -1 // which is refused
		}
		return n
	}
	page, _, err := c.proofs(ctx, r.PathValue("id"), number("limit", "50"), int64(number("offset", "0")))
	return page, err
}

func getEpoch(_ context.Context, c *call, r *http.Request) (any, error) {
	n, err := strconv.Atoi(r.PathValue("epoch"))
	if err != nil || n < 1 || n > len(c.Ledger.Epochs) {
		return nil, NotFound.Errorf("epochs are numbered from 1, and there are %d", len(c.Ledger.Epochs))
	}
	ep := c.Ledger.Epochs[n-1]
	return struct {
		snapshot.Epoch
		FirstLeaf int64         `json:"firstLeafIndex"`
		KeyID     string        `json:"keyId"`
		Anchored  bool          `json:"externalAnchorAvailable"`
		Anchor    *anchor.Proof `json:"anchor"`
	}{ep.Reference(), ep.Start, ep.Key.ID, ep.Anchor != nil, ep.Anchor.Shown()}, nil
}

// A verifyRequest is the body of POST /api/public/crypto/verify, and the arguments of
// verify_trust_passport.
type verifyRequest struct {
	Bundle  json.RawMessage `json:"bundle"`
	Proof   json.RawMessage `json:"proof"`
	Subject string          `json:"expectedAgentPublicId"`
}

// parseVerifyRequest leaves it to the verifier to judge what is in a bundle, so that
// its verdict is the same through every door.
func parseVerifyRequest(data []byte) (req verifyRequest, err error) {
	var members map[string]json.RawMessage
	if err := cmp.Or(canon.ExtractLoosely(data, &members), canon.ExtractLoosely(data, &req)); err != nil {
		return req, BadRequest.Errorf(`want {"bundle": …}: %w`, err)
	}
	for name := range members {
		if name != "bundle" && name != "proof" && name != "expectedAgentPublicId" {
			return req, BadRequest.Errorf("%s is not a member of this request, which is checked against this registry's own issuer and keys only", text.Quote(name))
		}
	}
	if req.Bundle != nil && req.Proof != nil || req.Proof != nil && req.Subject != "" {
		return req, BadRequest.Errorf("a bare proof comes alone, with no bundle or expected subject")
	}
	return req, nil
}

func (c *call) verify(ctx context.Context, req verifyRequest) (*verify.TrustResult, error) {
	switch {
	case req.Proof != nil:
		return verify.Proof(unquote(req.Proof)), nil
	case req.Bundle != nil && bytes.Contains(req.Bundle, []byte("passport_version")) && verify.KindOf(unquote(req.Bundle)) == verify.KindPassport:
		return nil, BadRequest.Errorf(`that is a passport.json, which "passport verify" and get_passport check; this takes the bundle.json beside it`)
	case req.Bundle != nil:
		opts := c.expecting(ctx, req.Subject)
		opts.ReadPassport = c.ReadPassport(ctx)
		return verify.TrustPassport(unquote(req.Bundle), opts)
	case req.Subject != "":
		return c.current(ctx, req.Subject)
	}
	return nil, BadRequest.Errorf("give a bundle, a proof, or expectedAgentPublicId alone for that subject's current bundle")
}

// postVerify reads the body before it takes its turn, so a slow sender holds up no usual request.
func (d *Desk) postVerify(w http.ResponseWriter, r *http.Request) {
	body, err := text.Read(http.MaxBytesReader(w, r.Body, verify.MaxTrustSize), verify.MaxTrustSize)
	switch {
	case errors.Is(err, text.ErrTooLarge), errors.As(err, new(*http.MaxBytesError)):
		d.reply(w, nil, TooLarge.Errorf("a body has at most %d bytes", verify.MaxTrustSize))
	case err != nil:
		d.reply(w, nil, BadRequest.Errorf("%w", err))
	default:
		v, err := d.do(r.Context(), bearer(r.Header), func(ctx context.Context, c *call) (any, error) {
			req, err := parseVerifyRequest(body)
			if err != nil {
				return nil, err
			}
			return c.verify(ctx, req)
		})
		d.reply(w, v, err)
	}
}
