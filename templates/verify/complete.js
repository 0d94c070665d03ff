// Checks that a passport leaves out no receipt. Otherwise anyone could take a revocation out of one,
// and all the rest would still hold.
//
// The last leaf of each epoch is a receipt of the type log_head. It signs a Merkle tree with an entry
// for each subject, and that entry is a hash of the ids of the receipts which its passport must carry.
import { concat, fromHex, sha256, toBase64 } from "./crypto.js";
import { checkSignature } from "./evidence.js";
import { headOfTree, leafOf, provesInclusion, rootOfLeaves } from "./merkle.js";
import { openReceipt } from "./receipt.js";
import { need } from "./report.js";
import { slugOf } from "./standing.js";

/** @import { Checkpoint, Context, Envelope, Head, JSONObject, LogHead, PassportEvidence } from "./formats.js" */

const notYetSealed = "It has a receipt that is not yet sealed";

/**
 * Returns true if a passport is proven to carry every receipt that it must at its checkpoint.
 * @param {Context} context @param {JSONObject} passport @param {PassportEvidence} checked
 */
export async function checkComplete(context, passport, checked) {
  const { report } = context;
  if (passport.checkpoint && !checked.checkpoint) {
    report.cutShort(["complete"]);
    return false;
  }
  let isComplete = false;
  await report.run("complete", async () => {
    const whyNot = await proveComplete(context, passport, checked);
    if (whyNot) {
      report.skip("complete", `${whyNot}, so the passport speaks only as of its own receipts.`);
      return;
    }
    isComplete = true;
    report.pass("complete", "The log's signed head shows that the passport leaves out no required receipt.");
  });
  return isComplete;
}

/**
 * Throws for a proof that is false or wrongly absent. Otherwise it says why there can be no proof,
 * or returns undefined if there is one and it holds.
 * @param {Context} context @param {JSONObject} passport @param {PassportEvidence} checked
 */
async function proveComplete(context, passport, { checkpoint, receipts, rounds }) {
  /** @type {LogHead | undefined} */
  const shown = passport.head;
  if (!checkpoint) {
    need(!shown, "BAD_PROOF", "It has a head of the log, but no checkpoint.");
    return "It has no checkpoint";
  }
  if (!shown) {
    need(!context.ring.requiresHead(checkpoint.head.size), "RECEIPT_LEFT_OUT",
      "It lacks the signed head that this registry's checkpoints end in, so receipts may have been taken out.");
    return "It has no head of the log";
  }

  const logHead = await openLogHead(context, shown, checkpoint);
  if (!logHead?.isKnown) {
    return "Its head could not be read";
  }
  need(await beginsWithSignedEvents(passport.key_events ?? [], headOfTree(logHead.payload.key_events)),
    "RECEIPT_LEFT_OUT", "It leaves out a key event that the log's signed head has, such as the revocation of a key.");

  /** @type {string[]} */
  const ids = passport.log_order;
  const isSealed = ids.every((id) => receipts.some(({ receipt, evidence }) => receipt.id === id && evidence.inclusion));
  if (shown.entry === null) {
    need(!isSealed, "RECEIPT_LEFT_OUT", "Every receipt is sealed, and yet it lacks the proof that none is left out.");
    return notYetSealed;
  }

  context.report.expectMembers(shown.entry, ["index", "hashes"]);
  const entry = await entryOf(slugOf(passport), ids);
  const entries = headOfTree(logHead.payload.entries);
  need(await provesInclusion(entries, entry, shown.entry.index, shown.entry.hashes), "RECEIPT_LEFT_OUT",
    "It leaves out a receipt that the log's signed head requires, or has one added or out of order.");
  return isSealed && rounds.every(({ evidence }) => evidence.inclusion) ? undefined : notYetSealed;
}

/**
 * Says whether a passport's first key events are those of the tree that a head signs.
 * @param {Envelope[]} events @param {Head} signed
 */
async function beginsWithSignedEvents(events, signed) {
  if (!(signed.size >= 1 && signed.size <= events.length)) {
    return false;
  }
  const receipts = await Promise.all(events.slice(0, signed.size).map(openReceipt));
  return toBase64(await rootOfLeaves(receipts.map(({ id }) => fromHex(id)))) === signed.root;
}

/**
 * Returns the head, which the checkpoint's key must have signed as the checkpoint's last leaf. It
 * returns undefined if the signature check has reported a fault.
 * @param {Context} context @param {LogHead} shown @param {Checkpoint} checkpoint
 */
async function openLogHead(context, shown, { head, key }) {
  const { report } = context;
  report.expectMembers(shown, ["receipt_id", "receipt", "inclusion", "entry"]);
  report.expectMembers(shown.inclusion, ["index", "hashes"]);
  const receipt = await checkSignature(context, shown.receipt);
  if (!receipt) {
    return undefined;
  }
  need(receipt.type === "log_head" && receipt.id === shown.receipt_id, "BAD_PROOF",
    "Its head is another kind of receipt, or has another id.");

  const { index, hashes } = shown.inclusion;
  const leaf = await leafOf(receipt.id, receipt.subject);
  const isLastLeaf = index === head.size - 1 && (await provesInclusion(head, leaf, index, hashes));
  need(isLastLeaf && receipt.kid === key.kid, "BAD_PROOF", "Its head is not the one that ends its checkpoint.");
  return receipt;
}

/**
 * Returns a subject's entry: the hash of its slug, and then the hash of its receipts' ids.
 * @param {string} slug @param {string[]} ids
 */
async function entryOf(slug, ids) {
  need(ids.every((id) => /^[0-9a-f]{64}$/.test(id)), "MALFORMED", "Its log_order is not a list of receipts' ids.");
  return concat(await sha256(slug), await sha256(...ids.map(fromHex)));
}
