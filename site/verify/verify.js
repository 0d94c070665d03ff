// A second verifier, which shares no code with the Go one. It takes trust from its
// caller, and fetches nothing but the tiles that it is given a way to read.
import { unbase64 } from "./crypto.js";
import { decode, only, parse } from "./json.js";
import { Ring } from "./keys.js";
import { checkPassport } from "./passport.js";
import { need, Refusal, Report } from "./report.js";
import { checkProof, checkSnapshot, openEvent } from "./snapshot.js";

/** @typedef {{events: any[], size: number}} SiteKeys the site's key events, and the size of the log that they cover */
/** @typedef {{issuer: string, jwks: string, subject?: string, site?: SiteKeys, root?: any, readTile?: import("./merkle.js").ReadTile}} Trust */
/** @typedef {{report: Report, ring: Ring, trust: Trust}} Context */

export const maxSize = 128 << 20;

/** @param {Report} report @param {any} doc */
async function checkBareProof(report, doc) {
  const holds = await report.run("inclusion", async () => {
    if (doc.merkleRoot) await checkProof(doc);
    else for (const event of doc.proofs?.length ? doc.proofs : [doc]) await openEvent(event);
    return "The hashes lead to the root that the proof names.";
  });
  if (holds) await report.run("checkpoint", () => Promise.reject(new Refusal("ROOT_NOT_ESTABLISHED", "Nothing in a bare proof shows that any issuer signed its root.", true)));
}

/** Returns the slug that a file claims to be about, and checks nothing. @param {Uint8Array} bytes @returns {string | undefined} */
export function subjectOf(bytes) {
  try {
    const text = decode(bytes).trim();
    const doc = JSON.parse(text.startsWith("ey") ? decode(unbase64(text.split(".")[1], true)) : text);
    const subject = doc.passport_version ? (doc.subject.slug ?? doc.subject) : ((doc.credentialSubject ?? doc).snapshot ?? doc).agentPublicId;
    return doc.proofs ? undefined : /^[a-z0-9][\w.-]*$/.exec(subject ?? "")?.[0];
  } catch {
    return undefined;
  }
}

/** Checks one file. @param {Uint8Array} bytes @param {Trust} trust */
export async function verify(bytes, trust) {
  const report = new Report();
  /** @type {() => Promise<void>} */
  let check = async () => {};
  await report.run("form", async () => {
    need(bytes.length <= maxSize, "INPUT_TOO_LARGE", "No passport has more than 128 MiB.");
    const context = { report, trust, ring: await Ring.parse(trust.jwks) };
    await context.ring.follow(trust.site?.events ?? []);
    const text = decode(bytes).trim();
    const doc = text.startsWith("ey") ? undefined : parse(text);
    if (doc?.passport_version) return void (check = () => checkPassport(context, doc));
    need(text.length <= 2 << 20, "INPUT_TOO_LARGE", "A bundle, credential or proof has at most 2 MiB.");
    if (doc === undefined) {
      const isBare = parse(decode(unbase64(text.split(".")[0], true))).purpose === "passport-trust-snapshot";
      return void (check = () => checkSnapshot(context, { [isBare ? "jws" : "credential"]: text }));
    }
    if (doc.error?.code === "EPOCH_REQUIRED") throw new Refusal("EPOCH_REQUIRED", "The subject has receipts that the registry has yet to seal, so there is no current snapshot.", true);
    if (!doc.jws && (doc.proofs || doc.merkleProof || doc.merkleRoot)) return void (check = () => checkBareProof(report, doc));
    if (!doc.snapshot || !doc.jws || !doc.credential) {
      if (doc.receipt_id && doc.changes) throw new Refusal("NOT_A_PASSPORT", "This is one change, which the audit on the log's page checks with the rest of its site.", true);
      throw new Refusal("MALFORMED", "It is not a passport, bundle, credential or proof.");
    }
    need(!doc.jwks && !doc.jwk && !doc.keys, "EMBEDDED_KEY", "It brings keys of its own, and a document never vouches for itself.");
    only(doc, "snapshot jws credential keyEvents finalTreeProof anchor");
    check = () => checkSnapshot(context, doc);
  });
  await report.run("form", check);
  if (report.verdict !== "valid") report.standing = undefined;
  return report;
}
