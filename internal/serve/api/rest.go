package api

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

// A route answers one REST request. A []byte is served as it is, a [credential] as its
// text, and any other value as JSON.
type route func(*call, *http.Request) (any, error)

// A credential is the text of a passport.vc.jwt.
type credential string

// Routes serves the routes under /api/public/, and MCP at /mcp. Every other path goes
// to pages. The handler must be over a clone.
func (h *Handler) Routes(pages http.Handler) http.Handler {
	routes := map[string]route{
		"GET /api/public/crypto/jwks":                               getJWKS,
		"GET /api/public/agents/{id}/passport":                      getPassport,
		"GET /api/public/agents/{id}/passport/bundle":               getBundle,
		"GET /api/public/agents/{id}/passport/signed":               getSigned,
		"GET /api/public/agents/{id}/passport/credential":           getCredential,
		"GET /api/public/agents/{id}/passport/snapshots/{snapshot}": getSnapshot,
		"GET /api/public/agents/{id}/network-value":                 getNetworkValue,
		"GET /api/public/agents/{id}/reputation/proof":              getProofs,
		"GET /api/public/reputation/epochs/{epoch}":                 getEpoch,
		"/api/": refuseUnknownRoute,
	}
	mux := http.NewServeMux()
	for pattern, answer := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { h.serveRoute(w, r, answer) })
	}
	mux.Handle("POST /api/public/crypto/verify", throttleLargeBodies(http.HandlerFunc(h.postVerify)))
	mux.Handle("/mcp", throttleLargeBodies(h.mcpHandler()))
	mux.Handle("/", pages)
	return mux
}

func (h *Handler) serveRoute(w http.ResponseWriter, r *http.Request, answer route) {
	value, err := h.do(r.Context(), bearerToken(r.Header), func(c *call) (any, error) { return answer(c, r) })
	if err != nil {
		h.refuse(w, err)
		return
	}
	h.reply(w, http.StatusOK, value)
}

func (h *Handler) refuse(w http.ResponseWriter, err error) {
	refusal := h.refusal(err)
	status := httpStatus(refusal.Error.Code)
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	}
	h.reply(w, status, refusal)
}

func (h *Handler) reply(w http.ResponseWriter, status int, value any) {
	contentType := "application/json"
	var body []byte
	switch value := value.(type) {
	case []byte:
		body = value
	case credential:
		contentType = "application/vc+jwt"
		body = []byte(value)
	default:
		formatted, err := canon.Format(value)
		if err != nil {
			h.refuse(w, err)
			return
		}
		body = formatted
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // The caller may have left.
}

func refuseUnknownRoute(*call, *http.Request) (any, error) {
	return nil, NotFound.Errorf("there is no such route for this method")
}

func getJWKS(c *call, r *http.Request) (any, error) {
	return c.client.Read(r.Context(), sitedata.JWKSFile, keyring.MaxJWKSSize)
}

func getPassport(c *call, r *http.Request) (any, error) {
	return c.client.Passport(r.Context(), r.PathValue("id"))
}

func getBundle(c *call, r *http.Request) (any, error) {
	return c.client.Bundle(r.Context(), r.PathValue("id"))
}

func getSnapshot(c *call, r *http.Request) (any, error) {
	return c.client.Snapshot(r.Context(), r.PathValue("id"), r.PathValue("snapshot"))
}

func getNetworkValue(c *call, r *http.Request) (any, error) {
	return c.networkValue(r.Context(), r.PathValue("id"))
}

func getSigned(c *call, r *http.Request) (any, error) {
	return readSigned(c, r)
}

func getCredential(c *call, r *http.Request) (any, error) {
	signed, err := readSigned(c, r)
	return credential(signed.Credential), err
}

// readSigned returns the signed part of the bundle that a request is about.
func readSigned(c *call, r *http.Request) (snapshot.Signed, error) {
	var signed snapshot.Signed
	data, err := c.client.Bundle(r.Context(), r.PathValue("id"))
	if err != nil {
		return signed, err
	}
	err = canon.Extract(data, &signed)
	return signed, err
}

func getProofs(c *call, r *http.Request) (any, error) {
	limit := queryNumber(r, "limit", 50)
	offset := queryNumber(r, "offset", 0)
	page, _, err := c.proofs(r.Context(), r.PathValue("id"), limit, int64(offset))
	return page, err
}

// queryNumber returns a parameter of the query. If it is not a number, the result is -1,
// which is refused like any other value that is out of range.
func queryNumber(r *http.Request, name string, ifAbsent int) int {
	value := r.URL.Query().Get(name)
	if value == "" {
		return ifAbsent
	}
	n, err := strconv.Atoi(value)
	if err != nil {
		return -1
	}
	return n
}

type epochAnswer struct {
	snapshot.Epoch
	FirstLeaf int64         `json:"firstLeafIndex"`
	KeyID     string        `json:"keyId"`
	Anchored  bool          `json:"externalAnchorAvailable"`
	Anchor    *anchor.Proof `json:"anchor"`
}

func getEpoch(c *call, r *http.Request) (any, error) {
	epochs := c.ledger.Epochs
	number, err := strconv.Atoi(r.PathValue("epoch"))
	if err != nil || number < 1 || number > len(epochs) {
		return nil, NotFound.Errorf("epochs are numbered from 1, and there are %d", len(epochs))
	}
	epoch := epochs[number-1]
	return epochAnswer{
		Epoch:     epoch.Reference(),
		FirstLeaf: epoch.Start,
		KeyID:     epoch.Key.ID,
		Anchored:  epoch.Anchor != nil,
		Anchor:    epoch.Anchor.Shown(),
	}, nil
}

// postVerify reads the body before it takes a work slot, so that a slow sender holds up
// no other request.
func (h *Handler) postVerify(w http.ResponseWriter, r *http.Request) {
	body, err := text.Read(http.MaxBytesReader(w, r.Body, verify.MaxTrustSize), verify.MaxTrustSize)
	_, cutOff := errors.AsType[*http.MaxBytesError](err)
	if cutOff || errors.Is(err, text.ErrTooLarge) {
		h.refuse(w, TooLarge.Errorf("a body has at most %d bytes", verify.MaxTrustSize))
		return
	}
	if err != nil {
		h.refuse(w, BadRequest.Errorf("%w", err))
		return
	}
	h.serveRoute(w, r, func(c *call, r *http.Request) (any, error) { return c.verify(r.Context(), body) })
}
