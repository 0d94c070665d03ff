// Derives what a passport.json shows from its receipts, and compares.
import { hash } from "./crypto.js";
import { canonical, only, same } from "./json.js";
import { need } from "./report.js";
import { resultWords } from "./standing.js";

/** @typedef {import("./keys.js").Receipt} Receipt */

const common = "passport_version kind issuer subject notice log_order checkpoint key_events";
const proofs = "proof_status inclusion transparency_anchor checkpoint_anchor";
const ofResult = `market benchmark_id tier trust_labels lifecycle signed_by_revoked_key receipt_id connection_receipt ${proofs}`;
const noResult = {
  benchmark_id: null, tier: null, trust_labels: [], signed_by_revoked_key: false, receipt_id: null, connection_receipt: null, proof_status: "no result",
  inclusion: null, transparency_anchor: null, checkpoint_anchor: null,
};
/** @type {Record<string, string>} */
const notices = {
  service: "A passport is evidence of what a service declared to one observer at one time. It does not show who owns the service, that it is safe, or that its tools do what they say.",
  agent: "A passport is evidence of what a registry recorded at one time. It does not show who really runs an agent, that the agent is safe, or that what others signed about it is true.",
  engine: "A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.",
};

/** @param {any} shown @param {Record<string, unknown>} signed */
function agree(shown, signed) {
  for (const [name, value] of Object.entries(signed)) need(same(shown[name], value), "DISPLAY_MISMATCH", `The file's ${name} does not follow from what was signed.`);
}

/** @param {Receipt[]} receipts @param {string} type */
const ofType = (receipts, type) => receipts.filter((r) => r.payload.receipt_type === type);

/** Each kind returns its claims in words. @type {Record<string, (doc: any, receipts: Receipt[]) => Promise<string[]>>} */
const kinds = {
  async withdrawn(doc) {
    only(doc, `${common} ${ofResult} manifest results lifecycle_receipts`);
    agree(doc, { ...noResult, market: null, lifecycle: "WITHDRAWN", manifest: null, results: [] });
    return ["The registry has removed its content and receipts."];
  },

  async agent(doc, receipts) {
    only(doc, `${common} agent`);
    only(doc.agent, "name owner domains keys lifecycle revoked_keys signed_by_revoked_key receipts");
    const { name, owner, domains, keys } = ofType(receipts, "agent_registration").at(-1)?.payload.agent ?? {};
    const revoked = ofType(receipts, "agent_key_revocation").map((r) => r.payload.revokes);
    const active = keys.filter((/** @type {any} */ k) => !revoked.includes(k.kid));
    agree(doc.agent, { name, owner, domains, keys: active, revoked_keys: revoked, lifecycle: "REGISTERED", signed_by_revoked_key: false });
    return [`It is registered, with ${owner ? `the owner ${owner}` : "no known owner"}.`];
  },

  async service(doc, receipts) {
    only(doc, `${common} schemaVersion inspectedAt status reason conclusive observer protocols comparison lastChange inventoryObservedAt fingerprints parts capabilities consistency signedByRevokedKey observations`);
    const { platform_observed_at: inspectedAt, status, reason, conclusive, observer, protocols, comparison, target, subject, fingerprint } = receipts[receipts.length - 1].payload;
    const answered = receipts.findLast((r) => r.payload.inventory_hash)?.payload;
    const changed = receipts.findLast((r) => r.payload.changes_hash && r.payload.conclusive);
    const at = changed?.payload.platform_observed_at;
    agree(doc, {
      inspectedAt, status, reason, conclusive, observer, protocols, comparison, subject: { ...target, slug: subject }, signedByRevokedKey: false, schemaVersion: "0.5.0",
      fingerprints: { passport: answered?.fingerprint ?? fingerprint }, inventoryObservedAt: answered?.platform_observed_at ?? null,
      lastChange: changed ? { inspectedAt: at, comparison: changed.payload.comparison, path: `changes/${at.slice(0, 10)}-${changed.id.slice(0, 16)}.json` } : null,
    });
    const { parts, capabilities, consistency } = doc;
    const protocol = protocols.length === 1 ? protocols[0] : { protocol: "webmcp", status, evidence: "", reason };
    if (answered) need((await hash(canonical({ parts, capabilities, consistency }, true))) === answered.inventory_hash, "DISPLAY_MISMATCH", "The inventory is not the one whose hash was signed.");
    else agree(doc, { parts: [{ id: protocol.protocol, ...protocol, digest: "" }], capabilities: [], consistency: { checks: 0, matches: 0, mismatches: 0, indeterminate: 0, notApplicable: 0, findings: [] } });
    const look = answered?.platform_observed_at === inspectedAt ? "listed what it offers" : `gave no listing (${status.replaceAll("_", " ")})`;
    return [`On ${inspectedAt.slice(0, 10)} it ${look}. ${changed ? `It last changed on ${at.slice(0, 10)}.` : "No change is shown."}`];
  },

  async engine(doc, receipts) {
    only(doc, `${common} ${ofResult} manifest results lifecycle_receipts`);
    const manifest = receipts.findLast((r) => r.payload.manifest_hash)?.payload.manifest_hash;
    agree(doc, { manifest: { label: "SELF_DECLARED", hash: manifest, document: doc.manifest.document } });
    need((await hash(canonical(doc.manifest.document))) === manifest, "DISPLAY_MISMATCH", "The manifest is not the one whose hash was signed.");
    /** @param {Receipt} exam */
    const place = ({ payload: p }) => [p.market, p.benchmark_as_of, p.benchmark_id].join("\0");
    const exams = ofType(receipts, "engine_verification").sort((a, b) => (place(a) < place(b) ? -1 : 1));
    agree({ results: doc.results.map((/** @type {any} */ r) => r.receipt_id) }, { results: exams.map((r) => r.id) });
    const stages = ["CURRENT", "STALE", "REVOKED"];
    const market = doc.manifest.document.strategy.markets[0];
    /** @type {any} */
    let headline = { ...noResult, market };
    const claims = doc.results.map((/** @type {any} */ result) => {
      const at = receipts.findIndex((r) => r.id === result.receipt_id);
      const { market: on, benchmark_id, tier, trust_labels, manifest_hash } = receipts[at].payload;
      const lifecycle = stages[ofType(receipts.slice(at), "revocation").length ? 2 : manifest_hash === manifest ? 0 : 1];
      only(result, ofResult);
      agree(result, { market: on, benchmark_id, tier, trust_labels, lifecycle, signed_by_revoked_key: false });
      if (on === market && (!headline.tier || stages.indexOf(lifecycle) < stages.indexOf(headline.lifecycle))) headline = result;
      return resultWords({ lifecycle, tier, market: on, benchmark: benchmark_id });
    });
    agree(doc, headline);
    return claims;
  },
};

/** @param {any} doc @param {Receipt[]} receipts checked, and in the log's order */
export function checkDisplay(doc, receipts) {
  const kind = Object.entries({ tombstone: "withdrawn", agent_registration: "agent", interface_observation: "service" }).find(([type]) => ofType(receipts, type).length)?.[1] ?? "engine";
  agree(doc, { kind, issuer: receipts[0].payload.issuer, notice: notices[kind] ?? notices.engine });
  return kinds[kind](doc, receipts);
}
