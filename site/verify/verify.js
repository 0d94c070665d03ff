// The browser's verifier. It shares no code with the passport command's, and it is served as it
// is written. It takes all its trust from its caller, and reads nothing but what it is given.
//
// To read it, start here, and then see:
//
//   passport.js, display.js   a passport.json
//   round.js, complete.js     its rounds, and the proof that it leaves nothing out
//   snapshot.js               a bundle.json
//   receipt.js, evidence.js   one receipt, and its proofs
//   keys.js, jws.js           which keys count, and their signatures
//   merkle.js, tiles.js       the log
//   policy.js, witness.js     the cosignatures that a reader requires
//   rekor.js                  anchors
//   ui.js, memory.js          what a page does with the result
//   page.js, facts.js         whether a page shows what was signed
//   formats.js                the shapes of the files
import { decodeText, parseJSON } from "./json.js";
import { KeyRing } from "./keys.js";
import { checkPassport } from "./passport.js";
import { Failure, need, notLoaded, Question, Report, UnknownMember } from "./report.js";
import { checkSnapshot } from "./snapshot.js";

/** @import { Context, JSONObject, Trust } from "./formats.js" */

export const maxPassportSize = 128 * 1024 * 1024;
const maxBundleSize = 2 * 1024 * 1024;

/**
 * Checks one file of any kind.
 * @param {Uint8Array} bytes @param {Trust} trust
 */
export async function verify(bytes, trust) {
  const report = new Report();
  await report.run("form", async () => {
    need(bytes.length <= maxPassportSize, "INPUT_TOO_LARGE", "No passport has more than 128 MiB.");
    const ring = await KeyRing.parse(trust.jwks);
    await ring.follow(trust.site?.events ?? []);
    await checkByKind({ report, ring, trust }, decodeText(bytes).trim());
    if (report.unknownMembers.length > 0 && !report.isNewer) {
      throw new UnknownMember(report.unknownMembers[0]);
    }
  });
  if (report.verdict !== "valid") {
    report.standing = undefined;
  }
  return report;
}

/**
 * Says whether text is a compact JWS. Its header starts with {", which is "ey" in base64.
 * @param {string} text
 */
export function isToken(text) {
  return text.startsWith("ey");
}

/** @param {Context} context @param {string} text */
async function checkByKind(context, text) {
  const document = isToken(text) ? undefined : parseJSON(text);
  if (document?.passport_version) {
    return checkPassport(context, document);
  }
  if (document?.state_version) {
    throw new Question("NOT_A_PASSPORT",
      "This is a state that “passport show” saved. It is not checked here: use “passport verify”.");
  }
  need(text.length <= maxBundleSize, "INPUT_TOO_LARGE", "A bundle, credential or proof has at most 2 MiB.");
  if (isToken(text)) {
    const { checkBareToken } = await import("./bare.js").catch(notLoaded);
    return checkBareToken(context, text);
  }
  if (document.error?.code === "EPOCH_REQUIRED") {
    throw new Question("EPOCH_REQUIRED",
      "The subject has receipts that the registry has yet to seal, so there is no current snapshot.");
  }
  const hasProofs = document.proofs || document.merkleProof || document.merkleRoot;
  if (hasProofs && !document.jws) {
    const { checkBareProof } = await import("./bare.js").catch(notLoaded);
    return checkBareProof(context.report, document);
  }
  if (document.snapshot && document.jws && document.credential) {
    return checkBundle(context, document);
  }
  if (document.receipt_id && document.changes) {
    throw new Question("NOT_A_PASSPORT",
      "This is one change, which the audit on the log's page checks with the rest of its site.");
  }
  throw new Failure("MALFORMED", "It is not a passport, bundle, credential or proof.");
}

/** @param {Context} context @param {JSONObject} bundle */
function checkBundle(context, bundle) {
  const bringsKeys = bundle.jwks || bundle.jwk || bundle.keys;
  need(!bringsKeys, "EMBEDDED_KEY", "It brings keys of its own, and a document never vouches for itself.");
  context.report.expectMembers(bundle, ["snapshot", "jws", "credential", "keyEvents", "finalTreeProof", "anchor"]);
  return checkSnapshot(context, bundle);
}
