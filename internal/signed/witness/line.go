package witness

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/signed/merkle"
)

// maxLines is how many signatures package note accepts under one text.
const maxLines = 100

const keyIDSize = 4

// A Line is one signature line of a checkpoint, without its line end (c2sp.org/signed-note).
type Line string

var linePattern = regexp.MustCompile(`^— ([^\pZ\p{Cc}+\x{FFFD}]+) ([A-Za-z0-9+/=]+)$`)

// A signer is how a line names the key that made it.
type signer struct {
	name  string
	keyID uint32
}

func (l Line) parse() (by signer, signature []byte, err error) {
	match := linePattern.FindStringSubmatch(string(l))
	if match == nil {
		return signer{}, nil, errNotLine
	}
	decoded, err := base64.StdEncoding.DecodeString(match[2])
	if err != nil || len(decoded) <= keyIDSize {
		return signer{}, nil, errNotLine
	}
	return signer{name: match[1], keyID: binary.BigEndian.Uint32(decoded)}, decoded[keyIDSize:], nil
}

var errNotLine = errors.New(`want a signature line, "— NAME BASE64"`)

// CheckForm returns an error unless the line could be a signature. It verifies nothing.
func (l Line) CheckForm() error {
	_, _, err := l.parse()
	return err
}

// Name returns the name of the key that the line claims to be by.
func (l Line) Name() string {
	by, _, _ := l.parse()
	return by.name
}

// names reports whether the line claims to be by a key.
func (l Line) names(key note.Verifier) bool {
	by, _, err := l.parse()
	return err == nil && by == signer{name: key.Name(), keyID: key.KeyHash()}
}

// Verifies reports whether the line is a key's signature of a checkpoint.
func (l Line) Verifies(checkpoint *merkle.Checkpoint, key note.Verifier) bool {
	if !l.names(key) {
		return false
	}
	_, signature, _ := l.parse()
	return key.Verify(checkpoint.Body(), signature)
}

// SplitLines returns the lines of a text.
func SplitLines(signatures string) []Line {
	var lines []Line
	for line := range strings.Lines(signatures) {
		lines = append(lines, Line(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// LinesOf returns the signature lines of a checkpoint.
func LinesOf(checkpoint *merkle.Checkpoint) []Line {
	_, signatures, _ := strings.Cut(checkpoint.Note, "\n\n")
	return SplitLines(signatures)
}

// Find returns the first of some lines that is a key's signature of a checkpoint.
func Find(lines []Line, checkpoint *merkle.Checkpoint, key note.Verifier) (line Line, found bool) {
	for _, line := range lines {
		if line.Verifies(checkpoint, key) {
			return line, true
		}
	}
	return "", false
}

// Select returns the lines to serve under a checkpoint, sorted. It keeps one for each key that has not
// signed the checkpoint already, and leaves out any that would make the note too large to be read.
func Select(checkpoint *merkle.Checkpoint, lines []Line) []Line {
	seen := map[signer]bool{}
	for _, line := range LinesOf(checkpoint) {
		by, _, _ := line.parse()
		seen[by] = true
	}
	size := len(checkpoint.Note)

	var selected []Line
	for _, line := range slices.Sorted(slices.Values(lines)) {
		by, _, err := line.parse()
		fits := len(seen) < maxLines && size+len(line) < merkle.MaxCheckpointSize
		if err != nil || seen[by] || !fits {
			continue
		}
		seen[by] = true
		size += len(line) + 1
		selected = append(selected, line)
	}
	return selected
}

// Append returns a checkpoint with more lines under it.
func Append(checkpoint *merkle.Checkpoint, lines []Line) *merkle.Checkpoint {
	longer := *checkpoint
	for _, line := range lines {
		longer.Note += string(line) + "\n"
	}
	return &longer
}
