// Checks a snapshot's outcomes. An outcome is one agent's signed report about a subject, inside a
// receipt that the registry signed.
import { concat, keyID, toBase64URL } from "./crypto.js";
import { allowMembers, canonical, sameJSON } from "./json.js";
import { openJWS } from "./jws.js";
import { envelopeMembers, openReceipt } from "./receipt.js";
import { need } from "./report.js";
import { addUp, pointsOf } from "./reputation.js";

/** @import { ProvenOutcome, Snapshot } from "./formats.js" */
/** @import { KeyRing } from "./keys.js" */
/** @import { Report } from "./report.js" */

/**
 * Returns an outcome's receipt, which must be the one that its proof names.
 * @param {ProvenOutcome} proven
 */
export async function openOutcome({ receipt: envelope, merkleProof }) {
  allowMembers(envelope, envelopeMembers);
  const receipt = await openReceipt(envelope);
  const isProvenLeaf = receipt.id === merkleProof.receiptId && receipt.subject === merkleProof.subject;
  need(isProvenLeaf && receipt.type === "outcome" && receipt.isKnown, "BAD_PROOF",
    "An outcome is not the one that is proven.");
  return receipt;
}

/**
 * Checks both signatures of each outcome, and returns the ids of the registry's keys that signed.
 * The caller checks the Merkle proofs.
 * @param {KeyRing} ring @param {Snapshot} snapshot
 */
export async function checkOutcomeSignatures(ring, snapshot) {
  const signers = [];
  for (const proven of snapshot.reputationProofs.proofs) {
    const receipt = await openOutcome(proven);
    const { issuer, subject, outcome, outcome_jws: detachedJWS, signer_key: agentKey } = receipt.payload;
    const isForRegistry = issuer === snapshot.issuer && outcome.registry === issuer;
    // No agent may report on itself.
    const isForSubject = outcome.subject === subject && outcome.signer !== subject;
    need(isForRegistry && isForSubject, "BAD_PROOF", "An outcome is for another registry or subject.");

    const registryKey = await ring.verifyReceipt(receipt);
    signers.push(registryKey.kid);

    // The receipt keeps the agent's JWS without its payload, which is the canonical outcome.
    const payload = toBase64URL(concat(canonical(outcome)));
    const token = openJWS(detachedJWS.replace("..", `.${payload}.`), "passport-outcome");
    const isSigned = token.kid === (await keyID(agentKey)) && (await token.isSignedBy(agentKey));
    need(isSigned, "BAD_SIGNATURE", "An outcome is not as its agent signed it.");
  }
  return signers;
}

/**
 * Adds up the outcomes again, if the snapshot has them all. Otherwise it can only bound each delta.
 * @param {Report} report @param {Snapshot} snapshot
 */
export function checkOutcomeTotals(report, snapshot) {
  const { proofs, coverage } = snapshot.reputationProofs;
  const records = proofs.map(({ receipt }) => receipt.payload);
  const deltas = proofs.map(({ delta, domainDelta }) => [delta, domainDelta]);

  // Each outcome counts once, and they come in the log's order.
  const distinct = new Set(records.map(({ outcome }) => `${outcome.signer} ${outcome.outcomeId}`));
  needToFollow(distinct.size === records.length);
  for (let i = 1; i < proofs.length; i++) {
    needToFollow(proofs[i].merkleProof.leafIndex > proofs[i - 1].merkleProof.leafIndex);
  }

  if (coverage.complete) {
    const { reputation, networkValue } = snapshot;
    needToFollow(sameJSON(addUp(records, snapshot.policyVersions), { deltas, reputation, networkValue }));
    report.pass("totals", "Every outcome is here, and they give these totals.");
    return;
  }

  // An owner's cap can bring a delta nearer to zero, but never past it.
  for (const [i, record] of records.entries()) {
    const points = pointsOf(record);
    needToFollow(deltas[i].every((delta) => delta >= Math.min(0, points) && delta <= Math.max(0, points)));
  }
  const detail = `It proves ${coverage.included} of ${coverage.total} outcomes, so its totals are the registry's word.`;
  report.skip("totals", detail, "PARTIAL_COVERAGE");
}

/** @param {boolean} holds */
function needToFollow(holds) {
  need(holds, "AGGREGATE_MISMATCH", "A delta or a total does not follow from the outcomes.");
}
