// Checks what comes without a bundle around it: a credential, a snapshot's JWS, or Merkle proofs.
import { short } from "./crypto.js";
import { parseJSON } from "./json.js";
import { headerOf, openJWS } from "./jws.js";
import { openOutcome } from "./outcomes.js";
import { Question } from "./report.js";
import { checkMerkleProof, checkSnapshot } from "./snapshot.js";

/** @import { Context, Snapshot } from "./formats.js" */
/** @import { Report } from "./report.js" */

/** @param {Context} context @param {string} jws */
export async function checkBareToken(context, jws) {
  const isSnapshot = headerOf(jws).purpose === "passport-trust-snapshot";
  const canBeJudged = await context.report.run("signature", () => {
    const token = openJWS(jws, isSnapshot ? "passport-trust-snapshot" : "passport-trust-credential");
    if (context.ring.keys.some((key) => key.kid === token.kid)) {
      return;
    }
    const payload = parseJSON(token.text);
    if (maySucceedTrustedKeys(context, isSnapshot ? payload : payload.credentialSubject.snapshot)) {
      throw new Question("SUCCESSION_UNPROVEN",
        `Key ${short(token.kid)} is not among the trusted keys, and a credential cannot show that it is ` +
        "their successor. Check its bundle.json.");
    }
  });
  if (canBeJudged) {
    await checkSnapshot(context, isSnapshot ? { jws } : { credential: jws });
  }
}

/**
 * A bare token has no key events, so a key that is not trusted may be a genuine successor. It
 * cannot be one if the key history at hand already covers the moment that the token claims.
 * @param {Context} context @param {Snapshot} claimed
 */
function maySucceedTrustedKeys({ ring, trust }, claimed) {
  const predatesActiveKey = ring.keys.some((key) => {
    return key.status === "active" && claimed.issuedAt < (key.createdAt ?? "");
  });
  if (predatesActiveKey || claimed.issuer !== trust.issuer) {
    return false;
  }
  const isInKnownLog = claimed.epoch.treeSize <= (trust.site?.size ?? 0);
  return !isInKnownLog;
}

/**
 * Checks one Merkle proof, one proven outcome, or a page of those. Anyone can make a tree, so
 * the verdict is never valid.
 * @param {Report} report @param {any} document
 */
export async function checkBareProof(report, document) {
  const leadsToRoot = await report.run("inclusion", async () => {
    if (document.merkleRoot) {
      await checkMerkleProof(document);
    } else {
      const outcomes = document.proofs?.length ? document.proofs : [document];
      for (const proven of outcomes) {
        await openOutcome(proven);
        await checkMerkleProof(proven.merkleProof);
      }
    }
    return "The hashes lead to the root that the proof names.";
  });
  if (leadsToRoot) {
    report.doubt("checkpoint", "ROOT_NOT_ESTABLISHED",
      "Nothing in a bare proof shows that any issuer signed its root.");
  }
}
