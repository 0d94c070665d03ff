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
	_, rest, _ := strings.Cut(issuer, "://")
	return rest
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

// ParseCheckpoint reads a signed note. Ours have no extension lines.
func ParseCheckpoint(signed string) (*Checkpoint, error) {
	body, _, found := strings.Cut(signed, "\n\n")
	parsed, err := torchwood.ParseCheckpoint(body + "\n")
	c := &Checkpoint{Origin: parsed.Origin, Head: Head{parsed.N, parsed.Hash}, Note: signed}
	if !found || err != nil || c.Size > MaxSize || len(signed) > MaxCheckpointSize || string(c.Body()) != body+"\n" {
		return nil, errors.New("not a checkpoint: want three lines (origin, size, root hash), a blank line and signatures")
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
	n, err := note.Open([]byte(c.Note), note.VerifierList(key))
	return err == nil && n.Text == string(c.Body()) && key.Name() == c.Origin
}
