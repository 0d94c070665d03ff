// Checks an anchor: a Sigstore bundle with one hashedrekord entry of Rekor v1 or v2.
import { concat, fromBase64, importKey, isValidSignature, sha256Hex, toBase64, toHex } from "./crypto.js";
import { canonical, decodeText, parseJSON } from "./json.js";
import { hashLeaf, leafOf, originOf, parseCheckpoint, provesConsistency, provesInclusion } from "./merkle.js";
import { need, Question, wrongShape } from "./report.js";

/** @import { Anchor, Bytes, CheckedReceipt, CheckpointAnchor, Context, Head, IssuerKey } from "./formats.js" */
/** @import { JSONObject, JWK, RekorEntry, RekorLog, Trust } from "./formats.js" */

/**
 * An anchor, the text that it must be for, and the key that must have signed that text.
 * @typedef {{anchor: Anchor, artifact: string, key: IssuerKey}} Claim
 */

const rekorV1 = "0.0.1";
const anchorMembers = [
  "provider", "uuid", "log_index", "integrated_at", "timestamped_at", "payload_sha256", "transparency_log_url",
  "bundle",
];

/**
 * Checks the anchor of a passport's receipt: its own, or that of a checkpoint that includes it.
 * @param {Context} context @param {CheckedReceipt} checked
 */
export function checkReceiptAnchor(context, { receipt, evidence }) {
  const { transparency_anchor: own, checkpoint_anchor: indirect, inclusion } = evidence;
  return checkAnchor(context, async () => {
    if (!indirect) {
      return { anchor: /** @type {Anchor} */ (own), artifact: receipt.text, key: context.ring.get(receipt.kid) };
    }
    const { issuer } = receipt.payload;
    const head = parseAnchoredCheckpoint(context, indirect);
    const message = "A receipt is not proven to be in the anchored checkpoint.";
    needAnchor(!own && head.origin === originOf(issuer), message);
    need(inclusion, "MALFORMED", wrongShape);
    const leaf = await leafOf(receipt.id, receipt.subject);
    needAnchor(await provesInclusion(head, leaf, inclusion.index, indirect.hashes), message);
    return { anchor: indirect.anchor, artifact: head.body, key: context.ring.get(indirect.kid) };
  });
}

/**
 * Checks the anchor of a checkpoint that extends a snapshot's epoch.
 * @param {Context} context @param {CheckpointAnchor} indirect @param {Head} epoch @param {string} issuer
 */
export function checkEpochAnchor(context, indirect, epoch, issuer) {
  return checkAnchor(context, async () => {
    const head = parseAnchoredCheckpoint(context, indirect);
    const message = "The anchored checkpoint is not proven to extend the snapshot's epoch.";
    needAnchor(head.origin === originOf(issuer), message);
    needAnchor(await provesConsistency(head, epoch, indirect.hashes), message);
    return { anchor: indirect.anchor, artifact: head.body, key: context.ring.get(indirect.kid) };
  });
}

/**
 * Reads what was anchored, which is a checkpoint's body without its signatures.
 * @param {Context} context @param {CheckpointAnchor} indirect
 */
function parseAnchoredCheckpoint({ report }, indirect) {
  report.expectMembers(indirect, ["checkpoint", "kid", "hashes", "anchor"]);
  return parseCheckpoint(`${indirect.checkpoint}\n`, "BAD_ANCHOR");
}

/**
 * Reports inclusion and time apart, because an inclusion proof does not cover Rekor's time.
 * @param {Context} context @param {() => Promise<Claim>} findClaim
 */
async function checkAnchor({ report, trust }, findClaim) {
  /** @type {{anchor: Anchor, entry: RekorEntry, log: RekorLog} | undefined} */
  let proven;
  await report.run("rekor", async () => {
    const claim = await findClaim();
    const { anchor } = claim;
    report.expectMembers(anchor, anchorMembers);
    const entry = await checkEntry(claim);
    const log = await findLog(trust, entry);
    await checkInclusion(entry, log);
    await checkStatedFacts(anchor, entry, log);
    proven = { anchor, entry, log };
    return `It is in the log at ${log.baseUrl}.`;
  });
  if (!proven) {
    report.cutShort(["time"]);
    return;
  }
  const { anchor, entry, log } = proven;
  if (entry.kindVersion.version === rekorV1) {
    await report.run("time", () => checkTime(anchor, entry, log));
  } else {
    report.skip("time", "Rekor v2 signs no time. Its RFC 3161 timestamp is for the passport command to check.");
  }
}

/**
 * Returns an anchor's one entry, which must record the key's signature of the artifact. Otherwise
 * any entry in Rekor would do.
 * @param {Claim} claim
 */
async function checkEntry({ anchor, artifact, key }) {
  const { messageSignature, verificationMaterial } = anchor.bundle;
  const entries = verificationMaterial.tlogEntries;
  const entry = entries[0];
  const body = parseJSON(decodeText(fromBase64(entry.canonicalizedBody)));
  const isHashedRekord = body.kind === "hashedrekord" && body.apiVersion === entry.kindVersion.version;
  needAnchor(entries.length === 1 && isHashedRekord, "The anchor is not one hashedrekord entry.");

  const digest = await sha256Hex(artifact);
  const publicKey = await crypto.subtle.exportKey("spki", await importKey(key.signingKey));
  const recorded = readHashedRekord(body);
  const mismatch = "The log's entry is for other bytes, or another key.";
  needAnchor(recorded.digest === digest, mismatch);
  needAnchor(recorded.signature === messageSignature.signature, mismatch);
  needAnchor(recorded.publicKey === toBase64(new Uint8Array(publicKey)), mismatch);
  needAnchor(toHex(fromBase64(messageSignature.messageDigest.digest)) === digest, mismatch);
  needAnchor(anchor.payload_sha256 === digest, mismatch);

  const isSigned = await isValidDERSignature(key.signingKey, fromBase64(messageSignature.signature), artifact);
  needAnchor(isSigned, "The anchored signature does not verify.");
  return entry;
}

/**
 * Returns the digest that an entry records, in hex, and its signature and key, in base64.
 * @param {JSONObject} body
 */
function readHashedRekord({ apiVersion, spec }) {
  if (apiVersion === rekorV1) {
    const pem = decodeText(fromBase64(spec.signature.publicKey.content));
    return {
      digest: spec.data.hash.value,
      signature: spec.signature.content,
      publicKey: pem.replace(/-----.*-----|\n/g, ""),
    };
  }
  const { data, signature } = spec.hashedRekordV002;
  return {
    digest: toHex(fromBase64(data.digest)),
    signature: signature.content,
    publicKey: signature.verifier.publicKey.rawBytes,
  };
}

/**
 * Finds an entry's log in the trusted root. A fault in the root is not the file's.
 * @param {Trust} trust @param {RekorEntry} entry
 */
async function findLog(trust, entry) {
  const root = await trust.readRoot().catch((error) => {
    throw new Question("UNKNOWN_LOG", `The trusted root could not be read. ${error.message}`);
  });
  const log = root?.tlogs?.find(({ logId }) => logId.keyId === entry.logId.keyId);
  if (!log) {
    throw new Question("UNKNOWN_LOG", "The anchor is in a log that the trusted root does not list.");
  }
  return log;
}

/**
 * Checks that the entry is in a tree whose checkpoint Rekor signed.
 * @param {RekorEntry} entry @param {RekorLog} log
 */
async function checkInclusion(entry, log) {
  const proof = entry.inclusionProof;
  const head = parseCheckpoint(proof.checkpoint.envelope);
  const hint = toHex(fromBase64(entry.logId.keyId).slice(0, 4));
  const signature = head.signatures.find(({ keyHint }) => toHex(keyHint) === hint);
  const logKey = fromBase64(log.publicKey.rawBytes);
  const isSigned = signature && (await isValidDERSignature(logKey, signature.value, head.body));
  needAnchor(isSigned, "Rekor did not sign the checkpoint that the proof leads to.");

  // A bundle leaves out an index of zero, and an empty list.
  const leaf = fromBase64(entry.canonicalizedBody);
  const isIncluded = await provesInclusion(head, leaf, Number(proof.logIndex ?? 0), proof.hashes ?? []);
  needAnchor(isIncluded, "The entry is not proven to be in Rekor's tree.");
}

/**
 * Checks the members that a file states beside the bundle, which nobody signed.
 * @param {Anchor} anchor @param {RekorEntry} entry @param {RekorLog} log
 */
async function checkStatedFacts(anchor, entry, log) {
  const message = "What the file says of its anchor is not what the anchor proves.";
  const api = `${log.baseUrl.replace(/\/$/, "")}/api`;
  needAnchor(anchor.provider === "sigstore-rekor", message);
  if (entry.kindVersion.version === rekorV1) {
    const uuid = toHex(await hashLeaf(fromBase64(entry.canonicalizedBody)));
    needAnchor(anchor.uuid === uuid, message);
    // In v1 the proof's index is within one shard, and is not the entry's.
    needAnchor(anchor.log_index === Number(entry.logIndex ?? 0), message);
    needAnchor(anchor.transparency_log_url.startsWith(`${api}/v1/log/entries/${uuid}`), message);
  } else {
    needAnchor(anchor.uuid === null && anchor.integrated_at === null, message);
    needAnchor(anchor.log_index === Number(entry.inclusionProof.logIndex ?? 0), message);
    needAnchor(anchor.transparency_log_url.startsWith(`${api}/v2/tile/`), message);
  }
}

/**
 * Checks Rekor v1's signed entry timestamp, which is all that vouches for the entry's time.
 * @param {Anchor} anchor @param {RekorEntry} entry @param {RekorLog} log
 */
async function checkTime(anchor, entry, log) {
  const integratedTime = Number(entry.integratedTime);
  const signedText = canonical({
    body: entry.canonicalizedBody,
    integratedTime,
    logID: toHex(fromBase64(entry.logId.keyId)),
    logIndex: anchor.log_index,
  });
  const signature = fromBase64(entry.inclusionPromise.signedEntryTimestamp);
  const isSigned = await isValidDERSignature(fromBase64(log.publicKey.rawBytes), signature, signedText);
  needAnchor(isSigned, "Rekor did not sign this time.");

  const time = integratedTime * 1000;
  const { start, end } = log.publicKey.validFor;
  const hasExpired = end !== undefined && time > Date.parse(end);
  const message = "The time shown is not the one signed, or is outside the life of Rekor's key.";
  needAnchor(time === Date.parse(anchor.integrated_at), message);
  needAnchor(time >= Date.parse(start) && !hasExpired, message);

  const caveat = anchor.timestamped_at ? " The RFC 3161 timestamp is not checked here." : "";
  return `By Rekor's clock it existed by ${anchor.integrated_at}.${caveat}`;
}

/**
 * Checks a signature as Sigstore writes it. An ECDSA signature is then in DER, as
 * SEQUENCE { INTEGER r, INTEGER s }, where WebCrypto wants r and s side by side.
 * @param {JWK | Bytes} key @param {Bytes} der @param {string} message
 */
async function isValidDERSignature(key, der, message) {
  const { algorithm } = await importKey(key);
  if (algorithm.name === "Ed25519") {
    return isValidSignature(key, der, message);
  }
  // Each of the three elements starts with a byte for its tag and a byte for its length.
  const endOfR = 4 + der[3];
  const endOfS = endOfR + 2 + der[endOfR + 1];
  const isSequence = der[0] === 0x30 && der[1] === der.length - 2;
  const hasTwoIntegers = der[2] === 0x02 && der[endOfR] === 0x02 && endOfS === der.length;
  if (!isSequence || !hasTwoIntegers) {
    return false;
  }
  const r = to32Bytes(der.slice(4, endOfR));
  const s = to32Bytes(der.slice(endOfR + 2));
  return isValidSignature(key, concat(r, s), message);
}

/**
 * Pads a DER integer with zeros, or drops the zero that keeps it positive.
 * @param {Bytes} integer
 */
function to32Bytes(integer) {
  return concat(new Uint8Array(32), integer).slice(-32);
}

/** @param {unknown} holds @param {string} message */
function needAnchor(holds, message) {
  need(holds, "BAD_ANCHOR", message);
}
