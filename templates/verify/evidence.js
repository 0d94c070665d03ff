// Checks one receipt of a passport: its signature, its key's term, the proof that it is in the
// checkpoint's tree, and any anchor.
import { noteUnanchored, withRekor } from "./anchor.js";
import { short } from "./crypto.js";
import { checkTerm, isPrefixOf, needNoStrayProof } from "./keys.js";
import { leafOf, provesInclusion } from "./merkle.js";
import { envelopeMembers, noteUnread, openReceipt } from "./receipt.js";
import { need } from "./report.js";

/** @import { CheckedReceipt, Context, Envelope, Evidence, Head, IssuerKey, Receipt, Trust } from "./formats.js" */
/** @import { Report } from "./report.js" */

export const evidenceMembers = [
  "receipt_id", "receipt", "proof_status", "inclusion", "transparency_anchor", "checkpoint_anchor",
];

// These receipts take something back. Revoking the key that signed one must not undo that.
const takesBack = ["tombstone", "revocation", "agent_key_revocation"];

/**
 * Reports on a receipt and its proofs, and returns them if the receipt is as it was signed.
 * @param {Context} context @param {Evidence} evidence @param {Head} [head] It is the checkpoint's tree.
 * @returns {Promise<CheckedReceipt | undefined>}
 */
export async function checkEvidence(context, evidence, head) {
  const { report, ring, trust } = context;
  const receipt = await checkSignature(context, evidence.receipt ?? evidence.connection_receipt);
  if (!receipt) {
    return undefined;
  }
  const checked = { receipt, evidence };
  await report.run("key", () => checkSigner(trust, ring.get(receipt.kid), checked, head));
  await checkInclusion(report, checked, head);
  if (evidence.transparency_anchor || evidence.checkpoint_anchor) {
    await withRekor(report, (rekor) => rekor.checkReceiptAnchor(context, checked));
  } else {
    noteUnanchored(report);
  }
  return checked;
}

/**
 * Reports on a receipt's signature and issuer, and returns the receipt if it is as it was signed.
 * @param {Context} context @param {Envelope} envelope
 */
export async function checkSignature(context, envelope) {
  const { report, ring } = context;
  /** @type {Receipt | undefined} */
  let signed;
  await report.run("signature", async () => {
    const receipt = await openReceipt(envelope);
    report.expectMembers(envelope, envelopeMembers);
    const hasKey = await report.run("key", () => {
      ring.get(receipt.kid);
    });
    if (!hasKey) {
      report.cutShort(["signature"]);
      return undefined;
    }
    await ring.verifyReceipt(receipt);
    signed = receipt;
    return "Each receipt is as it was signed (ES256).";
  });
  if (signed) {
    checkIssuer(context, signed);
    noteUnread(report, signed);
  }
  return signed;
}

/** @param {Context} context @param {Receipt} receipt */
export function checkIssuer({ report, trust }, { payload }) {
  if (payload.issuer !== trust.issuer) {
    report.fail("identity", "WRONG_ISSUER", `It was issued by ${payload.issuer}, not ${trust.issuer}.`);
  }
}

/**
 * Checks that a key was entitled to sign a receipt.
 * @param {Trust} trust @param {IssuerKey} key @param {CheckedReceipt} checked @param {Head} [head]
 */
function checkSigner(trust, key, { receipt, evidence }, head) {
  const { inclusion } = evidence;
  const proof = inclusion?.final_tree_hashes;
  needNoStrayProof(key, proof);
  if (key.status === "revoked" && inclusion && takesBack.includes(receipt.type)) {
    return "What a revoked key took back, and was sealed, stays in force.";
  }
  return checkTerm(key, async (finalTree) => {
    if (!inclusion || !head) {
      return false;
    }
    if (proof) {
      const leaf = await leafOf(receipt.id, receipt.subject);
      return provesInclusion(finalTree, leaf, inclusion.index, proof);
    }
    // A copy that was saved before the key retired has no such proof.
    return isPrefixOf(head, finalTree, trust.readTile);
  });
}

/** @param {Report} report @param {CheckedReceipt} checked @param {Head} [head] */
async function checkInclusion(report, { receipt, evidence }, head) {
  const { inclusion } = evidence;
  if (!inclusion) {
    report.skip("inclusion", `Receipt ${short(receipt.id)} is not yet sealed.`);
    return;
  }
  if (!head) {
    report.cutShort(["inclusion"]);
    return;
  }
  await report.run("inclusion", async () => {
    report.expectMembers(inclusion, ["index", "hashes", "final_tree_hashes"]);
    const leaf = await leafOf(receipt.id, receipt.subject);
    need(await provesInclusion(head, leaf, inclusion.index, inclusion.hashes), "BAD_PROOF",
      `Receipt ${short(receipt.id)} is not proven to be in the checkpoint's tree.`);
    return "Each receipt is in the tree that the checkpoint signs.";
  });
}

/**
 * Says whether a receipt may be later in the log than another. Unsealed receipts come last, in any order.
 * @param {CheckedReceipt} next @param {CheckedReceipt} previous
 */
export function mayFollow(next, previous) {
  if (!next.evidence.inclusion) {
    return true;
  }
  return (previous.evidence.inclusion?.index ?? Infinity) < next.evidence.inclusion.index;
}

/**
 * Checks the members that repeat a receipt's id and sum up its proofs.
 * @param {CheckedReceipt} checked
 */
export function checkLabels({ receipt, evidence }) {
  need(evidence.receipt_id === receipt.id, "DISPLAY_MISMATCH", "A receipt_id is not that of its receipt.");
  need(evidence.proof_status === proofStatusOf(evidence), "DISPLAY_MISMATCH",
    "A proof_status does not follow from the proofs.");
}

/** @param {Evidence} evidence */
function proofStatusOf(evidence) {
  const sealing = evidence.inclusion ? "sealed" : "not yet sealed";
  if (evidence.transparency_anchor) {
    return `${sealing}; anchored`;
  }
  if (evidence.checkpoint_anchor) {
    return `${sealing}; anchored through a checkpoint`;
  }
  return `${sealing}; not externally anchored`;
}
