package merkle

import (
	"iter"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/tlog"
)

// MaxTileSize is above the size of a full tile of hashes or of leaves, in bytes.
const MaxTileSize = 32 << 10

const (
	// entriesLevel is the level by which package tlog names a bundle of leaves.
	entriesLevel = -1
	// maxLevel is the highest level of tiles in a tree of [MaxSize] leaves.
	maxLevel = 6
)

// Tiles yields the path and content of each c2sp.org/tlog-tiles file, given the
// rising sizes of all checkpoints. As that specification requires, the partial
// tiles of every checkpoint are kept until the full tile exists.
func (t *Tree) Tiles(sizes []int64) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var previous int64
		for _, size := range sizes {
			for _, tile := range tlog.NewTiles(torchwood.TileHeight, previous, size) {
				if isReplaced(tile, sizes[len(sizes)-1]) {
					continue
				}
				if !yield(torchwood.TilePath(tile), must(tlog.ReadTileData(tile, t.hashes))) {
					return
				}
				if tile.L == 0 && !yield(t.entryBundle(tile)) {
					return
				}
			}
			previous = size
		}
	}
}

// isReplaced reports whether a tile is partial, and the tree of some size has the full tile.
func isReplaced(tile tlog.Tile, size int64) bool {
	fullAtSize := (tile.N + 1) << (torchwood.TileHeight * (tile.L + 1))
	return tile.W < torchwood.TileWidth && fullAtSize <= size
}

// Tile returns the tile of hashes at a path, if the tree of some size has it.
func (t *Tree) Tile(path string, size int64) (data []byte, found bool) {
	tile, err := torchwood.ParseTilePath(path)
	if err != nil {
		return nil, false
	}
	// These bounds keep the arithmetic below from overflowing.
	if tile.L < 0 || tile.L > maxLevel || tile.N > size {
		return nil, false
	}
	hashesNeeded := tile.N*torchwood.TileWidth + int64(tile.W)
	hashesAtLevel := size >> (torchwood.TileHeight * tile.L)
	if hashesNeeded > hashesAtLevel {
		return nil, false
	}
	return must(tlog.ReadTileData(tile, t.hashes)), true
}

// entryBundle returns the file that holds the leaves under a level-0 tile.
func (t *Tree) entryBundle(tile tlog.Tile) (path string, data []byte) {
	start := tile.N * torchwood.TileWidth
	for _, leaf := range t.Leaves(start, start+int64(tile.W)) {
		data = must(torchwood.AppendTileEntry(data, leaf.Bytes()))
	}
	tile.L = entriesLevel
	return torchwood.TilePath(tile), data
}
