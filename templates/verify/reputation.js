// The published policies that turn outcomes into a score and a network value. In this file, a
// record is the payload of an outcome's receipt.

/** @import { JSONObject, Policies } from "./formats.js" */

/** @typedef {{signer: string, owner?: string, independent: boolean, contributions: number, value: number}} Source */

/** @type {Record<string, number>} */
const pointsByResult = { success: 10, partial: 3, failure: -10 };
/** @type {Record<string, number>} */
const valueByResult = { success: 2, partial: 1 };

// One owner's agents can together move a score by no more than this.
const ownerCap = 100;

/** @param {JSONObject} record */
function hasSameOwner(record) {
  return record.signer_owner !== null && record.signer_owner === record.subject_owner;
}

/**
 * Returns the most that an outcome can move a score. The subject's own owner gives no points.
 * @param {JSONObject} record
 */
export function pointsOf(record) {
  return hasSameOwner(record) ? 0 : pointsByResult[record.outcome.result];
}

/** @param {number} points */
function capped(points) {
  return Math.max(-ownerCap, Math.min(ownerCap, points));
}

/** A Score adds up outcomes under passport-reputation-v1, overall or in one domain. */
class Score {
  totals = { score: 0, samples: 0, successes: 0, partials: 0, failures: 0, sameOwnerSamples: 0, knownOwners: 0 };
  /** @type {Map<string | null, number>} All signers with no known owner count as one owner. */
  pointsByOwner = new Map();

  /**
   * Counts an outcome, and returns how far it moved the score.
   * @param {JSONObject} record
   */
  add(record) {
    const { totals, pointsByOwner } = this;
    totals.samples++;
    if (record.outcome.result === "success") {
      totals.successes++;
    } else if (record.outcome.result === "partial") {
      totals.partials++;
    } else {
      totals.failures++;
    }
    if (hasSameOwner(record)) {
      totals.sameOwnerSamples++;
      return 0;
    }

    const owner = record.signer_owner;
    if (owner && !pointsByOwner.has(owner)) {
      totals.knownOwners++;
    }
    const before = pointsByOwner.get(owner) ?? 0;
    const after = before + pointsOf(record);
    pointsByOwner.set(owner, after);
    const delta = capped(after) - capped(before);
    totals.score += delta;
    return delta;
  }
}

/**
 * Adds up a subject's whole history. That has at most 50 outcomes here, so no list is cut short.
 * @param {JSONObject[]} records @param {Policies} policies
 */
export function addUp(records, policies) {
  const overall = new Score();
  /** @type {Map<string, Score>} */
  const byDomain = new Map();
  const deltas = [];
  for (const record of records) {
    const inDomain = byDomain.get(record.outcome.domain) ?? new Score();
    byDomain.set(record.outcome.domain, inDomain);
    deltas.push([overall.add(record), inDomain.add(record)]);
  }

  const domains = Array.from(byDomain, ([domain, { totals }]) => ({ domain, ...totals }));
  domains.sort((a, b) => b.samples - a.samples || compareText(a.domain, b.domain));
  const reputation = {
    policyVersion: policies.reputation,
    overall: overall.totals,
    domains,
    domainCoverage: completeCoverage(domains),
  };
  return { deltas, reputation, networkValue: networkValueOf(records, policies.networkValue) };
}

/**
 * A contribution is an outcome of some value. A source is one signer's contributions under one owner.
 * @param {JSONObject[]} records @param {string} policy
 */
function networkValueOf(records, policy) {
  /** @type {Map<string, Source>} */
  const byIdentity = new Map();
  for (const record of records) {
    const value = valueByResult[record.outcome.result];
    if (!value) {
      continue;
    }
    const identity = {
      signer: record.outcome.signer,
      owner: record.signer_owner ?? undefined,
      independent: isIndependent(record, policy),
    };
    const key = JSON.stringify(identity);
    const source = byIdentity.get(key) ?? { ...identity, contributions: 0, value: 0 };
    source.contributions++;
    source.value += value;
    byIdentity.set(key, source);
  }

  const sources = [...byIdentity.values()].sort(compareSources);
  const independent = sources.filter((source) => source.independent);
  return {
    policyVersion: policy,
    value: sum(sources, "value"),
    independentValue: sum(independent, "value"),
    contributions: sum(sources, "contributions"),
    independentContributions: sum(independent, "contributions"),
    sources,
    sourceCoverage: completeCoverage(sources),
  };
}

/**
 * Under v1, value is independent unless both owners are known and the same. Under v2, it is
 * independent only if both are known and differ.
 * @param {JSONObject} record @param {string} policy
 */
function isIndependent({ signer_owner: signerOwner, subject_owner: subjectOwner }, policy) {
  if (!signerOwner || !subjectOwner) {
    return policy === "passport-network-value-v1";
  }
  return signerOwner !== subjectOwner;
}

/**
 * Sources are listed from the most value, then by signer and owner, and then independent first.
 * @param {Source} a @param {Source} b
 */
function compareSources(a, b) {
  return b.value - a.value ||
    compareText(a.signer, b.signer) ||
    compareText(a.owner ?? "", b.owner ?? "") ||
    Number(b.independent) - Number(a.independent);
}

/** @param {string} a @param {string} b */
function compareText(a, b) {
  if (a === b) {
    return 0;
  }
  return a < b ? -1 : 1;
}

/** @param {Source[]} sources @param {"value" | "contributions"} member */
function sum(sources, member) {
  return sources.reduce((total, source) => total + source[member], 0);
}

/** @param {unknown[]} list */
function completeCoverage(list) {
  return { included: list.length, total: list.length, complete: true };
}
