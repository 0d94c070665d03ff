// Remembers the newest checkpoint of a log, and holds every other checkpoint to it. That is how
// a reader who comes back finds out that the log was rewritten or cut short.
import { fromBase64, toBase64 } from "./crypto.js";
import { need, Question } from "./report.js";
import { hashSize, isSameLog, readTileOf, rootOfPrefix, tilePath, tileWidth } from "./tiles.js";

/** @import { Head, ReadTile } from "./formats.js" */
/** @import { Report } from "./report.js" */

/**
 * What a browser stores. `doubtedSince` is when the site first served a shorter log.
 * @typedef {Head & {seen: number, doubtedSince?: number, tiles?: Record<string, string>}} Memory
 */

/**
 * @typedef {object} Visit
 * @property {Head} [live] The site's newest checkpoint, if a trusted key signed it.
 * @property {ReadTile} readTile
 * @property {Memory} [memory]
 * @property {(memory: Memory) => boolean} remember It returns false if storage is refused.
 * @property {number} now
 */

// Hosts cache for ten minutes. A log that is still shorter than the remembered one after an hour has a fault.
const maxCacheAge = 60 * 60 * 1000;

// A site with a shorter log has no tiles of the remembered tree, so the newest of each level are
// remembered too. Those of the lowest level hold the last 4,096 leaves or more.
const tilesPerLevel = 17;

/**
 * Checks that the files' checkpoints, the site's and the remembered one are all of one log.
 * @param {Report} report @param {Visit} visit
 */
export async function checkHistory(report, visit) {
  if (!visit.live && !visit.memory && report.heads.length === 0) {
    report.skip("history", "There is no signed checkpoint to compare.");
    return;
  }
  await report.run("history", () => compareHeads(report, visit));
}

/** @param {Report} report @param {Visit} visit */
async function compareHeads(report, visit) {
  const { live, readTile, memory, remember, now } = visit;
  if (memory) {
    await Promise.all(report.heads.map((head) => holdToMemory(head, memory, readTile)));
  }
  if (!live) {
    throw new Question("NO_CHECKPOINT",
      "The site serves no checkpoint that a trusted key signed, so its log could not be checked for rewriting.");
  }
  const isTiedToMemory = memory !== undefined && (await holdToMemory(live, memory, readTile));
  const inLiveLog = await Promise.all(report.heads.map((head) => isSameLog(head, live, readTile)));
  need(!inLiveLog.includes(false), "FORKED_LOG",
    "This file and this site have signed checkpoints that are not of one log.");

  if (memory && live.size < memory.size) {
    refuseShorterLog(visit, live, memory, isTiedToMemory);
  }
  if (memory && !isTiedToMemory) {
    throw new Question("UNPROVEN_GROWTH",
      `The site does not prove that its log extends the one that you saw on ${daySeen(memory)}.`);
  }

  // Only a log that extends the remembered one takes its place. If its tiles do not fit, its head may.
  const newMemory = { size: live.size, root: live.root, seen: now };
  let isStored = remember({ ...newMemory, tiles: await readNewestTiles(live, readTile) });
  if (!isStored) {
    isStored = remember(newMemory);
  }

  if (inLiveLog.includes(undefined)) {
    throw new Question("UNPROVEN_CHECKPOINT",
      "This file's checkpoint could not be found in the site's log. " +
      "A cache may be out of date, or the log was rewritten.");
  }
  if (memory) {
    const growth = live.size > memory.size ? "has only grown" : "has not changed";
    report.pass("history", `The log ${growth} since you saw it on ${daySeen(memory)}.`);
  } else if (isStored) {
    report.skip("history",
      `This is your first check. This browser now remembers the log at size ${live.size}, ` +
      "and will notice if it is rewritten.");
  } else {
    report.skip("history", "This browser refuses storage, so it will not notice if the log is rewritten.");
  }
}

/**
 * Throws if a head is shown to be of another log, and says whether it is shown to be of the remembered one.
 * @param {Head} head @param {Memory} memory @param {ReadTile} readTile
 */
async function holdToMemory(head, memory, readTile) {
  const isSame = await isRememberedLog(head, memory, readTile);
  need(isSame !== false, "FORKED_LOG",
    `The log was rewritten: it is not the one that you saw on ${daySeen(memory)}, ` +
    `which had size ${memory.size} and root ${memory.root}.`);
  return isSame === true;
}

/**
 * Says whether a head is of the remembered log, or returns undefined if nothing settles that.
 * @param {Head} head @param {Memory} memory @param {ReadTile} readTile
 */
async function isRememberedLog(head, memory, readTile) {
  /** @type {ReadTile} */
  const readRemembered = async (path) => fromBase64(memory.tiles?.[path.replace(/\.p\/\d+$/, "")] ?? "");
  const isSame = (await isSameLog(head, memory, readRemembered)) ?? (await isSameLog(head, memory, readTile));
  if (isSame !== undefined || head.size > memory.size) {
    return isSame;
  }
  // The head's last leaves are not remembered, but the whole tiles before them can still differ.
  for (const leavesPerTile of [tileWidth, tileWidth ** 2]) {
    const size = head.size - (head.size % leavesPerTile);
    const root = size > 0 ? await rootOfPrefix(head, size, readTile) : undefined;
    if (root && (await isSameLog({ size, root }, memory, readRemembered)) === false) {
      return false;
    }
  }
  return undefined;
}

/**
 * A shorter log never passes. It is in doubt while a cache could explain it, and then it fails.
 * @param {Visit} visit @param {Head} live @param {Memory} memory @param {boolean} isTiedToMemory
 */
function refuseShorterLog({ remember, now }, live, memory, isTiedToMemory) {
  const doubtedSince = memory.doubtedSince ?? now;
  remember({ ...memory, doubtedSince });
  need(now - doubtedSince < maxCacheAge, "SHORTENED_LOG",
    `The log had size ${memory.size} on ${daySeen(memory)}, and is now smaller, as it was over an hour ago. ` +
    "No cache lasts so long: it was cut short.");
  const risk = isTiedToMemory
    ? "It lacks the newest receipts, which may hold a revocation."
    : "It could not be tied to that one, and may have been rewritten.";
  throw new Question("OLDER_COPY",
    `This log has size ${live.size}, and the one that you saw on ${daySeen(memory)} had ${memory.size}. ` +
    `${risk} A cache can serve an older copy for some minutes.`);
}

/**
 * Reads the tiles to remember, unchecked. A tile is believed later only if it leads to the remembered root.
 * @param {Head} head @param {ReadTile} readTile
 */
async function readNewestTiles(head, readTile) {
  /** @type {Record<string, string>} */
  const tiles = {};
  for (let level = 0; tileWidth ** level <= head.size; level++) {
    const hashCount = Math.floor(head.size / tileWidth ** level);
    const tileCount = Math.ceil(hashCount / tileWidth);
    for (let index = Math.max(0, tileCount - tilesPerLevel); index < tileCount; index++) {
      const tile = await readTileOf(head, level, index, readTile).catch(() => undefined);
      if (tile) {
        tiles[tilePath(level, index)] = toBase64(tile.slice(0, tileWidth * hashSize));
      }
    }
  }
  return tiles;
}

/** @param {Memory} memory */
function daySeen(memory) {
  return new Date(memory.seen).toISOString().slice(0, 10);
}
