// Compares two heads of a log by its tiles (https://c2sp.org/tlog-tiles). A tile holds up to 256
// hashes: of leaves at level 0, and of whole tiles of the level below at each other level.
import { toBase64 } from "./crypto.js";
import { deriveRoots, hashNode, leftSize } from "./merkle.js";

/** @import { Bytes, Head, ReadTile } from "./formats.js" */

export const tileWidth = 256;
export const hashSize = 32;

// The number of leaves under one hash, at each level.
const leavesPerHash = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32];

/**
 * Says whether two heads are of one log. It returns undefined if the larger one's tiles cannot be had.
 * @param {Head} a @param {Head} b @param {ReadTile} [readTile]
 */
export async function isSameLog(a, b, readTile) {
  if (a.size === b.size) {
    return a.root === b.root;
  }
  if (!readTile) {
    return undefined;
  }
  const [older, newer] = a.size < b.size ? [a, b] : [b, a];
  const root = await rootOfPrefix(newer, older.size, readTile);
  return root === undefined ? undefined : root === older.root;
}

/**
 * Returns the root of a tree's first leaves, or undefined unless the tiles lead to the tree's own root.
 * @param {Head} head @param {number} prefixSize @param {ReadTile} readTile
 */
export async function rootOfPrefix(head, prefixSize, readTile) {
  /** @type {Map<string, Bytes>} */
  const tiles = new Map();

  /** @param {number} start @param {number} end @returns {Promise<Bytes>} */
  async function hashSubtree(start, end) {
    const leaves = end - start;
    const level = leavesPerHash.indexOf(leaves);
    if (level < 0) {
      const middle = start + leftSize(leaves);
      return hashNode(await hashSubtree(start, middle), await hashSubtree(middle, end));
    }
    const hashIndex = start / leaves;
    const tileIndex = Math.floor(hashIndex / tileWidth);
    const path = tilePath(level, tileIndex);
    const tile = tiles.get(path) ?? (await readTileOf(head, level, tileIndex, readTile));
    tiles.set(path, tile);
    const offset = (hashIndex % tileWidth) * hashSize;
    return tile.slice(offset, offset + hashSize);
  }

  try {
    const roots = await deriveRoots(head.size, prefixSize, hashSubtree);
    return toBase64(roots.whole) === head.root ? toBase64(roots.prefix) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reads one tile of a tree. A partial tile may be gone once the full one exists, which starts with the same hashes.
 * @param {Head} head @param {number} level @param {number} index @param {ReadTile} readTile
 */
export function readTileOf(head, level, index, readTile) {
  const path = tilePath(level, index);
  const width = Math.floor(head.size / tileWidth ** level) - index * tileWidth;
  if (width >= tileWidth) {
    return readTile(path);
  }
  return readTile(`${path}.p/${width}`).catch(() => readTile(path));
}

/**
 * Returns a full tile's path. The index is written in groups of three digits, as x001/x234/067.
 * @param {number} level @param {number} index
 */
export function tilePath(level, index) {
  const groups = Math.ceil(String(index).length / 3);
  const digits = String(index).padStart(groups * 3, "0");
  return `tile/${level}/${digits.replace(/(\d{3})(?!$)/g, "x$1/")}`;
}
