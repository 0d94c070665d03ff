package merkle

import (
	"crypto/sha256"
	"math/bits"

	"golang.org/x/mod/sumdb/tlog"
)

// A List is an RFC 6962 tree over items that are all known at once: the ids that a round confirms,
// or the entries of a head. It holds the hash of each item's leaf.
type List []Hash

// ListOf returns the tree whose leaves are the bytes of some items.
func ListOf[T interface{ Bytes() []byte }](items []T) List {
	list := make(List, len(items))
	for i, item := range items {
		list[i] = tlog.RecordHash(item.Bytes())
	}
	return list
}

// Head returns the size and the root of the tree.
func (l List) Head() Head {
	return Head{Size: int64(len(l)), Root: l.root()}
}

// root follows RFC 6962, section 2.1. It stores no hash, which makes it several times as fast as
// building a [Prover]. An audit needs one root for each round and each epoch.
func (l List) root() Hash {
	switch len(l) {
	case 0:
		return sha256.Sum256(nil)
	case 1:
		return l[0]
	}
	largestPowerOfTwoBelow := 1 << (bits.Len(uint(len(l)-1)) - 1)
	return tlog.NodeHash(l[:largestPowerOfTwoBelow].root(), l[largestPowerOfTwoBelow:].root())
}

// A Prover makes the inclusion proofs of a [List].
type Prover struct {
	size   int64
	hashes storedHashes
}

// Prover hashes every subtree once, so that each proof is then quick.
func (l List) Prover() *Prover {
	p := new(Prover)
	for _, leafHash := range l {
		p.hashes = append(p.hashes, must(tlog.StoredHashesForRecordHash(p.size, leafHash, p.hashes))...)
		p.size++
	}
	return p
}

// Prove returns the proof of the item at an index.
func (p *Prover) Prove(index int) Proof {
	return Proof{Index: int64(index), Hashes: must(tlog.ProveRecord(p.size, int64(index), p.hashes))}
}

// A Proof is an inclusion proof, with the index that it is for.
type Proof struct {
	Index  int64  `json:"index"`
	Hashes []Hash `json:"hashes"`
}

// Check checks that the proof puts a leaf in a tree (RFC 6962, section 2.1.1).
func (p Proof) Check(tree Head, leaf []byte) error {
	if tree.Size > MaxSize {
		return errTooLarge
	}
	return tlog.CheckRecord(p.Hashes, tree.Size, tree.Root, p.Index, tlog.RecordHash(leaf))
}
