// Remembers the newest checkpoint of a log, and holds every other one to it.
import { base64, unbase64 } from "./crypto.js";
import { oneLog, readTileAt, rootAt, tilePath } from "./merkle.js";
import { need, Refusal } from "./report.js";

/** @typedef {import("./merkle.js").Head} Head */
/** @typedef {import("./merkle.js").ReadTile} ReadTile */
/** @typedef {Head & {seen: number, doubtedSince?: number, tiles?: Record<string, string>}} Memory */

// Hosts cache for ten minutes. A log that is shorter than the remembered one for longer has a fault.
const patience = 60 * 60 * 1000;

// A site with a shorter log has no tiles of the remembered tree, so the newest of each
// level are remembered too. Those of the lowest level hold the last 4,096 leaves or more.
const tilesPerLevel = 17;

/** A tile is believed only where it leads to the remembered root. @param {Head} head @param {ReadTile} readTile */
async function newestTiles(head, readTile) {
  /** @type {Record<string, string>} */
  const tiles = {};
  for (let level = 0, hashes = head.size; hashes > 0; level++, hashes = Math.floor(hashes / 256)) {
    const count = Math.ceil(hashes / 256);
    for (let n = Math.max(0, count - tilesPerLevel); n < count; n++) {
      const tile = await readTileAt(readTile, level, n, hashes - n * 256).catch(() => undefined);
      if (tile) tiles[tilePath(level, n)] = base64(tile.slice(0, 256 * 32));
    }
  }
  return tiles;
}

/** Says whether a head is of the remembered log, or undefined if nothing settles that. @param {Head} head @param {Memory} kept @param {ReadTile} readTile */
async function fitsMemory(head, kept, readTile) {
  /** @type {ReadTile} */
  const remembered = async (path) => unbase64(kept.tiles?.[path.replace(/\.p\/\d+$/, "")] ?? "");
  const answer = (await oneLog(head, kept, remembered)) ?? (await oneLog(head, kept, readTile));
  if (answer !== undefined || head.size > kept.size) return answer;
  // Its last leaves are not remembered, but the whole tiles before them can still differ.
  for (const span of [2 ** 8, 2 ** 16]) {
    const size = head.size - (head.size % span);
    const root = size && (await rootAt(head, size, readTile));
    if (root && (await oneLog({ size, root }, kept, remembered)) === false) return false;
  }
  return undefined;
}

/**
 * @param {import("./report.js").Report} report whose heads are held to the same
 * @param {Head | undefined} live the site's newest, if a trusted key signed it
 * @param {ReadTile} readTile
 * @param {Memory | undefined} kept
 * @param {(memory: Memory) => boolean} keep never called with what contradicts `kept`; false if storage is refused
 */
export async function checkHistory(report, live, readTile, kept, keep, now = Date.now()) {
  await report.run("history", async () => {
    if (!live && !kept && !report.heads.length) return report.skip("history", "There is no signed checkpoint to compare.");
    const day = new Date(kept?.seen ?? now).toISOString().slice(0, 10);
    const fits = kept ? await Promise.all([...report.heads, live].map((head) => head && fitsMemory(head, kept, readTile))) : [];
    need(!fits.includes(false), "FORKED_LOG", `The log was rewritten: it is not the one that you saw on ${day}, which had size ${kept?.size} and root ${kept?.root}.`);
    if (!live) throw new Refusal("NO_CHECKPOINT", "The site serves no checkpoint that a trusted key signed, so its log could not be checked for rewriting.", true);
    const inLive = await Promise.all(report.heads.map((head) => oneLog(head, live, readTile)));
    need(!inLive.includes(false), "FORKED_LOG", "This file and this site have signed checkpoints that are not of one log.");
    if (kept && live.size < kept.size) {
      const since = kept.doubtedSince ?? now;
      keep({ ...kept, doubtedSince: since });
      need(now - since < patience, "SHORTENED_LOG", `The log had size ${kept.size} on ${day}, and is now smaller, as it was over an hour ago. No cache lasts so long: it was cut short.`);
      const doubt = fits.at(-1) ? "It lacks the newest receipts, which may hold a revocation." : "It could not be tied to that one, and may have been rewritten.";
      throw new Refusal("OLDER_COPY", `This log has size ${live.size}, and the one that you saw on ${day} had ${kept.size}. ${doubt} A cache can serve an older copy for some minutes.`, true);
    }
    if (kept && !fits.at(-1)) throw new Refusal("UNPROVEN_GROWTH", `The site does not prove that its log extends the one that you saw on ${day}.`, true);
    const memory = { size: live.size, root: live.root, seen: now };
    const stored = keep({ ...memory, tiles: await newestTiles(live, readTile) }) || keep(memory);
    if (inLive.includes(undefined)) throw new Refusal("UNPROVEN_CHECKPOINT", "This file's checkpoint could not be found in the site's log. A cache may be out of date, or the log was rewritten.", true);
    if (kept) return `The log ${live.size > kept.size ? "has only grown" : "has not changed"} since you saw it on ${day}.`;
    if (!stored) return report.skip("history", "This browser refuses storage, so it will not notice if the log is rewritten.");
    return report.skip("history", `This is your first check. This browser now remembers the log at size ${live.size}, and will notice if it is rewritten.`);
  });
}
