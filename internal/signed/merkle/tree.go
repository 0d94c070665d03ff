package merkle

import (
	"golang.org/x/mod/sumdb/tlog"
)

// A Tree is a whole log in memory. The zero value is empty.
type Tree struct {
	leaves []Leaf
	hashes storedHashes
}

// storedHashes holds every complete subtree's hash, in tlog's order.
type storedHashes []tlog.Hash

// ReadHashes implements [tlog.HashReader].
func (s storedHashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		hashes[i] = s[index]
	}
	return hashes, nil
}

// Append adds a leaf.
func (t *Tree) Append(leaf Leaf) {
	completed := must(tlog.StoredHashes(t.Size(), leaf.Bytes(), t.hashes))
	t.hashes = append(t.hashes, completed...)
	t.leaves = append(t.leaves, leaf)
}

// Truncate drops the leaves from an index on.
func (t *Tree) Truncate(size int64) {
	t.leaves = t.leaves[:size]
	t.hashes = t.hashes[:tlog.StoredHashCount(size)]
}

// Size returns the number of leaves.
func (t *Tree) Size() int64 {
	return int64(len(t.leaves))
}

// Leaves returns the leaves from index start up to end.
func (t *Tree) Leaves(start, end int64) []Leaf {
	return t.leaves[start:end:end]
}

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
