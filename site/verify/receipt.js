// A receipt is a signed envelope around a body. The envelope has one form for ever, so a page can
// check it even if a later release wrote the body.
import { sha256Hex } from "./crypto.js";
import { canonical, sameJSON } from "./json.js";
import { headerOf } from "./jws.js";
import { need } from "./report.js";

/** @import { Envelope, JSONObject, Receipt } from "./formats.js" */
/** @import { Report } from "./report.js" */

export const envelopeMembers = ["payload", "detached_jws"];

const releaseStatuses = ["listed", "deprecated", "pulled"];

/** The newest receipt_version that this page reads of each type. */
const newestVersions = new Map([
  ["registry_creation", 2],
  ["key_rotation", 1],
  ["key_recovery", 1],
  ["key_revocation", 1],
  ["log_upgrade", 1],
  ["log_head", 1],
  ["observation_round", 1],
  ["interface_observation", 2],
  ["release_status", 1],
  ["engine_verification", 1],
  ["engine_manifest", 1],
  ["agent_registration", 1],
  ["agent_key_revocation", 1],
  ["outcome", 1],
  ["outcome_annulment", 1],
  ["revocation", 1],
  ["tombstone", 1],
]);

/**
 * Checks a receipt's form, and not its signature. That is an ES256 JWS of the canonical payload,
 * detached and unencoded (RFC 7797).
 * @param {Envelope} envelope
 * @returns {Promise<Receipt>}
 */
export async function openReceipt(envelope) {
  need(envelope?.payload && /^[\w-]+\.\.[\w-]{86}$/.test(envelope.detached_jws), "MALFORMED",
    "A receipt is not a payload with a detached JWS.");
  const { payload, detached_jws: jws } = envelope;
  const { receipt_type: type, receipt_version: version } = payload;
  const hasType = typeof type === "string" && /^[a-z][a-z0-9_]{0,63}$/.test(type);
  need(hasType && Number.isInteger(version) && version >= 1, "MALFORMED", "A receipt has no type or no version.");

  const header = headerOf(jws);
  const expected = { alg: "ES256", b64: false, crit: ["b64"], kid: String(header.kid) };
  need(sameJSON(header, expected), "MALFORMED", "A receipt's header is not exactly alg, b64, crit and kid.");

  const isKnown = version <= (newestVersions.get(type) ?? 0);
  need(!isKnown || followsRulesOfType(payload), "MALFORMED", `A receipt breaks the rules of its type, ${type}.`);

  const text = canonical(payload);
  const id = await sha256Hex(text);
  return { id, kid: header.kid, type, subject: payload.subject ?? "", isKnown, payload, text, jws };
}

/**
 * Applies those rules of a body on which the other checks rest.
 * @param {JSONObject} payload
 */
function followsRulesOfType(payload) {
  switch (payload.receipt_type) {
    case "registry_creation":
      return payload.heads_from === (payload.receipt_version === 1 ? undefined : 1);
    case "log_upgrade":
      return payload.heads_from >= 1;
    case "log_head":
      return !payload.subject;
    case "observation_round":
      return !payload.subject && payload.first_observed_at <= payload.platform_observed_at;
    case "interface_observation":
      return followsRulesOfObservation(payload);
    case "release_status":
      return Boolean(payload.purl && payload.version) && releaseStatuses.includes(payload.status);
    default:
      return true;
  }
}

/** @param {JSONObject} observation */
function followsRulesOfObservation(observation) {
  const { observer, protocols } = observation;
  if (observation.receipt_version === 1) {
    const hasLaunch = ["bin", "args", "env", "network"].some((name) => observation.target?.[name]);
    const hasOAuth = observer?.scopes || Array.isArray(protocols) && protocols.some((part) => part?.authorization);
    const later = ["inventory_objects", "moved_from", "bounded", "package", "release"];
    return !hasLaunch && !hasOAuth && later.every((name) => !observation[name]);
  }
  if (observer?.scopes?.length > 0 && !observer.authenticated) {
    return false;
  }
  if (!followsRulesOfPackage(observation)) {
    return false;
  }
  const storesBoundedInventory = observation.bounded && observation.inventory_hash;
  const comparesAcrossMove = observation.moved_from && observation.changes_hash;
  return !storesBoundedInventory && !comparesAcrossMove;
}

/** @param {JSONObject} observation */
function followsRulesOfPackage({ target, package: observed, release, moved_from: movedFrom }) {
  if (!target?.inputUrl?.startsWith("pkg:")) {
    return !observed && !release;
  }
  const isOfTarget = Boolean(observed?.version && observed.purl?.startsWith(`${target.inputUrl}@`));
  return isOfTarget && releaseStatuses.includes(observed.status) && Boolean(release) && (!movedFrom || release.current);
}

/**
 * Says whether a passport of version 1 can carry a receipt of a subject's or a key event.
 * @param {Receipt} receipt
 */
export function isOfFormat1({ type, payload }) {
  return !["log_upgrade", "release_status"].includes(type) && payload.receipt_version === 1 && !payload.extensions;
}

/** @param {Receipt} receipt */
export function describeVersion({ type, payload }) {
  return `a receipt of type ${type} and version ${payload.receipt_version}`;
}

/**
 * Reports what this page cannot read of a receipt. Its signature must hold, since anyone can claim
 * a later version.
 * @param {Report} report @param {Receipt} receipt
 */
export function noteUnread(report, receipt) {
  if (!receipt.isKnown) {
    report.noteNewer(describeVersion(receipt));
  }
  for (const name of Object.keys(receipt.payload.extensions ?? {})) {
    report.skip("extensions", `${JSON.stringify(name)} is signed, and this page does not know it.`);
  }
}
