// Remembers the newest checkpoint of a log, and holds every later one to it.
import { oneLog } from "./merkle.js";
import { need, Refusal } from "./report.js";

/** @typedef {import("./merkle.js").Head} Head */
/** @typedef {Head & {seen: number, doubtedSince?: number}} Memory */

// Hosts cache for ten minutes. A log that cannot be tied to the remembered one for longer has a fault.
const patience = 60 * 60 * 1000;

/**
 * @param {import("./report.js").Report} report whose heads are held to the same
 * @param {Head | undefined} live the site's newest, if a trusted key signed it
 * @param {import("./merkle.js").ReadTile} readTile
 * @param {Memory | undefined} kept
 * @param {(memory: Memory) => void} keep never called with what contradicts `kept`
 */
export async function checkHistory(report, live, readTile, kept, keep, now = Date.now()) {
  await report.run("history", async () => {
    for (const head of live ? report.heads : []) {
      const agrees = await oneLog(head, live ?? head, readTile);
      need(agrees !== false, "FORKED_LOG", "This file and this site have signed checkpoints that are not of one log.");
      if (agrees === undefined) report.skip("history", "This file's checkpoint could not be found in the site's log. A cache may be out of date.");
    }
    if (!kept) {
      if (live) keep({ size: live.size, root: live.root, seen: now });
      return report.skip("history", live ? `This is your first check. This browser now remembers the log at size ${live.size}, and will notice if it is rewritten.` : "The site has no checkpoint to compare.");
    }
    const day = new Date(kept.seen).toISOString().slice(0, 10);
    const answers = await Promise.all([...report.heads, live].map((head) => head && oneLog(kept, head, readTile)));
    need(!answers.includes(false), "FORKED_LOG", `The log was rewritten: it is not the one that you saw on ${day}, which had size ${kept.size} and root ${kept.root}.`);
    if (live && live.size >= kept.size && answers.at(-1)) {
      keep({ size: live.size, root: live.root, seen: now });
      return `The log ${live.size > kept.size ? "has only grown" : "has not changed"} since you saw it on ${day}.`;
    }
    const since = kept.doubtedSince ?? now;
    keep({ ...kept, doubtedSince: since });
    const shorter = live && live.size < kept.size;
    if (now - since < patience) return report.skip("history", `This copy of the log ${shorter ? "is older than" : "could not be tied to"} the one that you last saw. Caches do that for some minutes.`);
    need(!shorter, "SHORTENED_LOG", `The log had size ${kept.size} on ${day}, and is now smaller, as it was over an hour ago. No cache lasts so long: it was cut short.`);
    throw new Refusal("UNPROVEN_GROWTH", `The site still does not prove that its log extends the one that you saw on ${day}.`, true);
  });
}
