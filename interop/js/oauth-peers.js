// An issuer on oidc-provider, and an MCP server on the official SDK that takes its tokens. It prints one line
// of JSON with their URLs and the clients' credentials. The issuer's paths under /test/ are for the test.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { metadataHandler } from "@modelcontextprotocol/sdk/server/auth/handlers/metadata.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { exportJWK, exportPKCS8, generateKeyPair, jwtVerify } from "jose";
import Provider from "oidc-provider";

// The provider's own notices must not come before our line.
console.info = console.error;

async function listen() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, origin: `http://127.0.0.1:${port}` };
}

const issuerHost = await listen();
const resourceHost = await listen();
const issuer = issuerHost.origin;
const endpoint = `${resourceHost.origin}/mcp`;
const issuerKeys = await generateKeyPair("RS256", { extractable: true });
const clientKeys = await generateKeyPair("ES256", { extractable: true });
const secret = `${randomBytes(24).toString("base64")}+/:%`;

// The document of the guide. The issuer is handed it, in place of fetching it from the internet.
const clientDocument = {
  client_id: "https://me.example/passport-client.json",
  client_name: "passport",
  application_type: "native",
  redirect_uris: ["http://127.0.0.1/callback"],
  grant_types: ["authorization_code", "refresh_token"],
  token_endpoint_auth_method: "none",
};

const machine = { grant_types: ["client_credentials"], response_types: [], redirect_uris: [] };
const provider = new Provider(issuer, {
  jwks: { keys: [await exportJWK(issuerKeys.privateKey)] },
  scopes: ["openid", "offline_access", "notes:read", "notes:write"],
  clients: [
    { ...machine, client_id: "by-secret", client_secret: secret },
    {
      ...machine,
      client_id: "by-assertion",
      token_endpoint_auth_method: "private_key_jwt",
      jwks: { keys: [await exportJWK(clientKeys.publicKey)] },
    },
    { ...clientDocument, client_id: "desk", application_type: "native", token_endpoint_auth_method: "none" },
  ],
  fetch: async (url) => Response.json(clientDocument, { status: String(url) === clientDocument.client_id ? 200 : 404 }),
  features: {
    clientCredentials: { enabled: true },
    clientIdMetadataDocument: { enabled: true, ack: "draft-02" },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, audience) => ({ scope: "notes:read notes:write", audience, accessTokenFormat: "jwt" }),
    },
  },
});

const state = { refreshes: 0, refusals: 0, revocations: 0, tokens: /** @type {string[]} */ ([]) };
provider.on("grant.error", () => state.refusals++);
provider.on("grant.revoked", () => state.revocations++);

/** The access tokens that the server no longer takes. */
let expired = new Set();
/**
 * If it is set, the next refresh calls it once the token is rotated, and is never answered.
 * @type {((value?: unknown) => void) | undefined}
 */
let onHeld;
/** @type {Promise<unknown> | undefined} */
let held;

provider.use(async (context, next) => {
  if (context.path.startsWith("/test/")) {
    await control(context.path);
    context.body = state;
    return;
  }
  await next();
  if (context.path !== "/token" || context.status !== 200) {
    return;
  }
  const body = /** @type {{access_token: string, refresh_token?: string}} */ (context.body);
  state.tokens.push(body.access_token, ...(body.refresh_token ? [body.refresh_token] : []));
  if (context.oidc.params.grant_type !== "refresh_token") {
    return;
  }
  state.refreshes++;
  if (onHeld) {
    onHeld();
    onHeld = undefined;
    await once(context.res, "close");
  }
});
issuerHost.server.on("request", provider.callback());

/** @param {string} path */
async function control(path) {
  if (path === "/test/expire") {
    expired = new Set(state.tokens);
  } else if (path === "/test/hold") {
    held = new Promise((resolve) => {
      onHeld = resolve;
    });
  } else if (path === "/test/held") {
    await held;
  }
}

/** @param {string} token */
async function verifyAccessToken(token) {
  const verified = await jwtVerify(token, issuerKeys.publicKey, { issuer, audience: endpoint }).catch(() => undefined);
  if (!verified || expired.has(token)) {
    throw new InvalidTokenError("The token is not valid here");
  }
  const { client_id: clientId, scope, exp } = verified.payload;
  return { token, clientId: String(clientId), scopes: String(scope).split(" "), expiresAt: exp };
}

const metadataPath = "/.well-known/oauth-protected-resource/mcp";
const app = express();
app.use(metadataPath, metadataHandler({
  resource: endpoint,
  authorization_servers: [issuer],
  scopes_supported: ["notes:read", "notes:write"],
}));
const bearerAuth = requireBearerAuth({
  verifier: { verifyAccessToken },
  requiredScopes: ["notes:read"],
  resourceMetadataUrl: resourceHost.origin + metadataPath,
});
app.all("/mcp", bearerAuth, async (request, response) => {
  const server = new McpServer({ name: "guarded-notes", version: "1.0.0" });
  server.registerTool("read_note", {}, () => ({ content: [] }));
  if (request.auth?.scopes.includes("notes:write")) {
    server.registerTool("write_note", {}, () => ({ content: [] }));
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response);
});
resourceHost.server.on("request", app);

const key = await exportPKCS8(clientKeys.privateKey);
process.stdout.write(`${JSON.stringify({ issuer, endpoint, secret, key, document: clientDocument.client_id })}\n`);
