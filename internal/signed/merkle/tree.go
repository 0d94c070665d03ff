// Package merkle is the arithmetic of the registry's log: an RFC 6962 tree over
// receipts, its C2SP checkpoints and its tiles. It takes and returns values.
package merkle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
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
func SubjectHash(slug string) [sha256.Size]byte { return sha256.Sum256([]byte(slug)) }

// ID returns the id of the leaf's receipt.
func (l Leaf) ID() string { return hex.EncodeToString(l.Receipt[:]) }

// Bytes returns the 64 bytes that the tree hashes.
func (l Leaf) Bytes() []byte { return slices.Concat(l.Receipt[:], l.Subject[:]) }

// AppendText writes both hashes in hex, with a space between.
func (l Leaf) AppendText(b []byte) ([]byte, error) {
	return hex.AppendEncode(append(hex.AppendEncode(b, l.Receipt[:]), ' '), l.Subject[:]), nil
}

// UnmarshalText reads what AppendText writes, and no other spelling.
func (l *Leaf) UnmarshalText(data []byte) error {
	id, subject, _ := bytes.Cut(data, []byte(" "))
	_, _ = hex.AppendDecode(l.Receipt[:0], id) // what does not decode, or fit, is not written back the same
	_, _ = hex.AppendDecode(l.Subject[:0], subject)
	if text, _ := l.AppendText(make([]byte, 0, 4*sha256.Size+1)); !bytes.Equal(text, data) {
		return errors.New("a leaf is two SHA-256 hashes in hex")
	}
	return nil
}

// A Hash is that of a leaf or a subtree. JSON shows it in base64.
type Hash = tlog.Hash

// A Head identifies a tree: its number of leaves and its root hash.
type Head struct {
	Size int64     `json:"tree_size"`
	Root tlog.Hash `json:"root_hash"`
}

// MaxSize bounds a tree. It is the last integer that JSON can sign, and far below the
// sizes at which tlog's arithmetic would never end.
const MaxSize = 1<<53 - 1

var errSize = errors.New("no tree is so large")

// Includes checks that leaf is at index in the tree (RFC 6962, section 2.1.1).
func (h Head) Includes(leaf Leaf, index int64, proof []tlog.Hash) error {
	if h.Size > MaxSize {
		return errSize
	}
	return tlog.CheckRecord(proof, h.Size, h.Root, index, tlog.RecordHash(leaf.Bytes()))
}

// Extends checks that the tree once had head older (RFC 6962, section 2.1.2).
func (h Head) Extends(older Head, proof []Hash) error {
	if h.Size > MaxSize {
		return errSize
	}
	return tlog.CheckTree(proof, h.Size, h.Root, older.Size, older.Root)
}

// A Tree is a whole log in memory. The zero value is empty.
type Tree struct {
	leaves []Leaf
	hashes storedHashes
}

// storedHashes holds every complete subtree's hash, in tlog's order.
type storedHashes []tlog.Hash

func (s storedHashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	out := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		out[i] = s[index]
	}
	return out, nil
}

// Append adds a leaf.
func (t *Tree) Append(leaf Leaf) {
	t.hashes = append(t.hashes, must(tlog.StoredHashes(t.Size(), leaf.Bytes(), t.hashes))...)
	t.leaves = append(t.leaves, leaf)
}

// Grow makes room for some more leaves, so that adding them copies nothing.
func (t *Tree) Grow(leaves int64) {
	t.leaves, t.hashes = slices.Grow(t.leaves, int(leaves)), slices.Grow(t.hashes, int(2*leaves)+64)
}

// Size returns the number of leaves.
func (t *Tree) Size() int64 { return int64(len(t.leaves)) }

// Leaves returns the leaves from index start up to end.
func (t *Tree) Leaves(start, end int64) []Leaf { return t.leaves[start:end:end] }

// Head returns the head that the tree had at a size, at most its present one.
func (t *Tree) Head(size int64) Head {
	return Head{Size: size, Root: must(tlog.TreeHash(size, t.hashes))}
}

// Extends reports whether the tree had this head at some time.
func (t *Tree) Extends(h Head) bool {
	return 0 <= h.Size && h.Size <= t.Size() && t.Head(h.Size) == h
}

// Prove returns the inclusion proof of a leaf in the tree of a size.
func (t *Tree) Prove(index, size int64) []tlog.Hash {
	return must(tlog.ProveRecord(size, index, t.hashes))
}

// ProveGrowth returns the consistency proof from the tree of one size to that of a larger.
func (t *Tree) ProveGrowth(older, newer int64) []Hash {
	return must(tlog.ProveTree(newer, older, t.hashes))
}

// must unwraps a result of tlog, which can fail only if reading a hash does or
// an index is out of range. The first cannot happen in memory; the second is a bug.
func must[T any](v T, err error) T {
	if err != nil {
		panic("merkle: " + err.Error())
	}
	return v
}
