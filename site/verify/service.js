// Derives what a service's passport shows from its observations, and puts that in words.
import { sha256Hex } from "./crypto.js";
import { commonMembers, needMembers } from "./display.js";
import { allowMembers, canonicalWithRawNumbers } from "./json.js";
import { need } from "./report.js";
import { dayOf } from "./standing.js";

/** @import { JSONObject, Receipt } from "./formats.js" */
/** @import { KeyRing } from "./keys.js" */

/**
 * The outline is that of the newest observation. The inventory is that of the newest that has
 * one, so that an outage does not hide what the service last listed.
 * @param {JSONObject} passport @param {Receipt[]} receipts @param {KeyRing} ring
 */
export async function checkService(passport, receipts, ring) {
  const latest = receipts[receipts.length - 1].payload;
  const listing = receipts.findLast(({ payload }) => payload.inventory_hash)?.payload;
  const change = receipts.findLast(({ payload }) => payload.changes_hash && payload.conclusive);
  const derived = {
    inspectedAt: latest.platform_observed_at,
    status: latest.status,
    reason: latest.reason,
    conclusive: latest.conclusive,
    observer: latest.observer,
    protocols: latest.protocols,
    comparison: latest.comparison,
    subject: { ...latest.target, slug: latest.subject },
    signedByRevokedKey: false,
    schemaVersion: "0.5.0",
    fingerprints: { passport: listing?.fingerprint ?? latest.fingerprint },
    inventoryObservedAt: listing?.platform_observed_at ?? null,
    lastChange: change ? lastChangeOf(change) : null,
  };
  const { parts, capabilities, consistency } = passport;
  const inventory = { parts, capabilities, consistency };
  allowMembers(passport, [...commonMembers, ...Object.keys(derived), ...Object.keys(inventory), "observations"]);
  needMembers(passport, derived);

  if (listing) {
    const hash = await sha256Hex(canonicalWithRawNumbers(inventory));
    need(hash === listing.inventory_hash, "DISPLAY_MISMATCH", "The inventory is not the one whose hash was signed.");
  } else {
    needMembers(passport, emptyInventory(latest));
  }

  const isListed = derived.inventoryObservedAt === derived.inspectedAt;
  const answer = describeReading(latest, isListed);
  const changedAt = change?.payload.platform_observed_at;
  const changes = describeChanges(changedAt, isListed, hasRevokedTime(receipts, ring, changedAt));
  return `On ${dayOf(derived.inspectedAt)} its interface ${answer}. ${changes}`;
}

/** @param {JSONObject} observation @param {boolean} isListed */
function describeReading({ status, fingerprint }, isListed) {
  if (!isListed) {
    return `could not be read (${status.replaceAll("_", " ")})`;
  }
  return status === "valid" && fingerprint.complete ? "was fully read" : "was partly read";
}

/** @param {Receipt} change */
function lastChangeOf({ id, payload }) {
  const inspectedAt = payload.platform_observed_at;
  return {
    inspectedAt,
    comparison: payload.comparison,
    path: `changes/${dayOf(inspectedAt)}-${id.slice(0, 16)}.json`,
  };
}

/**
 * Returns the inventory of a service that has never listed anything. Its one part repeats the
 * outline. If several protocols were looked for, that part stands for the web page.
 * @param {JSONObject} observation
 */
function emptyInventory({ protocols, status, reason }) {
  const part = protocols.length === 1 ? protocols[0] : { protocol: "webmcp", status, evidence: "", reason };
  return {
    parts: [{ id: part.protocol, ...part, digest: "" }],
    capabilities: [],
    consistency: { checks: 0, matches: 0, mismatches: 0, indeterminate: 0, notApplicable: 0, findings: [] },
  };
}

/**
 * Says whether a revoked key may have signed observations since the last change that is shown.
 * A passport leaves those out, and any change that they saw, without a trace. So this is ruled
 * out only if no revoked key was in use then, or if the passport has the subject's whole history.
 * @param {Receipt[]} receipts @param {KeyRing} ring @param {string} [changedAt]
 */
function hasRevokedTime(receipts, ring, changedAt) {
  const isWholeHistory = receipts.every(({ payload }, i) => payload.previous === (receipts[i - 1]?.id ?? null));
  if (isWholeHistory) {
    return false;
  }
  const latestAt = receipts[receipts.length - 1].payload.platform_observed_at;
  return ring.keys.some(({ status, createdAt, retiredAt }) => {
    const beganAfter = createdAt && createdAt > latestAt;
    const endedBefore = changedAt && retiredAt && retiredAt < changedAt;
    return status === "revoked" && !beganAfter && !endedBefore;
  });
}

/**
 * Says when a service changed. What is not known must never read as "no change".
 * @param {string | undefined} changedAt @param {boolean} isListed @param {boolean} hasGap
 */
function describeChanges(changedAt, isListed, hasGap) {
  const gap = "is not known from this file, which leaves out anything that a revoked key signed.";
  if (changedAt && hasGap) {
    return `It changed on ${dayOf(changedAt)}. Whether it has changed since ${gap}`;
  }
  if (changedAt) {
    return `It last changed on ${dayOf(changedAt)}.`;
  }
  if (hasGap) {
    return `Whether it has changed ${gap}`;
  }
  return isListed ? "No change is shown up to that day." : "Whether it has changed is not known.";
}
