package merkle

import (
	"encoding/binary"
	"io"

	"golang.org/x/mod/sumdb/tlog"
)

// Save writes the tree as it was at some size, with the hashes that it would take long to
// work out again.
func (t *Tree) Save(w io.Writer, size int64) error {
	err := binary.Write(w, binary.BigEndian, size)
	t.eachHash(size, func(hash []byte) {
		if err == nil {
			_, err = w.Write(hash)
		}
	})
	return err
}

// Restore reads what [Tree.Save] wrote, and checks none of it.
func (t *Tree) Restore(r io.Reader) error {
	var size int64
	err := binary.Read(r, binary.BigEndian, &size)
	if err != nil || size < 0 || size > maxSaved {
		return io.ErrUnexpectedEOF
	}
	*t = Tree{}
	t.Grow(size + size/16)
	t.leaves, t.hashes = t.leaves[:size], t.hashes[:tlog.StoredHashCount(size)]
	t.eachHash(size, func(hash []byte) {
		if err == nil {
			_, err = io.ReadFull(r, hash)
		}
	})
	return err
}

// maxSaved keeps a damaged size from asking for more memory than there is.
const maxSaved = 1 << 25

func (t *Tree) eachHash(size int64, do func([]byte)) {
	for i := range size {
		do(t.leaves[i].Receipt[:])
		do(t.leaves[i].Subject[:])
	}
	for i := range tlog.StoredHashCount(size) {
		do(t.hashes[i][:])
	}
}
