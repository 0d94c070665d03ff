package merkle

import (
	"errors"
	"fmt"
	"strings"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// MaxCheckpointSize leaves room for a hundred witness cosignatures.
const MaxCheckpointSize = 64 << 10

// Origin returns the name of an issuer's log: its URL without the scheme, as
// c2sp.org/tlog-checkpoint recommends.
func Origin(issuer string) string {
	_, origin, _ := strings.Cut(issuer, "://")
	return origin
}

// A Checkpoint is a signed note that states the head of a log. Parsing one
// checks no signature; see [Checkpoint.SignedBy].
type Checkpoint struct {
	Origin string
	Head
	Note string // the text, a blank line and the signature lines
}

// SignCheckpoint signs a head. The signer's name is the origin.
func SignCheckpoint(h Head, signer note.Signer) (*Checkpoint, error) {
	c := &Checkpoint{Origin: signer.Name(), Head: h}
	signed, err := note.Sign(&note.Note{Text: string(c.Body())}, signer)
	if err != nil {
		return nil, fmt.Errorf("signing the checkpoint: %w", err)
	}
	c.Note = string(signed)
	return c, nil
}

var errNotCheckpoint = errors.New(
	"not a checkpoint: want three lines (origin, size, root hash), a blank line and signatures")

// ParseCheckpoint reads a signed note. It checks no signature.
func ParseCheckpoint(signed string) (*Checkpoint, error) {
	if len(signed) > MaxCheckpointSize {
		return nil, errNotCheckpoint
	}
	lines, _, found := strings.Cut(signed, "\n\n")
	if !found {
		return nil, errNotCheckpoint
	}
	body := lines + "\n"
	parsed, err := torchwood.ParseCheckpoint(body)
	if err != nil || parsed.N > MaxSize {
		return nil, errNotCheckpoint
	}

	// Writing the head again finds extension lines, and any second spelling of a number or a hash.
	c := &Checkpoint{Origin: parsed.Origin, Head: Head{Size: parsed.N, Root: parsed.Hash}, Note: signed}
	if string(c.Body()) != body {
		return nil, errNotCheckpoint
	}
	return c, nil
}

// Body returns the three signed lines. They are also what gets anchored, so a
// witness can add its signature without disturbing the anchor.
func (c *Checkpoint) Body() []byte {
	tree := tlog.Tree{N: c.Size, Hash: c.Root}
	return []byte(torchwood.Checkpoint{Origin: c.Origin, Tree: tree}.String())
}

// SignedBy reports whether the note holds a good signature by this key.
// Signatures by other keys, such as those of witnesses, are ignored.
func (c *Checkpoint) SignedBy(key note.Verifier) bool {
	opened, err := note.Open([]byte(c.Note), note.VerifierList(key))
	if err != nil {
		return false
	}
	return opened.Text == string(c.Body()) && key.Name() == c.Origin
}
