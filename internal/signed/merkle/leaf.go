package merkle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
)

// A Leaf is one entry of the log. It holds hashes only, so the tree still
// verifies once a subject is withdrawn, and it names the subject, so that a
// tombstone excuses the missing receipts of one subject and of no other.
type Leaf struct {
	Receipt [sha256.Size]byte // the receipt's id
	Subject [sha256.Size]byte // SHA-256 of the slug, or of "" if there is no subject
}

// NewLeaf returns the leaf of the receipt with this canonical payload.
func NewLeaf(payload []byte, slug string) Leaf {
	return Leaf{Receipt: sha256.Sum256(payload), Subject: SubjectHash(slug)}
}

// SubjectHash returns the second half of each of a subject's leaves.
func SubjectHash(slug string) [sha256.Size]byte {
	return sha256.Sum256([]byte(slug))
}

// ID returns the id of the leaf's receipt.
func (l Leaf) ID() string {
	return hex.EncodeToString(l.Receipt[:])
}

// Bytes returns the 64 bytes that the tree hashes.
func (l Leaf) Bytes() []byte {
	return slices.Concat(l.Receipt[:], l.Subject[:])
}

// leafTextSize is the length of a leaf as text.
const leafTextSize = 2*sha256.Size + 1 + 2*sha256.Size

var errLeafText = errors.New("a leaf is two SHA-256 hashes in hex")

// AppendText writes both hashes in hex, with a space between them. It never fails.
func (l Leaf) AppendText(b []byte) ([]byte, error) {
	b = hex.AppendEncode(b, l.Receipt[:])
	b = append(b, ' ')
	return hex.AppendEncode(b, l.Subject[:]), nil
}

// UnmarshalText reads what AppendText writes, and no other spelling.
func (l *Leaf) UnmarshalText(data []byte) error {
	if len(data) != leafTextSize {
		return errLeafText
	}
	if _, err := hex.Decode(l.Receipt[:], data[:2*sha256.Size]); err != nil {
		return errLeafText
	}
	if _, err := hex.Decode(l.Subject[:], data[2*sha256.Size+1:]); err != nil {
		return errLeafText
	}

	// Writing the leaf again finds upper case, and anything but a space between the hashes.
	written, _ := l.AppendText(make([]byte, 0, leafTextSize))
	if !bytes.Equal(written, data) {
		return errLeafText
	}
	return nil
}
