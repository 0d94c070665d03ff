package receipt

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
)

// Saved is a receipt that was found to be well formed, as a cache keeps it.
type Saved struct {
	Type     Type
	Envelope Envelope
	ID       string
	KeyID    string
}

// Save returns a receipt as a cache keeps it.
func (r *Receipt) Save() Saved {
	return Saved{Type: r.Type, Envelope: r.Envelope, ID: r.ID, KeyID: r.KeyID}
}

// Restore returns the receipt, and checks none of it again.
func (s Saved) Restore() (*Receipt, error) {
	create, known := newPayload[s.Type]
	if !known {
		return nil, fmt.Errorf("no receipt is of the type %q", s.Type)
	}
	body := create()
	if err := canon.Extract(s.Envelope.Payload, body); err != nil {
		return nil, err
	}
	return &Receipt{Header: body.Head(), Body: body, Envelope: s.Envelope, ID: s.ID, KeyID: s.KeyID}, nil
}

// RepeatSize is how many bytes [Repeat.Append] adds: an id, a signature and a 64-bit time.
const RepeatSize = sha256.Size + signatureSize + 8

// Append adds a repeat to b, as a cache keeps it.
func (r *Repeat) Append(b []byte) []byte {
	b = append(b, r.ID[:]...)
	b = append(b, r.signature[:]...)
	return binary.BigEndian.AppendUint64(b, uint64(r.unixMilli))
}

// RepeatOf reads what [Repeat.Append] added.
func RepeatOf(b []byte) Repeat {
	var r Repeat
	copy(r.ID[:], b)
	copy(r.signature[:], b[sha256.Size:])
	r.unixMilli = int64(binary.BigEndian.Uint64(b[sha256.Size+signatureSize:]))
	return r
}
