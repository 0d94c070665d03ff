// Holds shorter logs to a remembered one that spans many tiles.
//
//   node memory.js
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { checkHistory } from "../../templates/verify/memory.js";
import { Report } from "../../templates/verify/report.js";

/** @param {Buffer[]} hashes @returns {Buffer} */
function rootOf(hashes) {
  if (hashes.length === 1) return hashes[0];
  const half = 2 ** Math.ceil(Math.log2(hashes.length) - 1);
  return createHash("sha256").update(Buffer.concat([Buffer.of(1), rootOf(hashes.slice(0, half)), rootOf(hashes.slice(half))])).digest();
}

/** @type {import("../../templates/verify/memory.js").Memory | undefined} */
let kept;

/** Visits a log, and returns the code of its first finding. @param {number} size @param {number} [rewritten] the index of a leaf that differs */
async function visit(size, rewritten) {
  const leaves = Array.from({ length: size }, (_, i) => createHash("sha256").update(`${i} ${i === rewritten}`).digest());
  const above = Array.from({ length: Math.floor(size / 256) }, (_, n) => rootOf(leaves.slice(n * 256, (n + 1) * 256)));
  /** @param {string} path */
  const readTile = async (path) => {
    const [, level, n] = path.split("/").map((part) => parseInt(part));
    return new Uint8Array(Buffer.concat([leaves, above][level].slice(n * 256, (n + 1) * 256)));
  };
  const report = new Report();
  /** @param {typeof kept} memory */
  const keep = (memory) => {
    kept = memory;
    return true;
  };
  await checkHistory(report, { size, root: rootOf(leaves).toString("base64") }, readTile, kept, keep, 0);
  return [...report.failures, ...report.questions][0]?.code;
}

assert.equal(await visit(8), undefined);
for (let size = 1; size < 8; size++) {
  assert.equal(await visit(size), "OLDER_COPY");
  for (let leaf = 0; leaf < size; leaf++) assert.equal(await visit(size, leaf), "FORKED_LOG");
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
