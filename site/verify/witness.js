// Holds a file to the reader's witness policy. It is loaded only for a reader who has pinned one.
import { isValidSignature, toBase64URL, toHex } from "./crypto.js";
import { decodeText } from "./json.js";
import { parseCheckpoint } from "./merkle.js";
import { keyTypes } from "./policy.js";
import { need, Question } from "./report.js";
import { isSameLog } from "./tiles.js";

/** @import { Bytes, Context, Head } from "./formats.js" */
/** @import { NoteKey, Policy } from "./policy.js" */

/** @typedef {ReturnType<typeof parseCheckpoint>} Note */

const timeSize = 8;

/**
 * Checks the cosignatures under a passport's checkpoint. The caller checks who else signed it.
 * @param {Policy} policy @param {string | null} checkpoint @param {boolean} isAllSealed
 */
export async function checkOwnCheckpoint(policy, checkpoint, isAllSealed) {
  if (!checkpoint) {
    throw notWitnessed("Nothing is sealed yet, so no witness has seen it.");
  }
  const established = await applyPolicy(policy, parseCheckpoint(checkpoint));
  if (!isAllSealed) {
    throw notWitnessed("A receipt is not yet sealed, so no witness has seen it.");
  }
  return established;
}

/**
 * Checks that the site's cosigned tree extends a snapshot's epoch, which was signed before any
 * witness was asked.
 * @param {Context} context @param {Policy} policy @param {Head} epoch
 */
export async function checkEpoch({ ring, trust }, policy, epoch) {
  let note;
  try {
    const signed = decodeText(await trust.readTile?.("checkpoint") ?? new Uint8Array());
    await ring.verifyCheckpoint(signed, trust.issuer);
    note = parseCheckpoint(signed);
  } catch {
    throw notWitnessed("A snapshot has no cosignatures, and the site gave no checkpoint that a trusted key signed.");
  }
  const established = await applyPolicy(policy, note);
  if (note.size < epoch.size) {
    throw notWitnessed("The site's cosigned checkpoint is older than the snapshot.");
  }
  const isExtended = await isSameLog(epoch, note, trust.readTile);
  if (isExtended === undefined) {
    throw notWitnessed("The cosigned tree could not be read from the site's log.");
  }
  need(isExtended, "BAD_CHECKPOINT", "The cosigned tree does not extend the snapshot's epoch: the log is forked.");
  return established;
}

/**
 * Says who cosigned a checkpoint, and throws unless that meets a policy.
 * @param {Policy} policy @param {Note} note
 */
async function applyPolicy({ logs, witnesses, groups, quorum }, note) {
  const cosigners = [];
  const absent = [];
  for (const { name, key } of witnesses) {
    if (key.type === keyTypes.mldsa) {
      absent.push(`${name} (whose ML-DSA key only the passport command can check)`);
    } else if (await hasSigned(note, key)) {
      cosigners.push(name);
    } else {
      absent.push(name);
    }
  }

  let isOfListedLog = logs.length === 0;
  for (const key of logs) {
    if (await hasSigned(note, key) && key.name === note.origin) {
      isOfListedLog = true;
    }
  }
  if (!isOfListedLog) {
    throw notWitnessed("None of the logs in your witness policy signed the checkpoint.");
  }

  const met = new Set(["none", ...cosigners]);
  for (const { name, threshold, members } of groups) {
    if (members.filter((member) => met.has(member)).length >= threshold) {
      met.add(name);
    }
  }
  if (!met.has(quorum)) {
    throw notWitnessed(`Your witness policy is not met. No cosignature was verified for ${absent.join(", ")}.`);
  }
  if (cosigners.length === 0) {
    return "Your policy requires no cosignature.";
  }
  return `The log was cosigned by ${cosigners.join(", ")}.`;
}

/**
 * Says whether a key has a line under a checkpoint, and throws if such a line is false.
 * @param {Note} note @param {NoteKey} key
 */
async function hasSigned({ body, signatures }, key) {
  const lines = signatures.filter(({ name, keyHint }) => name === key.name && toHex(keyHint) === key.id);
  for (const { value } of lines) {
    need(await isGenuine(key, value, body), "BAD_COSIGNATURE",
      `The checkpoint has a signature in the name of ${key.name} that does not verify.`);
  }
  return lines.length > 0;
}

/**
 * A cosignature begins with a time, which it signs with the body (https://c2sp.org/tlog-cosignature).
 * @param {NoteKey} key @param {Bytes} signature @param {string} body
 */
async function isGenuine(key, signature, body) {
  const jwk = { kty: "OKP", crv: "Ed25519", x: toBase64URL(key.bytes) };
  if (key.type === keyTypes.log) {
    return isValidSignature(jwk, signature, body);
  }
  if (signature.length < timeSize) {
    return false;
  }
  const time = BigInt(`0x${toHex(signature.slice(0, timeSize))}`);
  return isValidSignature(jwk, signature.slice(timeSize), `cosignature/v1\ntime ${time}\n${body}`);
}

/** @param {string} message */
function notWitnessed(message) {
  return new Question("NOT_WITNESSED", message);
}
