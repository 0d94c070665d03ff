package receipt

import (
	"encoding/binary"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
)

// Saved is a receipt that was found well formed, as a cache keeps it.
type Saved struct {
	Type      Type
	Envelope  Envelope
	ID, KeyID string
}

// Save returns a receipt as a cache keeps it.
func (r *Receipt) Save() Saved { return Saved{r.Type, r.Envelope, r.ID, r.KeyID} }

// Restore returns the receipt, and checks none of it again.
func (s Saved) Restore() (*Receipt, error) {
	create, known := payloads[s.Type]
	if !known {
		return nil, fmt.Errorf("no receipt is of the type %q", s.Type)
	}
	body := create()
	return &Receipt{body.Head(), body, s.Envelope, s.ID, s.KeyID}, canon.Extract(s.Envelope.Payload, body)
}

// RepeatSize is how many bytes [Repeat.Append] adds.
const RepeatSize = len(Repeat{}.ID) + signatureSize + 8

// Append adds a repeat to b, as a cache keeps it.
func (r *Repeat) Append(b []byte) []byte {
	return binary.BigEndian.AppendUint64(append(append(b, r.ID[:]...), r.signature[:]...), uint64(r.at))
}

// RepeatOf reads what [Repeat.Append] added.
func RepeatOf(b []byte) (r Repeat) {
	b = b[copy(r.ID[:], b):]
	r.at = int64(binary.BigEndian.Uint64(b[copy(r.signature[:], b):]))
	return r
}
