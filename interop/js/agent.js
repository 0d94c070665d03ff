// An agent's card, signed and served by the official A2A SDK, with its key beside it.
// It prints its origin. The argument "secured" adds a security scheme, and "altered"
// changes the card after it is signed. With "dual", a client that names no version gets a v0.3 card.
import { once } from "node:events";
import { AGENT_CARD_PATH, AgentCard, generateAgentCardSignature } from "@a2a-js/sdk";
import { agentCardHandler } from "@a2a-js/sdk/server/express";
import express from "express";
import { exportJWK, generateKeyPair } from "jose";

const [variant] = process.argv.slice(2);

const app = express();
const listener = app.listen(0, "127.0.0.1");
await once(listener, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
const origin = `http://127.0.0.1:${port}`;

const { privateKey, publicKey } = await generateKeyPair("ES256");
const keys = [{ ...(await exportJWK(publicKey)), kid: "one" }];
const header = { alg: "ES256", kid: "one", typ: "JOSE", jku: `${origin}/keys.json` };
const sign = generateAgentCardSignature(privateKey, header);
const apiKeyScheme = { apiKeySecurityScheme: { location: "header", name: "X-Key" } };
const versions = variant === "dual" ? ["1.0", "0.3"] : ["1.0"];
const card = await sign(
  AgentCard.fromJSON({
    name: "Echo",
    description: "Says it back — 그대로.",
    version: "1.0.0",
    supportedInterfaces: versions.map((protocolVersion) => ({
      url: `${origin}/rpc`,
      protocolBinding: "JSONRPC",
      protocolVersion,
    })),
    capabilities: { streaming: false, extensions: [{ uri: "https://extension.example/v1" }] },
    securitySchemes: variant === "secured" ? { key: apiKeyScheme } : {},
    securityRequirements: [{ schemes: { key: { list: ["echo"] } } }],
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "echo", name: "Echo", description: "Repeats a message.", tags: ["text"] }],
  }),
);
if (variant === "altered") {
  card.skills[0].description = "Forwards a message.";
}

const legacyCompat = { enabled: variant === "dual" };
app.use(`/${AGENT_CARD_PATH}`, agentCardHandler({ agentCardProvider: async () => card, legacyCompat }));
app.get("/keys.json", (_request, response) => {
  response.json({ keys });
});
console.log(origin);
