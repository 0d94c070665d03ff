package api

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/verify"
)

// A verifyRequest is the body of POST /api/public/crypto/verify, and the arguments of
// verify_trust_passport.
type verifyRequest struct {
	Bundle  json.RawMessage `json:"bundle"`
	Proof   json.RawMessage `json:"proof"`
	Subject string          `json:"expectedAgentPublicId"`
}

// parseVerifyRequest does not look into the bundle. That is left to the verifier, so
// that the verdict is the same over REST, over MCP and on the command line.
func parseVerifyRequest(data []byte) (*verifyRequest, error) {
	var members map[string]json.RawMessage
	if err := canon.ExtractLoosely(data, &members); err != nil {
		return nil, BadRequest.Errorf(`want {"bundle": …}: %w`, err)
	}
	request := new(verifyRequest)
	if err := canon.ExtractLoosely(data, request); err != nil {
		return nil, BadRequest.Errorf(`want {"bundle": …}: %w`, err)
	}
	for name := range members {
		if name != "bundle" && name != "proof" && name != "expectedAgentPublicId" {
			return nil, BadRequest.Errorf("%s is not a member of this request, "+
				"which is checked against this registry's own issuer and keys only", text.Quote(name))
		}
	}
	if request.Proof != nil && (request.Bundle != nil || request.Subject != "") {
		return nil, BadRequest.Errorf("a bare proof comes alone, with no bundle or expected subject")
	}
	return request, nil
}

// verify answers the JSON of a [verifyRequest].
func (v *view) verify(ctx context.Context, data []byte) (*verify.TrustResult, error) {
	request, err := parseVerifyRequest(data)
	if err != nil {
		return nil, err
	}
	switch {
	case request.Proof != nil:
		return verify.Proof(unquote(request.Proof)), nil
	case isPassport(request.Bundle):
		return nil, BadRequest.Errorf(`that is a passport.json, which "passport verify" and get_passport check; ` +
			"this takes the bundle.json beside it")
	case request.Bundle != nil:
		opts := v.optionsFor(ctx, request.Subject)
		opts.ReadPassport = v.client.ReadPassport(ctx)
		return verify.TrustPassport(unquote(request.Bundle), opts)
	case request.Subject != "":
		return v.verifyBundle(ctx, request.Subject)
	}
	return nil, BadRequest.Errorf("give a bundle, a proof, or expectedAgentPublicId alone for that subject's current bundle")
}

// isPassport reports whether a value is a passport.json. [verify.KindOf] alone would not
// do, since it takes whatever it cannot recognise for a passport.
func isPassport(value json.RawMessage) bool {
	return bytes.Contains(value, []byte("passport_version")) && verify.KindOf(unquote(value)) == verify.KindPassport
}

// unquote lets a caller send a file's text as a JSON string, as a credential must be sent.
func unquote(value json.RawMessage) []byte {
	var content string
	if err := canon.Unmarshal(value, &content); err != nil {
		return value
	}
	return []byte(content)
}
