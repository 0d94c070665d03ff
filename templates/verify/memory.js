// Remembers the newest checkpoint of a log, and holds every later one to it.
import { oneLog } from "./merkle.js";
import { need } from "./report.js";

/** @typedef {import("./merkle.js").Head} Head */
/** @typedef {Head & {seen: number, behindSince?: number}} Memory */

// Hosts cache for ten minutes. A log that stays shorter than this has been cut.
const patience = 60 * 60 * 1000;

/**
 * @param {import("./report.js").Report} report whose heads are held to the same
 * @param {Head} live the site's newest
 * @param {import("./merkle.js").ReadTile} readTile
 * @param {Memory | undefined} kept
 * @param {(memory: Memory) => void} keep never called with what contradicts `kept`
 */
export async function checkHistory(report, live, readTile, kept, keep, now = Date.now()) {
  await report.run("history", async () => {
    for (const head of report.heads) {
      const agrees = await oneLog(head, live, readTile);
      need(agrees !== false, "FORKED_LOG", "This file and this site have signed checkpoints that are not of one log.");
      if (agrees === undefined) report.skip("history", "This file's checkpoint could not be found in the site's log. A cache may be out of date.");
    }
    if (!kept) {
      keep({ size: live.size, root: live.root, seen: now });
      return report.skip("history", `This is your first check. This browser now remembers the log at size ${live.size}, and will notice if it is rewritten.`);
    }
    const day = new Date(kept.seen).toISOString().slice(0, 10);
    const agrees = await oneLog(kept, live, readTile);
    need(agrees !== false, "FORKED_LOG", `The log was rewritten: it is not the one that you saw on ${day}, which had size ${kept.size} and root ${kept.root}.`);
    if (live.size < kept.size) {
      const since = kept.behindSince ?? now;
      keep({ ...kept, behindSince: since });
      need(now - since < patience, "SHORTENED_LOG", `The log had size ${kept.size} on ${day}, and for over an hour has had ${live.size}. No cache lasts so long: it was cut short.`);
      return report.skip("history", "This copy of the log is older than the one that you last saw. Caches do that for some minutes.");
    }
    if (!agrees) return report.skip("history", "The log's tiles could not be read. A cache may be out of date; try again in ten minutes.");
    keep({ size: live.size, root: live.root, seen: now });
    return `The log ${live.size > kept.size ? "has only grown" : "has not changed"} since you saw it on ${day}.`;
  });
}
