// Only a passport's receipts are signed. This derives every other member from them, and compares.
// The rules for engines and for services are loaded only for a passport of that kind.
import { allowMembers, sameJSON } from "./json.js";
import { need, notLoaded } from "./report.js";

/** @import { DisplayEvidence, EngineResults, JSONObject, Receipt } from "./formats.js" */

export const commonMembers = [
  "passport_version", "kind", "issuer", "subject", "notice", "log_order", "checkpoint", "head", "key_events",
];

/** The members of an engine's result, as a passport has them when there is no result. */
export const noResult = {
  market: null,
  benchmark_id: null,
  tier: null,
  trust_labels: [],
  signed_by_revoked_key: false,
  receipt_id: null,
  connection_receipt: null,
  proof_status: "no result",
  inclusion: null,
  transparency_anchor: null,
  checkpoint_anchor: null,
};
export const resultMembers = [...Object.keys(noResult), "lifecycle"];
export const engineMembers = [...commonMembers, ...resultMembers, "manifest", "results", "lifecycle_receipts"];

// A later release may reword the notices, so only those of a version 1 passport are compared.
const generalNotice = "A passport is evidence of what was observed at one time. It does not show that an engine " +
  "or a service is safe, that its answers are right, or anything about investment quality or performance.";
const notices = {
  engine: generalNotice,
  withdrawn: generalNotice,
  service: "A passport is evidence of what a service declared to one observer at one time. It does not show " +
    "who owns the service, that it is safe, or that its tools do what they say.",
  agent: "A passport is evidence of what a registry recorded at one time. It does not show who really runs " +
    "an agent, that the agent is safe, or that what others signed about it is true.",
};

/**
 * Checks what a passport shows, and returns it in words.
 * @param {JSONObject} passport @param {DisplayEvidence} evidence
 * @returns {Promise<{claims: string[], engine?: EngineResults}>}
 */
export async function checkDisplay(passport, evidence) {
  const { receipts } = evidence;
  const kind = kindOf(receipts);
  const hasOwnNotice = passport.passport_version > 1 && typeof passport.notice === "string";
  needMembers(passport, {
    kind,
    issuer: receipts[0].payload.issuer,
    notice: hasOwnNotice ? passport.notice : notices[kind],
    checkpoint: passport.checkpoint || null,
    head: passport.head || undefined,
    key_events: passport.key_events ?? [],
  });
  if (kind === "service") {
    const { checkService } = await import("./service.js").catch(notLoaded);
    return { claims: await checkService(passport, evidence) };
  }

  needMembers(passport, { subject: receipts[0].subject });
  if (kind === "withdrawn") {
    return { claims: [checkWithdrawn(passport)] };
  }
  if (kind === "agent") {
    return { claims: [checkAgent(passport, receipts)] };
  }
  const { checkEngine } = await import("./engine.js").catch(notLoaded);
  return { claims: [], engine: await checkEngine(passport, receipts) };
}

/** @param {Receipt[]} receipts */
function kindOf(receipts) {
  const types = receipts.map(({ type }) => type);
  if (types.includes("tombstone")) {
    return "withdrawn";
  }
  if (types.includes("agent_registration")) {
    return "agent";
  }
  return types.includes("interface_observation") ? "service" : "engine";
}

/** @param {JSONObject} passport */
function checkWithdrawn(passport) {
  allowMembers(passport, engineMembers);
  needMembers(passport, { ...noResult, lifecycle: "WITHDRAWN", manifest: null, results: [] });
  return "The registry has removed its content and receipts.";
}

/**
 * An agent's passport shows its newest registration, less any key that was ever revoked.
 * @param {JSONObject} passport @param {Receipt[]} receipts
 */
function checkAgent(passport, receipts) {
  const registrations = ofType(receipts, "agent_registration");
  /** @type {{name: string, owner: string | null, domains: string[], keys: {kid: string}[]}} */
  const { name, owner, domains, keys } = registrations[registrations.length - 1].payload.agent;
  const revokedKeys = ofType(receipts, "agent_key_revocation").map(({ payload }) => payload.revokes);
  const agent = {
    name,
    owner,
    domains,
    keys: keys.filter(({ kid }) => !revokedKeys.includes(kid)),
    revoked_keys: revokedKeys,
    lifecycle: "REGISTERED",
    signed_by_revoked_key: false,
  };
  allowMembers(passport, [...commonMembers, "agent"]);
  allowMembers(passport.agent, [...Object.keys(agent), "receipts"]);
  needMembers(passport.agent, agent);
  return owner ? `It is registered, with the owner ${owner}.` : "It is registered, with no known owner.";
}

/**
 * Checks that each derived member is shown with just that value.
 * @param {JSONObject} shown @param {JSONObject} derived
 */
export function needMembers(shown, derived) {
  for (const [name, value] of Object.entries(derived)) {
    need(sameJSON(shown[name], value), "DISPLAY_MISMATCH", `The file's ${name} does not follow from what was signed.`);
  }
}

/** @param {Receipt[]} receipts @param {string} type */
export function ofType(receipts, type) {
  return receipts.filter((receipt) => receipt.type === type);
}
