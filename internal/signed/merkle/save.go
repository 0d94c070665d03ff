package merkle

import (
	"encoding/binary"
	"io"

	"golang.org/x/mod/sumdb/tlog"
)

// maxSavedSize keeps a damaged size from asking for more memory than there is.
const maxSavedSize = 1 << 25

// Save writes the tree as it was at some size, for a cache: the size, the leaves, and then the
// hashes of the subtrees, which would take long to work out again.
func (t *Tree) Save(w io.Writer, size int64) error {
	if err := binary.Write(w, binary.BigEndian, size); err != nil {
		return err
	}
	return t.eachHash(size, func(hash []byte) error {
		_, err := w.Write(hash)
		return err
	})
}

// Restore reads what [Tree.Save] wrote, and checks none of the hashes.
func (t *Tree) Restore(r io.Reader) error {
	var size int64
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return io.ErrUnexpectedEOF
	}
	if size < 0 || size > maxSavedSize {
		return io.ErrUnexpectedEOF
	}

	*t = Tree{}
	t.Grow(size + size/16) // The leaves that came after the cache will be appended next.
	t.leaves = t.leaves[:size]
	t.hashes = t.hashes[:tlog.StoredHashCount(size)]
	return t.eachHash(size, func(hash []byte) error {
		_, err := io.ReadFull(r, hash)
		return err
	})
}

// eachHash calls visit with the storage of each hash in the tree of some size, in the order in which
// they are saved. It stops at the first error.
func (t *Tree) eachHash(size int64, visit func(hash []byte) error) error {
	for i := range size {
		if err := visit(t.leaves[i].Receipt[:]); err != nil {
			return err
		}
		if err := visit(t.leaves[i].Subject[:]); err != nil {
			return err
		}
	}
	for i := range tlog.StoredHashCount(size) {
		if err := visit(t.hashes[i][:]); err != nil {
			return err
		}
	}
	return nil
}
