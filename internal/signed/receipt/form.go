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

// A Form is an unchanged observation with its time, its link and its signature left blank.
//
// Nearly all of a mature log is observations that saw what the one before did. Such a receipt
// differs from the one before only in those three values, each of a fixed length. So it can be
// recognised without being parsed, and kept as a [Repeat]. The link is the id of the receipt
// before, and it appears twice: as previous and as compared_with.
type Form struct {
	// model is the receipt that the form was made from.
	model   *Receipt
	payload template
	// file and signatureOffset are set by [Form.Expect].
	file            template
	signatureOffset int
}

// A Repeat is what fills a [Form], except for the link, which the caller knows.
type Repeat struct {
	ID        [sha256.Size]byte
	unixMilli int64
	signature [signatureSize]byte
}

// Time returns the claimed time.
func (r *Repeat) Time() time.Time {
	return time.UnixMilli(r.unixMilli).UTC()
}

// A template is a receipt's payload or file, with the offsets of its time and its two links.
type template struct {
	text               []byte
	timeOffset         int
	previousOffset     int
	comparedWithOffset int
}

// scratchSize is enough for a usual receipt, which is then put together without an allocation.
const scratchSize = 2 << 10

// newTemplate finds the blanks in text. It fails if their values also occur anywhere else.
func newTemplate(text []byte, header *Header) (template, bool) {
	observedAt := []byte(header.ObservedAt)
	link := []byte(header.Previous)
	found := template{
		text:       text,
		timeOffset: bytes.Index(text, observedAt),
		// In canonical order, compared_with comes before previous.
		comparedWithOffset: bytes.Index(text, link),
		previousOffset:     bytes.LastIndex(text, link),
	}
	return found, bytes.Count(text, observedAt) == 1 && bytes.Count(text, link) == 2
}

// appendFilled appends the template's text to b, with its blanks filled.
func (t template) appendFilled(b, observedAt, link []byte) []byte {
	start := len(b)
	b = append(b, t.text...)
	copy(b[start+t.timeOffset:], observedAt)
	copy(b[start+t.previousOffset:], link)
	copy(b[start+t.comparedWithOffset:], link)
	return b
}

// FormOf returns the form of a receipt, or nil if the receipt is not an unchanged observation.
func FormOf(r *Receipt) *Form {
	observation := r.Observed()
	if observation == nil || observation.Comparison.State != change.Unchanged {
		return nil
	}
	if observation.Previous == "" || observation.ComparedWith != observation.Previous {
		return nil
	}
	payload, ok := newTemplate(r.Envelope.Payload, r.Header)
	if !ok || bytes.Contains(r.Envelope.Payload, []byte(r.Envelope.JWS)) {
		return nil
	}
	return &Form{model: r, payload: payload}
}

// Expect readies the form to match files that are laid out as its own receipt's file is. It reports
// whether the form can do so.
func (f *Form) Expect(file []byte) bool {
	detached := []byte(f.model.Envelope.JWS)
	layout, ok := newTemplate(file, f.model.Header)
	f.file = layout
	f.signatureOffset = bytes.Index(file, detached) + len(detached) - encodedSignatureSize
	return ok && bytes.Count(file, detached) == 1
}

// Match reports whether a file is this form, filled in to follow the receipt with the id previous.
// If it is, parsing the file would give what [Form.Receipt] does.
func (f *Form) Match(file []byte, previous [sha256.Size]byte) (Repeat, bool) {
	if len(file) != len(f.file.text) {
		return Repeat{}, false
	}
	observedAt := file[f.file.timeOffset:][:len(canon.TimeLayout)]
	signature := file[f.signatureOffset:][:encodedSignatureSize]
	link := hex.AppendEncode(make([]byte, 0, 2*sha256.Size), previous[:])

	var scratch [scratchSize]byte
	expected := f.file.appendFilled(scratch[:0], observedAt, link)
	copy(expected[f.signatureOffset:], signature)
	if !bytes.Equal(file, expected) {
		return Repeat{}, false
	}

	// The file supplied the time and the signature, so their form is still to be checked.
	claimed, err := canon.ParseTime(string(observedAt))
	if err != nil {
		return Repeat{}, false
	}
	repeat := Repeat{unixMilli: claimed.UnixMilli()}
	size, err := base64URL.Decode(repeat.signature[:], signature)
	if err != nil || size != signatureSize {
		return Repeat{}, false
	}
	repeat.ID = sha256.Sum256(f.payload.appendFilled(scratch[:0], observedAt, link))
	return repeat, true
}

// Done frees the memory that only [Form.Match] needs.
func (f *Form) Done() {
	f.file.text = nil
}

// encodedHeader returns the JWS header, which every repeat shares.
func (f *Form) encodedHeader() string {
	header, _, _ := strings.Cut(f.model.Envelope.JWS, ".")
	return header
}

// AppendPayload adds a repeat's canonical payload to b.
func (f *Form) AppendPayload(b []byte, r *Repeat, previous [sha256.Size]byte) []byte {
	observedAt := canon.AppendTime(make([]byte, 0, 32), r.Time())
	link := hex.AppendEncode(make([]byte, 0, 2*sha256.Size), previous[:])
	return f.payload.appendFilled(b, observedAt, link)
}

// AppendJWS adds a repeat's detached JWS to b.
func (f *Form) AppendJWS(b []byte, r *Repeat) []byte {
	b = append(b, f.encodedHeader()...)
	b = append(b, ".."...)
	return base64URL.AppendEncode(b, r.signature[:])
}

// Verify checks that key signed a repeat.
func (f *Form) Verify(r *Repeat, previous [sha256.Size]byte, key keyring.Public) error {
	var scratch [scratchSize]byte
	signingInput := append(scratch[:0], f.encodedHeader()...)
	signingInput = append(signingInput, '.')
	signingInput = f.AppendPayload(signingInput, r, previous)
	return verifySignature(key, signingInput, r.signature[:])
}

// Receipt returns a repeat in full.
func (f *Form) Receipt(r *Repeat, previous [sha256.Size]byte) *Receipt {
	observation := *f.model.Observed()
	observation.ObservedAt = string(canon.AppendTime(nil, r.Time()))
	observation.Previous = canon.Optional(hex.EncodeToString(previous[:]))
	observation.ComparedWith = observation.Previous
	return &Receipt{
		Header:   &observation.Header,
		Body:     &observation,
		Envelope: Envelope{Payload: f.AppendPayload(nil, r, previous), JWS: string(f.AppendJWS(nil, r))},
		ID:       hex.EncodeToString(r.ID[:]),
		KeyID:    f.model.KeyID,
	}
}

// Outline returns only the parts of a repeat that its file's name is made from: the type, the
// subject, the time and the id.
func (f *Form) Outline(r *Repeat) *Receipt {
	header := &Header{
		Type:       f.model.Type,
		Subject:    f.model.Subject,
		ObservedAt: string(canon.AppendTime(nil, r.Time())),
	}
	return &Receipt{Header: header, ID: hex.EncodeToString(r.ID[:])}
}
