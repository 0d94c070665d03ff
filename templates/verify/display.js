// Derives what a passport.json shows from its receipts, and compares.
import { hash } from "./crypto.js";
import { canonical, only, same } from "./json.js";
import { need } from "./report.js";

/** @typedef {import("./keys.js").Receipt} Receipt */

const common = "passport_version kind issuer subject notice log_order checkpoint key_events";
const proofs = "proof_status inclusion transparency_anchor checkpoint_anchor";
const ofResult = `market benchmark_id tier trust_labels lifecycle signed_by_revoked_key receipt_id connection_receipt ${proofs}`;
const noResult = {
  benchmark_id: null, tier: null, trust_labels: [], signed_by_revoked_key: false, receipt_id: null, connection_receipt: null,
  inclusion: null, transparency_anchor: null, checkpoint_anchor: null,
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
    return ["It is WITHDRAWN."];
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
      inspectedAt, status, reason, conclusive, observer, protocols, comparison, subject: { ...target, slug: subject }, signedByRevokedKey: false,
      fingerprints: { passport: answered?.fingerprint ?? fingerprint }, inventoryObservedAt: answered?.platform_observed_at ?? null,
      lastChange: changed ? { inspectedAt: at, comparison: changed.payload.comparison, path: `changes/${at.slice(0, 10)}-${changed.id.slice(0, 16)}.json` } : null,
    });
    const { parts, capabilities, consistency } = doc;
    const holds = answered ? (await hash(canonical({ parts, capabilities, consistency }, true))) === answered.inventory_hash : !capabilities.length && parts.length === 1 && parts[0].status === status;
    need(holds, "DISPLAY_MISMATCH", "The inventory is not the one whose hash was signed.");
    return [`At ${inspectedAt} its state was “${status}”. ${changed ? `It last changed at ${at}.` : "No change is shown."}`];
  },

  async engine(doc, receipts) {
    only(doc, `${common} ${ofResult} manifest results lifecycle_receipts`);
    const manifest = receipts.findLast((r) => r.payload.manifest_hash)?.payload.manifest_hash;
    agree(doc, { manifest: { label: "SELF_DECLARED", hash: manifest, document: doc.manifest.document } });
    need((await hash(canonical(doc.manifest.document))) === manifest, "DISPLAY_MISMATCH", "The manifest is not the one whose hash was signed.");
    const exams = ofType(receipts, "engine_verification");
    agree({ results: doc.results.map((/** @type {any} */ r) => r.receipt_id).sort() }, { results: exams.map((r) => r.id).sort() });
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
      return `${tier} on ${on} (${benchmark_id ?? "no benchmark"}) is ${lifecycle}.`;
    });
    agree(doc, headline);
    return claims;
  },
};

/** @param {any} doc @param {Receipt[]} receipts checked, and in the log's order */
export function checkDisplay(doc, receipts) {
  const kind = Object.entries({ tombstone: "withdrawn", agent_registration: "agent", interface_observation: "service" }).find(([type]) => ofType(receipts, type).length)?.[1] ?? "engine";
  agree(doc, { kind, issuer: receipts[0].payload.issuer });
  return kinds[kind](doc, receipts);
}
