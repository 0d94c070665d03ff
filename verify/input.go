package verify

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/snapshot"
)

// MaxSize is the largest passport that is read, in bytes.
const MaxSize = passport.MaxSize

// MaxTrustSize is the largest bundle, credential or proof that is read, in bytes.
const MaxTrustSize = snapshot.MaxInputSize

// A Kind is a sort of file that this package checks.
type Kind string

// Each kind, with the function that takes it.
const (
	KindPassport   Kind = "passport"   // [Passport]
	KindBundle     Kind = "bundle"     // [TrustPassport]
	KindCredential Kind = "credential" // [TrustPassport]; also a snapshot's bare JWS
	KindProof      Kind = "proof"      // [Proof]
	KindState      Kind = "state"      // [State]
	KindChange     Kind = "change"     // [Change]
)

// KindOf says what a file looks like, and checks nothing. Whoever made the file chose its kind,
// so a caller that wants a signature must not accept [KindProof].
func KindOf(data []byte) Kind {
	// A file that cannot be read is taken for a passport, and [Passport] says what is wrong.
	data, _ = decodeText(data, MaxSize)

	// A compact JWS begins with its header, and {" in base64url begins with "ey".
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("ey")) {
		return KindCredential
	}

	var members struct {
		PassportVersion json.RawMessage `json:"passport_version"`
		StateVersion    json.RawMessage `json:"state_version"`
		Receipt         json.RawMessage `json:"receipt"`
		Changes         json.RawMessage `json:"changes"`
		JWS             json.RawMessage `json:"jws"`
		Snapshot        json.RawMessage `json:"snapshot"`
		Error           json.RawMessage `json:"error"`
		Proofs          json.RawMessage `json:"proofs"`
		MerkleProof     json.RawMessage `json:"merkleProof"`
		MerkleRoot      json.RawMessage `json:"merkleRoot"`
	}
	err := canon.ExtractLoosely(data, &members)
	switch {
	case members.PassportVersion != nil:
		return KindPassport
	case members.StateVersion != nil:
		return KindState
	case members.Receipt != nil && members.Changes != nil:
		return KindChange
	case members.JWS != nil, members.Snapshot != nil, members.Error != nil:
		return KindBundle
	case err != nil && bytes.Contains(data, []byte(snapshot.Context)):
		return KindBundle // It is cut short or damaged, but it names the format.
	case members.Proofs != nil, members.MerkleProof != nil, members.MerkleRoot != nil:
		return KindProof
	}
	return KindPassport
}

// decodeText returns a file of at most limit bytes as UTF-8, whichever byte order mark an editor
// or a shell saved it with.
func decodeText(saved []byte, limit int) ([]byte, error) {
	return text.Read(bytes.NewReader(saved), limit)
}

// decodeJSON is decodeText for a passport, a state or a change. It refuses one that nests too deeply.
func decodeJSON(saved []byte) ([]byte, error) {
	data, err := decodeText(saved, MaxSize)
	if err != nil {
		return nil, err
	}
	return data, canon.CheckDepth(data, canon.MaxDepth)
}

// decodeTrustText is decodeText for a bundle, a compact JWS or a proof. It trims white space.
func decodeTrustText(saved []byte) ([]byte, error) {
	data, err := decodeText(saved, MaxTrustSize)
	if errors.Is(err, text.ErrTooLarge) {
		return nil, invalidf(CodeTooLarge, "%w", err)
	}
	if err != nil {
		return nil, err
	}
	return bytes.TrimSpace(data), nil
}

// parseObject returns the members of a JSON object. It refuses one that nests too deeply, or that
// has a name twice, since two parsers could then see two documents (RFC 7493, section 2.3).
func parseObject(data []byte) (map[string]json.RawMessage, error) {
	if err := canon.CheckDepth(data, canon.MaxDepth); err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	if err := canon.Unmarshal(data, &members); err != nil {
		return nil, err
	}
	return members, nil
}

// awaitsSeal reports whether data is what a site serves in place of the bundle of a subject whose
// newest receipts are not sealed.
func awaitsSeal(data []byte) bool {
	var refusal snapshot.Refusal
	if err := canon.Unmarshal(data, &refusal); err != nil {
		return false
	}
	return refusal.Error.Code == snapshot.EpochRequired
}

// sameJSON reports whether two values have the same canonical form.
func sameJSON(a, b any) bool {
	first, err := canon.Marshal(a)
	if err != nil {
		return false
	}
	second, err := canon.Marshal(b)
	if err != nil {
		return false
	}
	return bytes.Equal(first, second)
}
