// What a file says of its subject's lifecycle, and which of two files is the later.

/** @typedef {{type: string, at: string, index?: number}} Step a receipt, which has no index until it is sealed */
/**
 * `state` is the same in two files that agree, and `size` is that of the file's tree.
 * @typedef {{subject: string, lifecycle: string, steps: Step[], state: string, size: number, isPassport: boolean}} Standing
 */

/** @param {any} doc a checked passport @param {{receipt: import("./keys.js").Receipt, item: any}[]} ordered @param {number} size @returns {Standing} */
export function ofPassport(doc, ordered, size) {
  const isService = doc.kind === "service";
  return {
    subject: ordered[0].receipt.payload.subject,
    lifecycle: isService ? "OBSERVED" : (doc.agent ?? doc).lifecycle,
    steps: ordered.map(({ receipt, item }) => ({ type: receipt.payload.receipt_type, at: receipt.payload.platform_observed_at, index: item.inclusion?.index })),
    // A snapshot lists the newest 20 receipts.
    state: String(isService ? [doc.fingerprints.passport.value, doc.lastChange?.inspectedAt] : doc.log_order.slice(-20)),
    size,
    isPassport: true,
  };
}

/** @param {any} s a checked snapshot @returns {Standing} */
export function ofSnapshot(s) {
  /** @type {any[]} */
  const receipts = s.evidence.receipts;
  const { service, lifecycle } = s.passport;
  return {
    subject: s.agentPublicId,
    lifecycle,
    steps: receipts.map((r) => ({ type: r.receiptType, at: r.observedAt, index: r.merkleProof.leafIndex })),
    state: String(service ? [service.fingerprint, service.lastChangeAt] : receipts.map((r) => r.merkleProof.receiptId)),
    size: s.epoch.treeSize,
    isPassport: false,
  };
}

/** @param {string} lifecycle */
export const isTakenBack = (lifecycle) => ["REVOKED", "STALE", "WITHDRAWN"].includes(lifecycle);

/** Returns the lifecycle with its date. @param {Standing} standing */
export function lifecycleWords({ lifecycle, steps }) {
  const step = steps.findLast(({ type }) => lifecycle !== "REVOKED" || type === "revocation");
  const when = ["REVOKED", "WITHDRAWN"].includes(lifecycle) ? "on" : "as of";
  return `${lifecycle} ${when} ${step?.at.slice(0, 10) ?? "an unknown day"}`;
}

/** @param {{lifecycle: string, tier: string | null, market: string, benchmark: string | null}} result */
export function resultWords({ lifecycle, tier, market, benchmark }) {
  const caveat = { STALE: "STALE, under an earlier manifest: ", REVOKED: "REVOKED, and so taken back: " }[lifecycle] ?? "";
  return `${caveat}${tier ?? "No tier that counts"} on ${market} (${benchmark ?? "no benchmark"}).`;
}

/** Reports whether `a` knows of more than `b`. @param {Standing} a @param {Standing} b */
export function isLater(a, b) {
  const ours = a.steps[a.steps.length - 1];
  const theirs = b.steps[b.steps.length - 1];
  if (ours.index !== undefined && theirs.index !== undefined) {
    if (ours.index !== theirs.index) return ours.index > theirs.index;
  } else if (ours.at !== theirs.at) {
    return ours.at > theirs.at;
  }
  // They end alike. A snapshot is signed whole, but receipts can be cut from a passport.
  return b.isPassport && (!a.isPassport || a.steps.length > b.steps.length);
}

/** Reports whether a passport's own tree holds the later file's receipts, so that no cache explains their absence. @param {Standing} older @param {Standing} later */
export const leavesOut = (older, later) => older.isPassport && later.steps.every(({ index }) => index !== undefined && index < older.size);
