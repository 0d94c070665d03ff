// The published policies. docs/reputation.md states them.
import { need } from "./report.js";

/** @type {Record<string, number>} */
const points = { success: 10, partial: 3, failure: -10 };
/** @type {Record<string, number>} */
const units = { success: 2, partial: 1 };
/** @type {Map<string, (signer: string | null, subject: string | null) => boolean>} */
const independence = new Map([
  ["passport-network-value-v1", (a, b) => !a || a !== b],
  ["passport-network-value-v2", (a, b) => !!a && !!b && a !== b],
]);

/** @param {any} policies */
export const needKnown = ({ reputation, networkValue }) =>
  need(reputation === "passport-reputation-v1" && independence.has(networkValue), "UNKNOWN_POLICY", "It names a policy that this page does not know.");

/** @param {any} event the payload of an outcome's receipt */
const isOwn = (event) => event.signer_owner !== null && event.signer_owner === event.subject_owner;

/** The most that an event can move a score by. @param {any} event */
export const pointsOf = (event) => (isOwn(event) ? 0 : points[event.outcome.result]);

class Account {
  shown = { score: 0, samples: 0, successes: 0, partials: 0, failures: 0, sameOwnerSamples: 0, knownOwners: 0 };
  /** @type {Map<string | null, number>} */
  sums = new Map();

  /** Returns how far the event moved its owner's capped sum. @param {any} event */
  add(event) {
    const { shown, sums } = this;
    const [owner, result] = [event.signer_owner, event.outcome.result];
    shown.samples++;
    shown[result === "success" ? "successes" : result === "partial" ? "partials" : "failures"]++;
    if (isOwn(event)) return shown.sameOwnerSamples++, 0;
    if (owner && !sums.has(owner)) shown.knownOwners++;
    const capped = () => Math.max(-100, Math.min(100, sums.get(owner) ?? 0));
    const before = capped();
    sums.set(owner, (sums.get(owner) ?? 0) + pointsOf(event));
    shown.score += capped() - before;
    return capped() - before;
  }
}

/** @param {string} a @param {string} b */
const byName = (a, b) => Number(a > b) - Number(a < b);

/** Adds up a whole history, which has at most 50 events. @param {any[]} events @param {any} policies */
export function addUp(events, policies) {
  const [overall, domains, sources] = [new Account(), new Map(), new Map()];
  const deltas = events.map((event) => {
    const { signer, domain, result } = event.outcome;
    const source = { signer, owner: event.signer_owner ?? undefined, independent: independence.get(policies.networkValue)?.(event.signer_owner, event.subject_owner) };
    const key = JSON.stringify(source);
    const { contributions = 0, value = 0 } = sources.get(key) ?? {};
    if (units[result]) sources.set(key, { ...source, contributions: contributions + 1, value: value + units[result] });
    if (!domains.has(domain)) domains.set(domain, new Account());
    return [overall.add(event), domains.get(domain).add(event)];
  });
  const all = [...sources.values()].sort((a, b) => b.value - a.value || byName(a.signer, b.signer) || byName(a.owner ?? "", b.owner ?? "") || b.independent - a.independent);
  /** @param {string} name */
  const sum = (name, independent = false) => all.reduce((n, s) => n + (independent && !s.independent ? 0 : s[name]), 0);
  /** @param {number} n */
  const whole = (n) => ({ included: n, total: n, complete: true });
  return {
    deltas,
    reputation: {
      policyVersion: policies.reputation, overall: overall.shown, domainCoverage: whole(domains.size),
      domains: [...domains].map(([domain, { shown }]) => ({ domain, ...shown })).sort((a, b) => b.samples - a.samples || byName(a.domain, b.domain)),
    },
    networkValue: {
      policyVersion: policies.networkValue, value: sum("value"), independentValue: sum("value", true),
      contributions: sum("contributions"), independentContributions: sum("contributions", true), sources: all, sourceCoverage: whole(all.length),
    },
  };
}
