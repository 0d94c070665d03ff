// Holds shorter logs to a remembered one that spans many tiles.
//
//   node memory.js
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { checkHistory } from "../../templates/verify/memory.js";
import { Report } from "../../templates/verify/report.js";

/** @import { Memory } from "../../templates/verify/memory.js" */

const tileWidth = 256;

/** @type {Memory | undefined} */
let stored;

/** @param {Memory} memory */
function remember(memory) {
  stored = memory;
  return true;
}

/** @param {string | Buffer} data */
function sha256(data) {
  return createHash("sha256").update(data).digest();
}

/**
 * Returns the RFC 6962 root above some hashes.
 * @param {Buffer[]} hashes
 * @returns {Buffer}
 */
function rootOf(hashes) {
  if (hashes.length === 1) {
    return hashes[0];
  }
  const split = 2 ** Math.ceil(Math.log2(hashes.length) - 1);
  return sha256(Buffer.concat([Buffer.of(1), rootOf(hashes.slice(0, split)), rootOf(hashes.slice(split))]));
}

/**
 * @param {Buffer[]} hashes
 * @param {number} index
 */
function tileOf(hashes, index) {
  return hashes.slice(index * tileWidth, (index + 1) * tileWidth);
}

/**
 * Visits a log, and returns the code of the first failure or question.
 * @param {number} size
 * @param {number} [rewrittenLeaf] The index of a leaf that differs from the honest log's.
 */
async function visit(size, rewrittenLeaf) {
  const leaves = Array.from({ length: size }, (_, i) => sha256(`${i} ${i === rewrittenLeaf}`));
  const tileRoots = Array.from({ length: Math.floor(size / tileWidth) }, (_, i) => rootOf(tileOf(leaves, i)));
  const levels = [leaves, tileRoots];

  /** @param {string} path */
  async function readTile(path) {
    const [, level, index] = path.split("/").map((part) => parseInt(part));
    return new Uint8Array(Buffer.concat(tileOf(levels[level], index)));
  }

  const report = new Report();
  const live = { size, root: rootOf(leaves).toString("base64") };
  await checkHistory(report, { live, readTile, memory: stored, remember, now: 0 });
  return [...report.failures, ...report.questions][0]?.code;
}

assert.equal(await visit(8), undefined);
for (let size = 1; size < 8; size++) {
  assert.equal(await visit(size), "OLDER_COPY");
  for (let leaf = 0; leaf < size; leaf++) {
    assert.equal(await visit(size, leaf), "FORKED_LOG");
  }
}

assert.equal(await visit(6000), undefined);
for (const size of [5999, 5888, 6000 - 4096]) {
  assert.equal(await visit(size), "OLDER_COPY");
  assert.equal(await visit(size, size - 1), "FORKED_LOG");
}

// Only the whole tiles of so short a log can be judged, and the rest is still no pass.
assert.equal(await visit(700, 511), "FORKED_LOG");
assert.equal(await visit(700, 699), "OLDER_COPY");
assert.equal(await visit(6001), undefined);
