package merkle

import (
	"errors"
	"fmt"
	"iter"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/tlog"
)

// MaxTileSize is above that of a full tile of hashes or of leaves.
const MaxTileSize = 32 << 10

// Tiles yields the path and content of each c2sp.org/tlog-tiles file, given the
// rising sizes of all checkpoints. As that specification requires, the partial
// tiles of every checkpoint are kept until the full tile exists.
func (t *Tree) Tiles(sizes []int64) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var old int64
		for _, size := range sizes {
			for _, tile := range tlog.NewTiles(torchwood.TileHeight, old, size) {
				fullAt := (tile.N + 1) << (torchwood.TileHeight * (tile.L + 1))
				if tile.W < torchwood.TileWidth && fullAt <= sizes[len(sizes)-1] {
					continue
				}
				if !yield(torchwood.TilePath(tile), must(tlog.ReadTileData(tile, t.hashes))) {
					return
				}
				if tile.L == 0 && !yield(t.entryBundle(tile)) {
					return
				}
			}
			old = size
		}
	}
}

// Tile returns the tile of hashes at a path, if the tree of some size has it.
func (t *Tree) Tile(path string, size int64) (data []byte, found bool) {
	tile, err := torchwood.ParseTilePath(path)
	if err != nil || tile.L < 0 || tile.L > 6 || tile.N > size || tile.N*torchwood.TileWidth+int64(tile.W) > size>>(torchwood.TileHeight*tile.L) {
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
	tile.L = -1
	return torchwood.TilePath(tile), data
}

// A TileSource returns the file of a tiled log at a path such as "tile/0/000".
// It need not be trusted: whatever it returns is checked against a head.
type TileSource func(path string) ([]byte, error)

// Hashes returns the hashes of the tree with this head, read from its tiles.
func (src TileSource) Hashes(h Head) tlog.HashReader {
	return tlog.TileHashReader(tlog.Tree{N: h.Size, Hash: h.Root}, tileReader{src})
}

// Extends reports whether the tree with head newer once had head older.
func (src TileSource) Extends(newer, older Head) (bool, error) {
	if older.Size >= newer.Size {
		return older == newer, nil
	} else if newer.Size > MaxSize {
		return false, errSize
	}
	root, err := tlog.TreeHash(older.Size, src.Hashes(newer))
	return root == older.Root, err
}

// ErrShortTile reports a tile that holds less than its path promises.
var ErrShortTile = errors.New("the tile is cut short")

// Entries returns, unchecked, the entries in bundle n of a tree of some size.
func (src TileSource) Entries(size, n int64) ([][]byte, error) {
	tile := tlog.Tile{H: torchwood.TileHeight, L: -1, N: n, W: int(min(size-n*torchwood.TileWidth, torchwood.TileWidth))}
	data, err := src.read(tile)
	if err != nil {
		return nil, err
	}
	entries := make([][]byte, tile.W)
	for i := range entries {
		if entries[i], data, err = torchwood.ReadTileEntry(data); err != nil {
			return nil, fmt.Errorf("%s: %w", torchwood.TilePath(tile), ErrShortTile)
		}
	}
	return entries, nil
}

// read returns a tile, or else the full tile that has replaced it.
func (src TileSource) read(tile tlog.Tile) ([]byte, error) {
	data, err := src(torchwood.TilePath(tile))
	if err != nil && tile.W < torchwood.TileWidth {
		tile.W = torchwood.TileWidth
		if full, err := src(torchwood.TilePath(tile)); err == nil {
			return full, nil
		}
	}
	return data, err
}

type tileReader struct{ src TileSource }

func (tileReader) Height() int                     { return torchwood.TileHeight }
func (tileReader) SaveTiles([]tlog.Tile, [][]byte) {}

func (r tileReader) ReadTiles(tiles []tlog.Tile) ([][]byte, error) {
	out := make([][]byte, len(tiles))
	for i, tile := range tiles {
		data, err := r.src.read(tile)
		if err != nil {
			return nil, err
		}
		if len(data) < tile.W*tlog.HashSize {
			return nil, fmt.Errorf("%s: %w", torchwood.TilePath(tile), ErrShortTile)
		}
		out[i] = data[:tile.W*tlog.HashSize]
	}
	return out, nil
}
