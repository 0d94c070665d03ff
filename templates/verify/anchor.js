// An anchor is an entry in Rekor that dates a receipt or a checkpoint. The code that checks one,
// in rekor.js, is loaded only for a file that has one.
import { notLoaded } from "./report.js";

/** @import { WarningCode } from "./formats.js" */
/** @import { Report } from "./report.js" */

/** @param {Report} report @param {(rekor: typeof import("./rekor.js")) => Promise<void>} check */
export async function withRekor(report, check) {
  const isLoaded = await report.run("rekor", async () => {
    const rekor = await import("./rekor.js").catch(notLoaded);
    await check(rekor);
  });
  if (!isLoaded) {
    report.cutShort(["time"]);
  }
}

/** @param {Report} report @param {WarningCode} [warning] */
export function noteUnanchored(report, warning) {
  report.skip("rekor", "It is not externally anchored.", warning);
  report.skip("time", "Without an anchor, its times are the registry's own claim.");
}
