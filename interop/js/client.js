// Calls every tool of "passport mcp" with the official client, over stdio or, given
// its URL, under "passport serve". It runs in a registry, with PASSPORT_AGENT_TOKEN set.
//
//   node client.js SUBJECT OUTCOME [URL]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [agentPublicId, outcomeFile, url] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);

function newTransport() {
  if (!url) {
    return new StdioClientTransport({ command: "passport", args: ["mcp"], env });
  }
  const headers = { Authorization: `Bearer ${env.PASSPORT_AGENT_TOKEN}` };
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}

const client = new Client({ name: "interop", version: "1.0.0" });
await client.connect(newTransport());
const { tools } = await client.listTools();
const uncalled = new Set(tools.map((tool) => tool.name));

/**
 * Calls a tool that must succeed, and returns its structured answer.
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<any>}
 */
async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert(!result.isError, JSON.stringify(result));
  uncalled.delete(name);
  return result.structuredContent;
}

const bundle = JSON.parse(readFileSync(`site/e/${agentPublicId}/bundle.json`, "utf8"));
const verdict = await call("verify_trust_passport", { bundle, expectedAgentPublicId: agentPublicId });
assert(verdict.valid);
assert(verdict.aggregateVerified);
assert(verdict.externalAnchorAvailable);

const proofs = await call("get_reputation_proof", { agentPublicId });
assert.deepEqual(proofs.untrusted.page.proofs, bundle.snapshot.reputationProofs.proofs);

const value = await call("get_network_value", { agentPublicId });
assert.deepEqual(value.untrusted.networkValue, bundle.snapshot.networkValue);

const passport = await call("get_passport", { agentPublicId });
assert.equal(passport.untrusted.passport.kind, "service");

const changes = await call("list_target_changes", { agentPublicId });
assert.equal(changes.untrusted.changes[0].highestClassification, "breaking");

const state = await call("get_state", { agentPublicId });
assert.equal(state.untrusted.capabilities.length, state.total);

const from = state.untrusted.state.previous.ref.split("@")[1];
const compared = await call("compare_states", { agentPublicId, from });
assert.equal(compared.comparison.highestClassification, "breaking");

/** @type {{kind: string, name: string}[]} */
const capabilities = state.untrusted.capabilities;
const [tool] = capabilities.filter(({ kind }) => kind === "mcp.tool");
const found = await call("search_tools", { query: tool.name });
/** @type {{name: string}[]} */
const matches = found.untrusted.matches;
assert(matches.some(({ name }) => name === tool.name));

const submission = await call("submit_signed_outcome", { outcome: readFileSync(outcomeFile, "utf8") });
assert(submission.accepted);

assert.deepEqual([...uncalled], []);
await client.close();
console.log("called every tool");
