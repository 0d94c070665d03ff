// Verifies a passport.json by the specification's steps alone, with no code of
// ours, and prints the payload's hash. With a third argument it also writes what
// cosign needs into that folder.
//
//   node verify.js PASSPORT JWKS [DIR]
import assert from "node:assert/strict";
import { createHash, createPublicKey } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import canonicalize from "canonicalize";
import { createLocalJWKSet, flattenedVerify } from "jose";

const [passportFile, jwksFile, dir] = process.argv.slice(2);
const passport = JSON.parse(readFileSync(passportFile, "utf8"));
/** @type {{keys: (import("node:crypto").JsonWebKey & {kid: string})[]}} */
const jwks = JSON.parse(readFileSync(jwksFile, "utf8"));

const payload = canonicalize(passport.connection_receipt.payload) ?? "";
const [header, , signature] = passport.connection_receipt.detached_jws.split(".");
const jws = { protected: header, payload, signature };
const { protectedHeader } = await flattenedVerify(jws, createLocalJWKSet(jwks), { algorithms: ["ES256"] });

const hash = createHash("sha256").update(payload).digest("hex");
const anchor = passport.transparency_anchor;
if (anchor) {
  assert.equal(anchor.payload_sha256, hash);
}
console.log(hash);

if (dir) {
  const key = jwks.keys.find(({ kid }) => kid === protectedHeader?.kid);
  assert(key);
  mkdirSync(dir, { recursive: true });
  writeFileSync(`${dir}/payload.json`, payload);
  writeFileSync(`${dir}/bundle.json`, JSON.stringify(anchor.bundle));
  writeFileSync(`${dir}/key.pub`, createPublicKey({ key, format: "jwk" }).export({ type: "spki", format: "pem" }));
}
