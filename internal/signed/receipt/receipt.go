// Package receipt is the signed record that everything else is made of.
//
// A receipt is a JSON object with two members:
//
//	{"payload": {…}, "detached_jws": "HEADER..SIGNATURE"}
//
// The signature is ES256 over base64url(header), a full stop, and the RFC 8785
// form of the payload (RFC 7797, unencoded and detached). The header is exactly
// {"alg":"ES256","b64":false,"crit":["b64"],"kid":…}, in any order.
//
// A receipt's id is the SHA-256 of its canonical payload. The signature takes
// no part in it: ECDSA signatures can be mirrored, and one claim must not have
// two names.
//
// A good signature says who made a claim. Whether that key was entitled to is
// for packages keyring and ledger to decide.
package receipt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/merkle"
)

// MaxSize bounds a receipt's file. Larger evidence is an object, named by hash.
const MaxSize = 1 << 20

// An Envelope is a receipt as JSON.
type Envelope struct {
	Payload json.RawMessage `json:"payload"`
	JWS     string          `json:"detached_jws"`
}

// A Receipt is a well-formed receipt whose signature is not yet checked.
type Receipt struct {
	*Header
	Body     Payload
	Envelope Envelope // with the payload in canonical form
	ID       string
	KeyID    string // the key that the JWS header names
}

// Parse reads a receipt's file.
func Parse(data []byte) (*Receipt, error) {
	var e Envelope
	if err := canon.Unmarshal(data, &e); err != nil {
		return nil, err
	}
	return e.Open()
}

// Open checks the form of the payload and of the JWS.
func (e Envelope) Open() (*Receipt, error) {
	if len(e.Payload) == 0 {
		return nil, errors.New("there is no payload")
	}
	payload, err := canon.Transform(e.Payload)
	if err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	body, err := decode(payload)
	if err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	kid, err := keyID(e.JWS)
	if err != nil {
		return nil, fmt.Errorf("detached_jws: %w", err)
	}
	payload = bytes.Clone(payload) // without the room that it had to grow
	return &Receipt{body.Head(), body, Envelope{payload, e.JWS}, canon.Hash(payload), kid}, nil
}

// OpenAll opens a list of receipts. An error begins with the place in it, as [2].
func OpenAll(envelopes []Envelope) (all []*Receipt, err error) {
	all = make([]*Receipt, len(envelopes))
	for i, e := range envelopes {
		if all[i], err = e.Open(); err != nil {
			return nil, fmt.Errorf("[%d]: %w", i, err)
		}
	}
	return all, nil
}

// File returns the receipt as it is stored: the canonical payload, indented.
func (r *Receipt) File() ([]byte, error) {
	return canon.Indent(fmt.Appendf(nil, `{"payload":%s,"detached_jws":%q}`, r.Envelope.Payload, r.Envelope.JWS))
}

// Leaf returns the receipt's entry in the log.
func (r *Receipt) Leaf() merkle.Leaf { return merkle.NewLeaf(r.Envelope.Payload, r.Subject) }

// Short abbreviates a hash for people.
func Short(id string) string { return fmt.Sprintf("%.12s", id) }
