// Checks a passport.json, in these steps:
//
//   1. Bring the trusted keys up to date from its key events.
//   2. Check that one of those keys signed its checkpoint.
//   3. For each receipt, check the signature, the issuer and subject, the key's term, the proof
//      that it is in the checkpoint's tree, and any anchor.
//   4. Check that everything else in the file follows from those receipts, in the log's order.
import { noteUnanchored, withRekor } from "./anchor.js";
import { short } from "./crypto.js";
import { checkDisplay } from "./display.js";
import { allowMembers } from "./json.js";
import { openReceipt } from "./jws.js";
import { checkTerm, isPrefixOf, needNoStrayProof } from "./keys.js";
import { leafOf, provesInclusion } from "./merkle.js";
import { need, wrongShape } from "./report.js";
import { standingOfPassport } from "./standing.js";

/** @import { CheckedReceipt, Context, Evidence, Head, IssuerKey, JSONObject, Receipt, Trust } from "./formats.js" */
/** @import { Report } from "./report.js" */

// These receipts take something back. Revoking the key that signed one must not undo that.
const takesBack = ["tombstone", "revocation", "agent_key_revocation"];

/** @param {Context} context @param {JSONObject} passport */
export async function checkPassport(context, passport) {
  const { report, ring } = context;
  const allEvidence = readEvidence(passport);
  report.pass("form", "It is strict JSON, and what is signed has one RFC 8785 form.");

  report.keyEvents = passport.key_events;
  const hasKeys = await report.run("key", () => ring.follow(passport.key_events));
  if (!hasKeys) {
    return;
  }
  const head = await checkCheckpoint(context, passport.checkpoint);

  /** @type {CheckedReceipt[]} */
  const checked = [];
  for (const evidence of allEvidence) {
    await report.run("signature", async () => {
      checked.push(await checkReceipt(context, passport, evidence, head));
      return "Each receipt is as it was signed (ES256).";
    });
  }
  if (checked.length < allEvidence.length) {
    report.cutShort(["identity", "key", "inclusion", "rekor", "time"]);
    return;
  }
  if (report.failures.length > 0) {
    return;
  }

  await report.run("display", async () => {
    const ordered = putInLogOrder(checked, passport.log_order);
    for (const { evidence } of ordered) {
      need(evidence.proof_status === proofStatusOf(evidence), "DISPLAY_MISMATCH",
        "A proof_status does not follow from the proofs.");
    }
    const receipts = ordered.map(({ receipt }) => receipt);
    const { claim, engine } = await checkDisplay(passport, receipts, ring);
    if (claim) {
      report.claims.push(claim);
    }
    report.standing = { ...standingOfPassport(passport, ordered, head?.size ?? 0), engine };
    return "All that passport.json says follows from its receipts.";
  });
}

/**
 * Returns a passport's receipts with their proofs. Each kind of subject has its own place for them.
 * @param {JSONObject} passport
 */
function readEvidence(passport) {
  need(passport.passport_version === 1, "UNSUPPORTED_VERSION", "This page reads passport_version 1.");
  /** @type {Evidence[]} */
  const all = passport.agent?.receipts ?? passport.observations ??
    [...passport.results, ...passport.lifecycle_receipts];
  const message = "It has no receipt, or a proof with no checkpoint.";
  need(all.length > 0, "MALFORMED", message);
  need(passport.checkpoint || !all.some((evidence) => evidence.inclusion), "MALFORMED", message);
  return all;
}

/**
 * Returns the tree that a passport's checkpoint signs, if a trusted key signed it.
 * @param {Context} context @param {string | null} note
 */
async function checkCheckpoint({ report, ring, trust }, note) {
  if (!note) {
    report.skip("checkpoint", "Nothing is sealed yet.");
    return undefined;
  }
  /** @type {Head | undefined} */
  let signedHead;
  await report.run("checkpoint", async () => {
    const { head, key } = await ring.verifyCheckpoint(note, trust.issuer);
    signedHead = head;
    const isInTerm = await report.run("key", () => {
      return checkTerm(key, (finalTree) => isPrefixOf(head, finalTree, trust.readTile));
    });
    // What a key signs outside its term is not the registry's word, so it is no proof of a fork.
    if (isInTerm) {
      report.heads.push(head);
    }
    return `A trusted key signed the log's tree of size ${head.size}.`;
  });
  return signedHead;
}

/**
 * Throws unless a receipt is as it was signed, and then reports on its other checks.
 * @param {Context} context @param {JSONObject} passport @param {Evidence} evidence @param {Head} [head]
 */
async function checkReceipt(context, passport, evidence, head) {
  const { report, ring, trust } = context;
  // An engine's result has more members, which engine.js checks.
  if (evidence.receipt) {
    allowMembers(evidence, [
      "receipt_id", "receipt", "proof_status", "inclusion", "transparency_anchor", "checkpoint_anchor",
    ]);
  }
  const receipt = await openReceipt(evidence.receipt ?? evidence.connection_receipt);
  const key = await ring.verifyReceipt(receipt);
  need(typeof receipt.payload.subject === "string", "MALFORMED", wrongShape);
  const checked = { receipt, evidence };

  await report.run("identity", () => checkIdentity(trust, passport, receipt));
  await report.run("key", () => checkSigner(trust, key, checked, head));
  await checkInclusion(report, checked, head);
  if (evidence.transparency_anchor || evidence.checkpoint_anchor) {
    await withRekor(report, (rekor) => rekor.checkReceiptAnchor(context, checked));
  } else {
    noteUnanchored(report);
  }
  return checked;
}

/**
 * Checks that a receipt is from the expected issuer and about the passport's subject. Otherwise
 * a genuine receipt about another subject would do.
 * @param {Trust} trust @param {JSONObject} passport @param {Receipt} receipt
 */
function checkIdentity(trust, passport, receipt) {
  const { issuer, subject } = receipt.payload;
  need(issuer === trust.issuer, "WRONG_ISSUER", `It was issued by ${issuer}, not ${trust.issuer}.`);
  const shown = passport.observations ? passport.subject.slug : passport.subject;
  const expected = trust.subject ?? shown;
  need(subject === shown && subject === expected, "WRONG_SUBJECT", `A receipt is about ${subject}.`);
  return `It is about ${subject}, from ${issuer}.`;
}

/**
 * Checks that a key was entitled to sign a receipt.
 * @param {Trust} trust @param {IssuerKey} key @param {CheckedReceipt} checked @param {Head} [head]
 */
function checkSigner(trust, key, { receipt, evidence }, head) {
  const { inclusion } = evidence;
  const proof = inclusion?.final_tree_hashes;
  needNoStrayProof(key, proof);
  if (key.status === "revoked" && inclusion && takesBack.includes(receipt.payload.receipt_type)) {
    return "What a revoked key took back, and was sealed, stays in force.";
  }
  return checkTerm(key, async (finalTree) => {
    if (!inclusion || !head) {
      return false;
    }
    if (proof) {
      const leaf = await leafOf(receipt.id, receipt.payload.subject);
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
    allowMembers(inclusion, ["index", "hashes", "final_tree_hashes"]);
    const leaf = await leafOf(receipt.id, receipt.payload.subject);
    need(await provesInclusion(head, leaf, inclusion.index, inclusion.hashes), "BAD_PROOF",
      `Receipt ${short(receipt.id)} is not proven to be in the checkpoint's tree.`);
    return "Each receipt is in the tree that the checkpoint signs.";
  });
}

/**
 * Orders receipts by log_order, which must name each once and follow the proven indexes, with
 * unsealed receipts last. The order decides, for one, whether a revocation covers a result.
 * @param {CheckedReceipt[]} checked @param {string[]} logOrder
 */
function putInLogOrder(checked, logOrder) {
  const message = "Its log_order is not the proven one.";
  /** @type {CheckedReceipt[]} */
  const ordered = [];
  let previousIndex = 0;
  for (const id of logOrder) {
    const next = checked.find(({ receipt, evidence }) => receipt.id === id && evidence.receipt_id === id);
    need(next, "MALFORMED", wrongShape);
    const index = next.evidence.inclusion?.index ?? Infinity;
    need(index >= previousIndex && !ordered.includes(next), "DISPLAY_MISMATCH", message);
    ordered.push(next);
    previousIndex = index;
  }
  need(ordered.length === checked.length, "DISPLAY_MISMATCH", message);
  return ordered;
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
