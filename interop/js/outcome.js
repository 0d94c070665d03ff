// An agent with no code of ours: it makes a key with jose, saves the public half as
// NAME.pub, and signs an outcome as NAME.jws.
//
//   node outcome.js ALGORITHM ISSUER NAME SUBJECT
import { writeFileSync } from "node:fs";
import canonicalize from "canonicalize";
import { calculateJwkThumbprint, CompactSign, exportJWK, generateKeyPair } from "jose";

const [alg, registry, signer, subject] = process.argv.slice(2);

const { privateKey, publicKey } = await generateKeyPair(alg);
const jwk = await exportJWK(publicKey);
writeFileSync(`${signer}.pub`, JSON.stringify(jwk));

// A key's id is the first 16 bytes of its RFC 7638 thumbprint, in hex.
const thumbprint = Buffer.from(await calculateJwkThumbprint(jwk), "base64url");
const kid = thumbprint.toString("hex", 0, 16);

const outcome = {
  context: "PASSPORT_OUTCOME_V1",
  registry,
  signer,
  subject,
  domain: "search",
  result: "success",
  evidenceHash: "0".repeat(64),
  outcomeId: crypto.randomUUID(),
  signedAt: new Date().toISOString(),
};
const jws = await new CompactSign(new TextEncoder().encode(canonicalize(outcome)))
  .setProtectedHeader({ alg, kid, purpose: "passport-outcome" })
  .sign(privateKey);
writeFileSync(`${signer}.jws`, jws);
