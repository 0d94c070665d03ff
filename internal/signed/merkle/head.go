package merkle

import (
	"errors"

	"golang.org/x/mod/sumdb/tlog"
)

// A Hash is the hash of a leaf or a subtree. JSON shows it in base64.
type Hash = tlog.Hash

// A Head identifies a tree: its number of leaves and its root hash.
type Head struct {
	Size int64     `json:"tree_size"`
	Root tlog.Hash `json:"root_hash"`
}

// MaxSize bounds a tree. It is the last integer that JSON can sign, and far below the
// sizes at which tlog's arithmetic would never end.
const MaxSize = 1<<53 - 1

var errTooLarge = errors.New("no tree is so large")

// Includes checks that leaf is at index in the tree (RFC 6962, section 2.1.1).
func (h Head) Includes(leaf Leaf, index int64, proof []tlog.Hash) error {
	return Proof{Index: index, Hashes: proof}.Check(h, leaf.Bytes())
}

// Extends checks that the tree once had an older head (RFC 6962, section 2.1.2).
func (h Head) Extends(older Head, proof []Hash) error {
	if h.Size > MaxSize {
		return errTooLarge
	}
	return tlog.CheckTree(proof, h.Size, h.Root, older.Size, older.Root)
}
