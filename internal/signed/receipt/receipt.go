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
	ID       string   // the SHA-256 of that payload, in hex
	KeyID    string   // the key that the JWS header names
}

// Parse reads a receipt's file.
func Parse(data []byte) (*Receipt, error) {
	var envelope Envelope
	if err := canon.Unmarshal(data, &envelope); err != nil {
		return nil, err
	}
	return envelope.Open()
}

// Open checks the form of the payload and of the JWS.
func (e Envelope) Open() (*Receipt, error) {
	if len(e.Payload) == 0 {
		return nil, errors.New("there is no payload")
	}
	payload, err := canon.Marshal(e.Payload)
	if err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	body, err := decodePayload(payload)
	if err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	keyID, err := parseJWS(e.JWS)
	if err != nil {
		return nil, fmt.Errorf("detached_jws: %w", err)
	}

	// A log holds many receipts, so the payload is cloned to drop its buffer's spare capacity.
	return &Receipt{
		Header:   body.Head(),
		Body:     body,
		Envelope: Envelope{Payload: bytes.Clone(payload), JWS: e.JWS},
		ID:       canon.Hash(payload),
		KeyID:    keyID,
	}, nil
}

// OpenAll opens a list of receipts. An error begins with the place in the list, such as [2].
func OpenAll(envelopes []Envelope) ([]*Receipt, error) {
	receipts := make([]*Receipt, len(envelopes))
	for i, envelope := range envelopes {
		r, err := envelope.Open()
		if err != nil {
			return nil, fmt.Errorf("[%d]: %w", i, err)
		}
		receipts[i] = r
	}
	return receipts, nil
}

// File returns the receipt as it is stored: with the canonical payload, and indented.
func (r *Receipt) File() ([]byte, error) {
	compact := fmt.Appendf(nil, `{"payload":%s,"detached_jws":%q}`, r.Envelope.Payload, r.Envelope.JWS)
	return canon.Indent(compact)
}

// Leaf returns the receipt's entry in the log.
func (r *Receipt) Leaf() merkle.Leaf {
	return merkle.NewLeaf(r.Envelope.Payload, r.Subject)
}

// Short abbreviates a hash for people.
func Short(id string) string {
	return fmt.Sprintf("%.12s", id)
}
