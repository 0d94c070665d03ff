// Verifies a bundle.json with jose alone, checks its credential against a JSON Schema,
// and prints the snapshot's id.
//
//   node trust.js BUNDLE JWKS [SCHEMA]
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import canonicalize from "canonicalize";
import { compactVerify, createLocalJWKSet, jwtVerify } from "jose";

const [bundle, jwks, schema] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, "utf8")));
const keys = createLocalJWKSet(jwks);
const { snapshot } = bundle;

const signed = await compactVerify(bundle.jws, keys, { algorithms: ["ES256"] });
assert.equal(signed.protectedHeader.purpose, "passport-trust-snapshot");
assert.equal(new TextDecoder().decode(signed.payload), canonicalize(snapshot));

/** @param {unknown} value */
function hash(value) {
  return createHash("sha256").update(canonicalize(value) ?? "").digest("hex");
}

const { snapshotHash, ...otherMembers } = snapshot;
const { passport, reputation, reputationProofs, evidence, networkValue } = snapshot;
assert.equal(snapshotHash, hash(otherMembers));
assert.equal(snapshot.passportHash, hash(passport));
assert.equal(snapshot.reputationRoot, hash({ reputation, reputationProofs }));
assert.equal(snapshot.evidenceRoot, hash({ evidence, networkValue }));

const { payload: credential } = await jwtVerify(bundle.credential, keys, { algorithms: ["ES256"], typ: "vc+jwt" });
assert.deepEqual(credential.credentialSubject, { id: `${snapshot.issuer}/e/${snapshot.agentPublicId}/`, snapshot });

if (schema) {
  const fits = new Ajv2020({ strict: false }).compile(schema);
  // A schema that accepted anything would prove nothing.
  assert(!fits({ ...credential, issuer: undefined }));
  assert(fits(credential), JSON.stringify(fits.errors));
  console.log("fits the schema");
}
console.log(snapshot.snapshotId);
