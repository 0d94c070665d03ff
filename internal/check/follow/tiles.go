package follow

import (
	"crypto/sha256"
	"fmt"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site/sitedata"
)

// A subjectHash is how a leaf names a subject.
type subjectHash = [sha256.Size]byte

// noSubject is in the leaves of key events, rounds and heads.
var noSubject = merkle.SubjectHash("")

// A placedLeaf is a leaf that is proven to be at an index.
type placedLeaf struct {
	merkle.Leaf
	index int64
}

// tiles is a [servedTree] that is read from a site's tiles.
type tiles struct {
	source merkle.TileSource
	head   merkle.Head
}

// newTiles reads each tile once, though every proof needs the same few.
func newTiles(read sitedata.ReadFunc, head merkle.Head) *tiles {
	cache := map[string][]byte{}
	source := func(path string) ([]byte, error) {
		if cache[path] != nil {
			return cache[path], nil
		}
		data, err := read(sitedata.LogDir+"/"+path, merkle.MaxTileSize)
		if err != nil {
			return nil, err
		}
		cache[path] = data
		return data, nil
	}
	return &tiles{source: source, head: head}
}

func (t *tiles) rootAt(size int64) (merkle.Hash, error) {
	root, err := tlog.TreeHash(size, t.source.Hashes(t.head))
	if err != nil {
		return merkle.Hash{}, unreadable(err)
	}
	return root, nil
}

func (t *tiles) proveGrowth(older, newer int64) ([]merkle.Hash, error) {
	return tlog.ProveTree(newer, older, t.source.Hashes(t.head))
}

// leaves returns the leaves from index start up to end.
func (t *tiles) leaves(start, end int64) ([]placedLeaf, error) {
	var leaves []placedLeaf
	for start < end {
		bundleEnd := min(end, (start/torchwood.TileWidth+1)*torchwood.TileWidth)
		some, err := t.leavesOfBundle(start, bundleEnd)
		if err != nil {
			return nil, unreadable(err)
		}
		leaves = append(leaves, some...)
		start = bundleEnd
	}
	return leaves, nil
}

// leavesOfBundle reads leaves that are in one bundle, and checks each against its hash in the tree.
func (t *tiles) leavesOfBundle(start, end int64) ([]placedLeaf, error) {
	bundle, err := t.source.Entries(t.head.Size, start/torchwood.TileWidth)
	if err != nil {
		return nil, err
	}
	var places []int64
	for index := start; index < end; index++ {
		places = append(places, tlog.StoredHashIndex(0, index))
	}
	hashes, err := t.source.Hashes(t.head).ReadHashes(places)
	if err != nil {
		return nil, err
	}

	var leaves []placedLeaf
	for index := start; index < end; index++ {
		data := bundle[index%torchwood.TileWidth]
		if len(data) != 2*sha256.Size || tlog.RecordHash(data) != hashes[index-start] {
			return nil, fmt.Errorf("the site's leaf %d is not the one under its checkpoint", index)
		}
		leaf := merkle.Leaf{Receipt: [sha256.Size]byte(data), Subject: subjectHash(data[sha256.Size:])}
		leaves = append(leaves, placedLeaf{Leaf: leaf, index: index})
	}
	return leaves, nil
}
