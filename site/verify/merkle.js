// The log: an RFC 6962 Merkle tree, whose heads are signed as C2SP checkpoints.
import { concat, fromBase64, fromHex, sha256, toBase64 } from "./crypto.js";
import { need } from "./report.js";

/** @import { Bytes, FailureCode, Head } from "./formats.js" */

// RFC 6962, section 2.1, gives leaves and nodes different prefixes, so that neither can pass for the other.

/** @param {Bytes} leaf */
export function hashLeaf(leaf) {
  return sha256([0], leaf);
}

/** @param {Bytes} left @param {Bytes} right */
export function hashNode(left, right) {
  return sha256([1], left, right);
}

/**
 * Returns the size of a tree's left subtree: the largest power of two below the tree's size.
 * @param {number} size
 */
export function leftSize(size) {
  const bits = (size - 1).toString(2).length;
  return 2 ** (bits - 1);
}

/**
 * Returns a receipt's leaf: its id, and then the hash of its subject.
 * @param {string} receiptID @param {string} subject
 */
export async function leafOf(receiptID, subject) {
  return concat(fromHex(receiptID), await sha256(subject));
}

/**
 * Reads the size and the root of a tree, as receipts and jwks.json spell them.
 * @param {{tree_size: number, root_hash: string}} tree
 * @returns {Head}
 */
export function headOfTree(tree) {
  return { size: tree.tree_size, root: tree.root_hash };
}

/**
 * Returns the root of the tree over some leaves, of which there must be at least one.
 * @param {Bytes[]} leaves
 * @returns {Promise<Bytes>}
 */
export async function rootOfLeaves(leaves) {
  if (leaves.length === 1) {
    return hashLeaf(leaves[0]);
  }
  const left = leftSize(leaves.length);
  return hashNode(await rootOfLeaves(leaves.slice(0, left)), await rootOfLeaves(leaves.slice(left)));
}

/**
 * Checks an inclusion proof (RFC 6962, section 2.1.1).
 * @param {Head} head @param {Bytes} leaf @param {number} index @param {string[]} proof
 */
export async function provesInclusion(head, leaf, index, proof) {
  const hashes = proof.map(fromBase64);
  if (!Number.isSafeInteger(head.size) || !Number.isInteger(index)) {
    return false;
  }
  if (index < 0 || index >= head.size) {
    return false;
  }
  if (hashes.some((hash) => hash.length !== 32)) {
    return false;
  }

  /** @param {number} position @param {number} size @returns {Promise<Bytes>} */
  async function rootOf(position, size) {
    if (size === 1) {
      return hashLeaf(leaf);
    }
    const sibling = takeHash(hashes);
    const left = leftSize(size);
    if (position < left) {
      return hashNode(await rootOf(position, left), sibling);
    }
    return hashNode(sibling, await rootOf(position - left, size - left));
  }

  const root = await rootOf(index, head.size);
  return toBase64(root) === head.root && hashes.length === 0;
}

/**
 * Checks a consistency proof (RFC 6962, section 2.1.2): that the newer tree extends the older.
 * @param {Head} newer @param {Head} older @param {string[]} proof
 */
export async function provesConsistency(newer, older, proof) {
  if (!Number.isSafeInteger(newer.size) || !Number.isInteger(older.size)) {
    return false;
  }
  if (older.size < 1 || older.size > newer.size) {
    return false;
  }
  const hashes = proof.map(fromBase64);
  const roots = await deriveRoots(newer.size, older.size, async (start, end) => {
    // A proof leaves out the older root, which the verifier already has.
    const isOlderTree = start === 0 && end === older.size;
    return isOlderTree ? fromBase64(older.root) : takeHash(hashes);
  });
  return toBase64(roots.prefix) === older.root && toBase64(roots.whole) === newer.root && hashes.length === 0;
}

/**
 * Takes the hash that is nearest to the root. A proof that is too short yields no bytes, and so a wrong root.
 * @param {Bytes[]} hashes
 */
function takeHash(hashes) {
  return hashes.pop() ?? new Uint8Array();
}

/**
 * Derives the roots of a whole tree and of its first leaves from the same subtrees, so that if
 * one root is right then so is the other. It asks for the subtrees from the top down.
 * @param {number} size @param {number} prefixSize
 * @param {(start: number, end: number) => Promise<Bytes>} hashSubtree
 * @returns {Promise<{prefix: Bytes, whole: Bytes}>}
 */
export async function deriveRoots(size, prefixSize, hashSubtree, start = 0) {
  if (prefixSize === size) {
    const whole = await hashSubtree(start, start + size);
    return { prefix: whole, whole };
  }
  const split = leftSize(size);
  if (prefixSize <= split) {
    const right = await hashSubtree(start + split, start + size);
    const left = await deriveRoots(split, prefixSize, hashSubtree, start);
    return { prefix: left.prefix, whole: await hashNode(left.whole, right) };
  }
  const left = await hashSubtree(start, start + split);
  const right = await deriveRoots(size - split, prefixSize - split, hashSubtree, start + split);
  return { prefix: await hashNode(left, right.prefix), whole: await hashNode(left, right.whole) };
}

// A checkpoint's body is an origin, a size, a root and any extensions, each on a line. After a
// blank line come its signatures (https://c2sp.org/tlog-checkpoint).
const checkpointPattern = /^((.+)\n([1-9]\d{0,14})\n(.{44})\n((?:.+\n)*))\n((?:— \S+ \S+\n)*)$/;

/**
 * Reads a checkpoint, and checks no signature.
 * @param {string} note @param {FailureCode} code
 */
export function parseCheckpoint(note, code = "BAD_CHECKPOINT") {
  const match = checkpointPattern.exec(note);
  need(match, code, "It is not a checkpoint.");
  const [, body, origin, size, root, extensions, signatureLines] = match;
  const signatures = signatureLines.split("\n").slice(0, -1).map((line) => {
    const [, name, encoded] = line.split(" ");
    const bytes = fromBase64(encoded);
    return { name, keyHint: bytes.slice(0, 4), value: bytes.slice(4) };
  });
  return { body, origin, size: Number(size), root, extensions, signatures };
}

/**
 * Returns the origin of an issuer's checkpoints, which is its URL without the scheme.
 * @param {string} issuer
 */
export function originOf(issuer) {
  return issuer.replace(/^.*?:\/\//, "");
}
