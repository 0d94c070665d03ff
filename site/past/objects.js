// Reads an earlier inventory from the site's stored objects.
import { sha256, toHex } from "../verify/crypto.js";
import { fetchFile } from "../verify/fetch.js";
import { canonicalWithRawNumbers, decodeText, parseJSON } from "../verify/json.js";

/** @import { JSONObject } from "../verify/formats.js" */

const maxInventorySize = 96 * 1024 * 1024;

/**
 * Returns the inventory that a whole one and some deltas make, if it has the given hash.
 * @param {string[]} objects @param {string} hash
 * @returns {Promise<JSONObject>}
 */
export async function readInventory(objects, hash) {
  if (!crypto.subtle) {
    throw new Error("A browser checks hashes only on pages that are served over HTTPS.");
  }
  const [whole, ...deltas] = await Promise.all(objects.map(readObject));
  let bytes = new TextEncoder().encode(canonicalWithRawNumbers(whole));
  for (const { pieces } of deltas) {
    bytes = applyDelta(bytes, pieces);
  }
  if (toHex(await sha256(bytes)) !== hash) {
    throw new Error("The site's objects do not make the inventory that its receipt names.");
  }
  return parseJSON(new TextDecoder().decode(bytes));
}

/** @param {string} hash */
async function readObject(hash) {
  return parseJSON(decodeText(await fetchFile(`objects/${hash.slice(0, 2)}/${hash}.json`)));
}

/**
 * A piece is a string, or the offset and the length of some bytes of the base.
 * @param {Uint8Array} base @param {(string | [number, number])[]} pieces
 */
function applyDelta(base, pieces) {
  const runs = pieces.map((piece) => {
    return typeof piece === "string" ? new TextEncoder().encode(piece) : base.subarray(piece[0], piece[0] + piece[1]);
  });
  const size = runs.reduce((total, run) => total + run.length, 0);
  if (size > maxInventorySize) {
    throw new Error("The site's objects make an inventory that is too large.");
  }
  const joined = new Uint8Array(size);
  let offset = 0;
  for (const run of runs) {
    joined.set(run, offset);
    offset += run.length;
  }
  return joined;
}
