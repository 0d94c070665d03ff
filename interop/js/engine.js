// An engine on the official TypeScript SDK. It prints its endpoint, and answers
// in text blocks, with no session.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const version = "1.0.0";

/**
 * @param {object} value
 * @returns {{content: {type: "text", text: string}[]}}
 */
function answer(value) {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

/** @returns {McpServer} */
function newEngine() {
  const server = new McpServer({ name: "typescript-engine", version });
  server.registerTool("engine.describe", {}, () => answer({ name: "TypeScript engine" }));
  server.registerTool("engine.health", {}, () => answer({ status: "ok", engine_version: version }));
  const inputSchema = { ticker: z.string(), market: z.string() };
  server.registerTool("engine.analyze", { inputSchema }, ({ ticker }) => {
    return answer({
      ticker,
      decision: "WATCH",
      fair_value: ticker.length,
      data_as_of: new Date().toISOString(),
      engine_version: version,
    });
  });
  return server;
}

const listener = createServer(async (request, response) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await newEngine().connect(transport);
  await transport.handleRequest(request, response);
});
listener.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
  console.log(`http://127.0.0.1:${port}/mcp`);
});
