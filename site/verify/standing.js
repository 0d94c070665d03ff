// What a valid file says of its subject's lifecycle, and which of two such files is the later.

/** @import { CheckedReceipt, JSONObject, Snapshot, Standing } from "./formats.js" */

// A snapshot lists no more than this many of the newest receipts.
const listedReceipts = 20;

/** @param {JSONObject} passport @param {CheckedReceipt[]} ordered @param {number} treeSize @returns {Standing} */
export function standingOfPassport(passport, ordered, treeSize) {
  const receipts = ordered.map(({ receipt, evidence }) => ({
    type: receipt.payload.receipt_type,
    at: receipt.payload.platform_observed_at,
    index: evidence.inclusion?.index,
  }));
  // An observation that saw no change gets no new snapshot, so a service's files may list different receipts.
  if (passport.kind === "service") {
    const state = [passport.fingerprints.passport.value, passport.lastChange?.inspectedAt].join();
    return { lifecycle: "OBSERVED", receipts, state, treeSize, isPassport: true };
  }
  const { lifecycle } = passport.agent ?? passport;
  const state = passport.log_order.slice(-listedReceipts).join();
  return { lifecycle, receipts, state, treeSize, isPassport: true };
}

/** @param {Snapshot} snapshot @returns {Standing} */
export function standingOfSnapshot({ passport, evidence, epoch }) {
  const { service, lifecycle } = passport;
  const receipts = evidence.receipts.map((listed) => ({
    type: listed.receiptType,
    at: listed.observedAt,
    index: listed.merkleProof.leafIndex,
  }));
  const ids = evidence.receipts.map((listed) => listed.merkleProof.receiptId);
  const state = service ? [service.fingerprint, service.lastChangeAt].join() : ids.join();
  return { lifecycle, receipts, state, treeSize: epoch.treeSize, isPassport: false };
}

/**
 * Says whether a reader must be told of a standing even though some check did not pass.
 * @param {Standing} standing
 */
export function isAdverse({ lifecycle, engine }) {
  return engine?.rejection !== undefined || ["REVOKED", "STALE", "WITHDRAWN"].includes(lifecycle);
}

/**
 * Returns the words that head a report: a leading rejection or else the lifecycle, with its date.
 * @param {Standing} standing
 */
export function standingWords({ lifecycle, receipts, engine }) {
  if (engine?.rejection) {
    return engine.rejection;
  }
  if (lifecycle === "REVOKED") {
    // A manifest that is recorded after a revocation does not move the revocation.
    return `REVOKED on ${dayOf(receipts.findLast(({ type }) => type === "revocation")?.at)}`;
  }
  const day = dayOf(receipts.at(-1)?.at);
  return lifecycle === "WITHDRAWN" ? `WITHDRAWN on ${day}` : `${lifecycle} as of ${day}`;
}

/** @param {string | undefined} time */
export function dayOf(time) {
  return time?.slice(0, 10) ?? "an unknown day";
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
