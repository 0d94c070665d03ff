// What a valid file says of its subject's lifecycle, and which of two such files is the later.

/** @import { CheckedReceipt, EngineResults, JSONObject, Snapshot, Standing } from "./formats.js" */

/** @type {Record<string, string>} These are the pages' words for how an observation went. */
const wordsByStatus = {
  valid: "Fully read",
  truncated: "Partly read",
  observed: "Forms with tools seen",
  not_detected: "No interface found",
  invalid: "Not valid",
  not_found: "Not found",
  too_large: "Too large to read",
  unsupported_version: "Uses an unsupported version",
  declared_not_fetched: "Declared, but not fetched",
  declared_not_probed: "Declared, but not contacted",
  auth_required: "Asks for authentication",
  forbidden: "Refused the registry's request",
  payment_required: "Asks for payment",
  not_mcp: "Did not answer as an MCP server",
  did_not_start: "Did not start",
  unreachable: "Could not be reached",
};

/** @type {Record<string, string>} A snapshot says too little of a service or an engine for a page's words. */
const wordsByLifecycle = {
  OBSERVED: "Observed",
  CURRENT: "Examined",
  REGISTERED: "Registered",
  WITHDRAWN: "Withdrawn",
};

// A snapshot lists no more than this many of the newest receipts.
const listedReceipts = 20;

/**
 * Returns the slug that a passport names. A service's subject is an object.
 * @param {JSONObject} passport
 * @returns {string}
 */
export function slugOf({ subject }) {
  return subject?.slug ?? subject;
}

/**
 * @param {JSONObject} passport @param {CheckedReceipt[]} ordered @param {EngineResults} [engine]
 * @returns {Omit<Standing, "treeSize" | "isComplete">}
 */
export function standingOfPassport(passport, ordered, engine) {
  const receipts = ordered.map(({ receipt, evidence }) => ({
    type: receipt.type,
    at: receipt.payload.platform_observed_at,
    index: evidence.inclusion?.index,
  }));
  const subject = slugOf(passport);
  // An observation that saw no change gets no new snapshot, so a service's files may list different receipts.
  if (passport.kind === "service") {
    const listing = [passport.fingerprints.passport.value, passport.lastChange?.inspectedAt].join();
    // A package's release or its status can change under the same listing, and each time it gets a snapshot.
    const state = passport.package ? passport.log_order.at(-1) : listing;
    const movedAt = passport.lastMove?.inspectedAt;
    const latest = ordered.findLast(({ receipt }) => receipt.type === "interface_observation")?.receipt.payload ?? {};
    const observed = { words: observationWords(latest), latest, inspectedAt: passport.inspectedAt, movedAt };
    return { subject, lifecycle: "OBSERVED", receipts, state, ...observed, isPassport: true };
  }
  const { lifecycle } = passport.agent ?? passport;
  const state = passport.log_order.slice(-listedReceipts).join();
  const words = engine?.words ?? wordsByLifecycle[lifecycle];
  return { subject, lifecycle, words, receipts, state, engine, isPassport: true };
}

/**
 * Returns the evidence whose proofs a page sums up: the newest receipt, any round that confirms it, and an
 * engine's results.
 * @param {JSONObject} passport
 * @returns {{newest: JSONObject, round: JSONObject | undefined, results: JSONObject[]}}
 */
export function shownEvidence({ log_order: order, observations, agent, lifecycle_receipts: others, rounds, results }) {
  const id = order.at(-1);
  const result = results?.find((/** @type {JSONObject} */ { receipt_id: other }) => other === id);
  return {
    newest: result ?? (agent?.receipts ?? observations ?? others).at(-1),
    round: rounds?.find((/** @type {JSONObject} */ { confirms }) => confirms === id),
    results: results ?? [],
  };
}

/** @param {JSONObject} observation */
function observationWords({ status, fingerprint }) {
  const isPartial = status === "valid" && !fingerprint.complete;
  return wordsByStatus[isPartial ? "truncated" : status] ?? "Could not be read";
}

/** @param {Snapshot} snapshot @returns {Standing} */
export function standingOfSnapshot({ agentPublicId: subject, passport, evidence, epoch, reputation }) {
  const { service, lifecycle } = passport;
  const receipts = evidence.receipts.map((listed) => ({
    type: listed.receiptType,
    at: listed.observedAt,
    index: listed.merkleProof.leafIndex,
  }));
  const ids = evidence.receipts.map((listed) => listed.merkleProof.receiptId);
  let state = ids.join();
  if (service) {
    state = service.url?.startsWith("pkg:") ? ids[ids.length - 1] : [service.fingerprint, service.lastChangeAt].join();
  }
  const words = wordsByLifecycle[lifecycle] ?? lifecycle;
  const { treeSize } = epoch;
  return { subject, lifecycle, words, receipts, state, reputation, treeSize, isComplete: true, isPassport: false };
}

/**
 * Says whether a reader must be told of a standing even though some check did not pass.
 * @param {Standing} standing
 */
export function isAdverse({ lifecycle, engine }) {
  return engine?.rejection !== undefined || ["REVOKED", "STALE", "WITHDRAWN"].includes(lifecycle);
}

/**
 * Returns the words that head a report: a leading rejection or else the state, with its date.
 * @param {Standing} standing
 */
export function standingWords({ lifecycle, words, receipts, inspectedAt, isComplete, engine }) {
  if (engine?.rejection) {
    return engine.rejection;
  }
  if (lifecycle === "REVOKED") {
    // A manifest that is recorded after a revocation does not move the revocation.
    return `REVOKED on ${dayOf(receipts.findLast(({ type }) => type === "revocation")?.at)}`;
  }
  const day = dayOf(inspectedAt ?? receipts.at(-1)?.at);
  if (lifecycle === "WITHDRAWN") {
    return `Withdrawn on ${day}`;
  }
  return isComplete ? `${words} as of ${day}` : `${words} as of its own receipts, up to ${day}`;
}

/** @param {string | undefined} time */
export function dayOf(time) {
  return time?.slice(0, 10) ?? "an unknown day";
}

/**
 * Says whether two files agree. A service may list the same at a new address, and that is still news.
 * @param {Standing} one @param {Standing} other
 */
export function sayTheSame(one, other) {
  return one.state === other.state && !hasMovedSince(one, other) && !hasMovedSince(other, one);
}

/** @param {Standing} one @param {Standing} other */
function hasMovedSince({ movedAt }, other) {
  return movedAt !== undefined && other.receipts.every(({ at }) => at < movedAt);
}

/**
 * Says whether one file knows of more than another. A place in the log counts ahead of a claimed time.
 * @param {Standing} one @param {Standing} other
 */
export function isLater(one, other) {
  const ours = one.receipts[one.receipts.length - 1];
  const theirs = other.receipts[other.receipts.length - 1];
  if (ours.index !== undefined && theirs.index !== undefined) {
    if (ours.index !== theirs.index) {
      return ours.index > theirs.index;
    }
  } else if (ours.at !== theirs.at) {
    return ours.at > theirs.at;
  }
  // They end alike. A snapshot is signed whole, but receipts can be cut from a passport.
  if (!other.isPassport) {
    return false;
  }
  return !one.isPassport || one.receipts.length > other.receipts.length;
}

/**
 * Says whether a passport's own tree holds the later file's receipts, so that no cache explains their absence.
 * @param {Standing} older @param {Standing} later
 */
export function leavesOut(older, later) {
  return older.isPassport && later.receipts.every(({ index }) => index !== undefined && index < older.treeSize);
}
