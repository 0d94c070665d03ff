package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/keyring"
)

// Nearly all of a mature log is observations that saw what the one before did. Such a
// receipt differs from the one before in its time, its link and its signature, each of a
// fixed length. So it can be recognised without being parsed, and kept as those alone.

// A Form is an unchanged observation with those three left blank.
type Form struct {
	like          *Receipt
	file, payload blanks
	signature     int // its place in the file
}

// blanks is some bytes, and where in them the blanks are.
type blanks struct {
	text                         []byte
	time, previous, comparedWith int
}

// A Repeat is what fills a [Form], but for the link: that is the id of the one before.
type Repeat struct {
	ID        [sha256.Size]byte
	at        int64 // in milliseconds
	signature [signatureSize]byte
}

// blanksIn finds values that occur nowhere but in their own members.
func blanksIn(text []byte, h *Header) (b blanks, ok bool) {
	at, link := []byte(h.ObservedAt), []byte(h.Previous)
	b = blanks{text, bytes.Index(text, at), bytes.LastIndex(text, link), bytes.Index(text, link)}
	return b, bytes.Count(text, at) == 1 && bytes.Count(text, link) == 2
}

// fill appends the text to into, with its blanks filled.
func (b blanks) fill(into, at, link []byte) []byte {
	into = append(into, b.text...)
	text := into[len(into)-len(b.text):]
	copy(text[b.time:], at)
	copy(text[b.previous:], link)
	copy(text[b.comparedWith:], link)
	return into
}

// FormOf returns the form of a receipt, or nil if it is not an unchanged observation.
func FormOf(r *Receipt) *Form {
	o := r.Observed()
	if o == nil || o.Comparison.State != change.Unchanged || o.Previous == "" || o.ComparedWith != o.Previous {
		return nil
	}
	payload, ok := blanksIn(r.Envelope.Payload, r.Header)
	if !ok || bytes.Contains(r.Envelope.Payload, []byte(r.Envelope.JWS)) {
		return nil
	}
	return &Form{like: r, payload: payload}
}

// Expect readies the form to match files like that of its receipt, and reports whether it can.
func (f *Form) Expect(file []byte) (ok bool) {
	jws := []byte(f.like.Envelope.JWS)
	f.file, ok = blanksIn(file, f.like.Header)
	f.signature = bytes.Index(file, jws) + len(jws) - encodedSignatureSize
	return ok && bytes.Count(file, jws) == 1
}

// Match reports whether a file is this form, filled in to follow the receipt with an id.
// If so, parsing it would give what [Form.Receipt] does.
func (f *Form) Match(file []byte, previous [sha256.Size]byte) (r Repeat, ok bool) {
	if len(file) != len(f.file.text) {
		return r, false
	}
	at, signature := file[f.file.time:][:len(canon.TimeLayout)], file[f.signature:][:encodedSignatureSize]
	var scratch [2 << 10]byte
	link := hex.AppendEncode(make([]byte, 0, 2*sha256.Size), previous[:])
	want := f.file.fill(scratch[:0], at, link)
	if copy(want[f.signature:], signature); !bytes.Equal(file, want) {
		return r, false
	}
	t, err := canon.ParseTime(string(at))
	if n, decodeErr := encoding.Decode(r.signature[:], signature); err != nil || decodeErr != nil || n != signatureSize {
		return r, false
	}
	r.ID, r.at = sha256.Sum256(f.payload.fill(scratch[:0], at, link)), t.UnixMilli()
	return r, true
}

// Done lets go of what only Match needs.
func (f *Form) Done() { f.file.text = nil }

// Time returns the claimed time.
func (r *Repeat) Time() time.Time { return time.UnixMilli(r.at).UTC() }

func (f *Form) protected() string {
	header, _, _ := strings.Cut(f.like.Envelope.JWS, ".")
	return header
}

// AppendPayload adds a repeat's canonical payload to b.
func (f *Form) AppendPayload(b []byte, r *Repeat, previous [sha256.Size]byte) []byte {
	return f.payload.fill(b, canon.AppendTime(make([]byte, 0, 32), r.Time()), hex.AppendEncode(make([]byte, 0, 2*sha256.Size), previous[:]))
}

// AppendJWS adds a repeat's signature to b.
func (f *Form) AppendJWS(b []byte, r *Repeat) []byte {
	return encoding.AppendEncode(append(append(b, f.protected()...), ".."...), r.signature[:])
}

// Verify checks that key signed a repeat.
func (f *Form) Verify(r *Repeat, previous [sha256.Size]byte, key keyring.Public) error {
	var scratch [2 << 10]byte
	return verify(key, f.AppendPayload(append(append(scratch[:0], f.protected()...), '.'), r, previous), r.signature[:])
}

// Receipt returns a repeat in full.
func (f *Form) Receipt(r *Repeat, previous [sha256.Size]byte) *Receipt {
	o := *f.like.Observed()
	o.ObservedAt, o.Previous = string(canon.AppendTime(nil, r.Time())), canon.Optional(hex.EncodeToString(previous[:]))
	o.ComparedWith = o.Previous
	return &Receipt{&o.Header, &o, Envelope{f.AppendPayload(nil, r, previous), string(f.AppendJWS(nil, r))}, hex.EncodeToString(r.ID[:]), f.like.KeyID}
}

// Outline returns as much of a repeat as says where it is filed.
func (f *Form) Outline(r *Repeat) *Receipt {
	return &Receipt{Header: &Header{Type: f.like.Type, Subject: f.like.Subject, ObservedAt: string(canon.AppendTime(nil, r.Time()))}, ID: hex.EncodeToString(r.ID[:])}
}
