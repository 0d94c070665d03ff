// A round is one receipt for a whole run. It lists the earlier observations that the run would have
// signed again, as the root of a Merkle tree over their ids.
import { fromHex, short } from "./crypto.js";
import { evidenceMembers, mayFollow } from "./evidence.js";
import { headOfTree, provesInclusion } from "./merkle.js";
import { need } from "./report.js";

/** @import { CheckedReceipt, Confirmation } from "./formats.js" */
/** @import { Report } from "./report.js" */

/**
 * Checks that a round lists the observation that it is said to confirm, and could have seen it again.
 * @param {Report} report @param {CheckedReceipt} round @param {CheckedReceipt[]} ownReceipts
 */
export async function checkConfirmation(report, round, ownReceipts) {
  const shown = /** @type {Confirmation} */ (round.evidence);
  const { id, type, isKnown, payload } = round.receipt;
  if (!isKnown) {
    return;
  }
  need(type === "observation_round", "BAD_PROOF", `Receipt ${short(id)} is not a round.`);
  const confirmed = ownReceipts.find(({ receipt }) => receipt.id === shown.confirms);
  need(confirmed, "BAD_PROOF", `Round ${short(id)} is said to confirm a receipt that the passport lacks.`);

  report.expectMembers(shown, [...evidenceMembers, "confirms", "list_inclusion"]);
  report.expectMembers(shown.list_inclusion, ["index", "hashes"]);
  const { index, hashes } = shown.list_inclusion;
  const isListed = await provesInclusion(headOfTree(payload.confirmed), fromHex(shown.confirms), index, hashes);
  need(isListed, "BAD_PROOF", `Round ${short(id)} is not proven to list receipt ${short(shown.confirms)}.`);

  const beganAfter = payload.first_observed_at >= confirmed.receipt.payload.platform_observed_at;
  need(beganAfter && mayFollow(round, confirmed), "BAD_PROOF",
    `Round ${short(id)} comes before receipt ${short(shown.confirms)}, which it lists.`);
}
