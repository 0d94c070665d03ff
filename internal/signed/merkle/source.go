package merkle

import (
	"errors"
	"fmt"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/tlog"
)

// A TileSource returns the file of a tiled log at a path such as "tile/0/000".
// It need not be trusted: whatever it returns is checked against a head.
type TileSource func(path string) ([]byte, error)

// ErrShortTile reports a tile that holds less than its path promises.
var ErrShortTile = errors.New("the tile is cut short")

// Hashes returns the hashes of the tree with this head, read from its tiles.
func (src TileSource) Hashes(h Head) tlog.HashReader {
	return tlog.TileHashReader(tlog.Tree{N: h.Size, Hash: h.Root}, tileReader{source: src})
}

// Extends reports whether the tree with head newer once had head older. It reads tiles only if
// older is the smaller.
func (src TileSource) Extends(newer, older Head) (bool, error) {
	if older.Size >= newer.Size {
		return older == newer, nil
	}
	if newer.Size > MaxSize {
		return false, errTooLarge
	}
	root, err := tlog.TreeHash(older.Size, src.Hashes(newer))
	if err != nil {
		return false, err
	}
	return root == older.Root, nil
}

// Entries returns, unchecked, the entries in bundle n of a tree of some size.
func (src TileSource) Entries(size, n int64) ([][]byte, error) {
	width := min(size-n*torchwood.TileWidth, torchwood.TileWidth)
	tile := tlog.Tile{H: torchwood.TileHeight, L: entriesLevel, N: n, W: int(width)}
	data, err := src.read(tile)
	if err != nil {
		return nil, err
	}
	entries := make([][]byte, tile.W)
	for i := range entries {
		entry, rest, err := torchwood.ReadTileEntry(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", torchwood.TilePath(tile), ErrShortTile)
		}
		entries[i] = entry
		data = rest
	}
	return entries, nil
}

// read returns a tile. If a partial tile cannot be read, it tries the full tile, which may have
// replaced it. An error is that of the tile that was asked for.
func (src TileSource) read(tile tlog.Tile) ([]byte, error) {
	data, err := src(torchwood.TilePath(tile))
	if err == nil || tile.W >= torchwood.TileWidth {
		return data, err
	}
	tile.W = torchwood.TileWidth
	full, fullErr := src(torchwood.TilePath(tile))
	if fullErr != nil {
		return nil, err
	}
	return full, nil
}

// A tileReader is a [tlog.TileReader] that keeps no cache.
type tileReader struct {
	source TileSource
}

func (tileReader) Height() int {
	return torchwood.TileHeight
}

func (tileReader) SaveTiles([]tlog.Tile, [][]byte) {}

func (r tileReader) ReadTiles(tiles []tlog.Tile) ([][]byte, error) {
	contents := make([][]byte, len(tiles))
	for i, tile := range tiles {
		data, err := r.source.read(tile)
		if err != nil {
			return nil, err
		}
		size := tile.W * tlog.HashSize
		if len(data) < size {
			return nil, fmt.Errorf("%s: %w", torchwood.TilePath(tile), ErrShortTile)
		}
		contents[i] = data[:size]
	}
	return contents, nil
}
