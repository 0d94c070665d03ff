// RFC 6962 trees, their C2SP checkpoints, and their tiles.
import { base64, concat, sha256, unbase64, unhex } from "./crypto.js";
import { need } from "./report.js";

/** @typedef {import("./crypto.js").Bytes} Bytes */
/** @typedef {{size: number, root: string}} Head */
/** Returns a file from under a site's log/. It need not be trustworthy. @typedef {(path: string) => Promise<Bytes>} ReadTile */

/** @param {Bytes} left @param {Bytes} right */
const node = (left, right) => sha256([1], left, right);

/** The size of the left subtree of a tree of n leaves. @param {number} n */
const split = (n) => 2 ** ((n - 1).toString(2).length - 1);

/** @param {string} id a receipt's @param {string} subject */
export const leafOf = async (id, subject) => concat(unhex(id), await sha256(subject));

/** @param {Head} head @param {Bytes} leaf @param {number} index @param {string[]} proof */
export async function includes(head, leaf, index, proof) {
  const hashes = proof.map((h) => unbase64(h));
  /** @param {number} at @param {number} size @returns {Promise<Bytes>} */
  const root = async (at, size) => {
    if (size === 1) return sha256([0], leaf);
    const sibling = hashes.pop() ?? concat();
    const k = split(size);
    return at < k ? node(await root(at, k), sibling) : node(sibling, await root(at - k, size - k));
  };
  const inRange = Number.isSafeInteger(head.size) && Number.isInteger(index) && index >= 0 && index < head.size;
  return inRange && hashes.every((h) => h.length === 32) && base64(await root(index, head.size)) === head.root && !hashes.length;
}

/**
 * Derives the roots of a tree and of its first `cut` leaves from the same subtrees, so
 * that if one is right then so is the other.
 * @param {number} size @param {number} cut @param {(start: number, end: number) => Promise<Bytes>} subtree asked from the top down
 * @returns {Promise<[Bytes, Bytes]>}
 */
async function roots(size, cut, subtree, start = 0) {
  if (cut === size) {
    const whole = await subtree(start, start + size);
    return [whole, whole];
  }
  const k = split(size);
  if (cut <= k) {
    const right = await subtree(start + k, start + size);
    const [older, left] = await roots(k, cut, subtree, start);
    return [older, await node(left, right)];
  }
  const left = await subtree(start, start + k);
  const [older, right] = await roots(size - k, cut - k, subtree, start + k);
  return [await node(left, older), await node(left, right)];
}

/** Checks a consistency proof. @param {Head} newer @param {Head} older @param {string[]} proof */
export async function grewFrom(newer, older, proof) {
  if (!Number.isSafeInteger(newer.size) || !Number.isInteger(older.size) || older.size < 1 || older.size > newer.size) return false;
  const hashes = proof.map((h) => unbase64(h));
  const [then, now] = await roots(newer.size, older.size, async (start, end) => (start === 0 && end === older.size ? unbase64(older.root) : (hashes.pop() ?? concat())));
  return base64(then) === older.root && base64(now) === newer.root && !hashes.length;
}

/**
 * Says whether two heads are of one log, or undefined if the tiles of the larger cannot be had.
 * @param {Head} a @param {Head} b @param {ReadTile} [readTile]
 */
export async function oneLog(a, b, readTile) {
  const [older, newer] = a.size < b.size ? [a, b] : [b, a];
  if (older.size === newer.size) return older.root === newer.root;
  const root = readTile && (await rootAt(newer, older.size, readTile));
  return root ? root === older.root : undefined;
}

/** @param {number} level @param {number} n */
export function tilePath(level, n) {
  const digits = String(n).padStart(Math.ceil(String(n).length / 3) * 3, "0");
  return `tile/${level}/${digits.replace(/(\d{3})(?!$)/g, "x$1/")}`;
}

/** @param {ReadTile} readTile @param {number} level @param {number} n @param {number} width */
export function readTileAt(readTile, level, n, width) {
  const path = tilePath(level, n);
  return width < 256 ? readTile(`${path}.p/${width}`).catch(() => readTile(path)) : readTile(path);
}

/**
 * Returns the root of a tree's first leaves, or undefined unless the tiles lead to its own root.
 * @param {Head} newer @param {number} size @param {ReadTile} readTile
 */
export async function rootAt(newer, size, readTile) {
  /** @type {Map<string, Promise<Bytes>>} */
  const tiles = new Map();
  /** @param {number} start @param {number} end @returns {Promise<Bytes>} */
  const subtree = async (start, end) => {
    const level = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32].indexOf(end - start);
    if (level < 0) {
      const middle = start + split(end - start);
      return node(await subtree(start, middle), await subtree(middle, end));
    }
    const index = start / (end - start);
    const n = Math.floor(index / 256);
    const width = Math.floor(newer.size / (end - start)) - n * 256;
    const path = tilePath(level, n);
    const tile = tiles.get(path) ?? readTileAt(readTile, level, n, width);
    tiles.set(path, tile);
    return (await tile).slice((index % 256) * 32, (index % 256) * 32 + 32);
  };
  const [then, now] = await roots(newer.size, size, subtree).catch(() => []);
  return then && now && base64(now) === newer.root ? base64(then) : undefined;
}

/** Reads a signed note, and checks no signature. @param {string} note */
export function parseCheckpoint(note, code = "BAD_CHECKPOINT") {
  const [, body, origin, size, root, more, lines] = /^((.+)\n([1-9]\d{0,14})\n(.{44})\n((?:.+\n)*))\n((?:— \S+ \S+\n)*)$/.exec(note) ?? [];
  need(body, code, "It is not a checkpoint.");
  const signatures = lines.split("\n").slice(0, -1).map((line) => {
    const [, name, value] = line.split(" ");
    return { name, hint: unbase64(value).slice(0, 4), value: unbase64(value).slice(4) };
  });
  return { body, origin, size: Number(size), root, more, signatures };
}
