// Checks a snapshot, or trust passport: the registry's signed summary of one subject at one epoch.
// It comes in a bundle, in a credential or as a bare JWS. The code for outcomes is loaded only for
// a snapshot that has some.
import { noteUnanchored, withRekor } from "./anchor.js";
import { sha256Hex, short } from "./crypto.js";
import { canonical, parseJSON, sameJSON } from "./json.js";
import { openJWS } from "./jws.js";
import { checkTerm, followKeyEvents, isPrefixOf, needNoStrayProof, needUnrevoked } from "./keys.js";
import { leafOf, provesConsistency, provesInclusion } from "./merkle.js";
import { need, Newer, notLoaded } from "./report.js";
import { standingOfSnapshot } from "./standing.js";

/** @import { Bundle, Context, Coverage, IssuerKey, MerkleProof, Policies, Snapshot, Trust } from "./formats.js" */
/** @import { KeyRing } from "./keys.js" */
/** @import { Report } from "./report.js" */

/** @typedef {{snapshot: Snapshot, key: IssuerKey, text: string}} SignedSnapshot */

const newestVersion = 2;
const maxListLength = 50;

/** @param {Context} context @param {Bundle} bundle */
export async function checkSnapshot(context, bundle) {
  const { report, ring, trust } = context;
  const signed = await openSnapshot(context, bundle);
  if (!signed) {
    return;
  }
  const { snapshot, key } = signed;
  const epoch = headOf(snapshot.epoch);

  await report.run("identity", () => checkIdentity(trust, snapshot));
  const knowsPolicies = await report.run("totals", () => needKnownPolicies(snapshot.policyVersions));
  const isInTerm = await report.run("key", () => checkSigner(context, signed, bundle.finalTreeProof));
  const isIntact = await report.run("commitments", () => checkCommitments(signed));
  await report.run("signature", () => checkCredential(ring, signed, bundle.credential));

  const isSealed = await report.run("checkpoint", async () => {
    const { head, key: checkpointKey } = await ring.verifyCheckpoint(snapshot.epoch.checkpoint, snapshot.issuer);
    need(checkpointKey === key && head.size === epoch.size && head.root === epoch.root, "BAD_CHECKPOINT",
      "The checkpoint is not that of the snapshot's epoch and key.");
    return `A trusted key signed the log's tree of size ${head.size}.`;
  });
  if (!isSealed) {
    return;
  }
  if (isInTerm) {
    report.heads.push(epoch);
  }
  const { witnesses } = trust;
  if (witnesses) {
    await report.run("witnesses", async () => {
      const { checkEpoch } = await import("./witness.js").catch(notLoaded);
      return checkEpoch(context, witnesses, epoch);
    });
  }

  const isProven = await report.run("inclusion", () => checkProofs(context, snapshot));
  if (isProven && isIntact && knowsPolicies) {
    await report.run("totals", async () => {
      await checkTotals(report, snapshot);
      await noteClaims(report, snapshot);
    });
  }

  const { anchor } = bundle;
  if (!anchor) {
    noteUnanchored(report, "NOT_ANCHORED");
    return;
  }
  await withRekor(report, (rekor) => rekor.checkEpochAnchor(context, anchor, epoch, snapshot.issuer));
}

/** @param {{treeSize: number, merkleRoot: string}} tree */
function headOf({ treeSize, merkleRoot }) {
  return { size: treeSize, root: merkleRoot };
}

/**
 * Returns the snapshot, if a trusted key signed it and it is of a known form. It is read from the
 * signed bytes, and never from the copy that a bundle shows beside them.
 * @param {Context} context @param {Bundle} bundle
 */
async function openSnapshot(context, bundle) {
  const { report, ring } = context;
  const keyEvents = await followKeyEvents(context, bundle.keyEvents ?? []);
  if (!keyEvents) {
    return undefined;
  }

  /** @type {SignedSnapshot | undefined} */
  let signed;
  await report.run("signature", async () => {
    const { key, text } = bundle.jws
      ? await verifyToken(ring, bundle.jws, "snapshot")
      : await verifyToken(ring, bundle.credential ?? "", "credential");
    const snapshot = bundle.jws ? parseJSON(text) : parseJSON(text).credentialSubject.snapshot;
    need(!bundle.snapshot || canonical(bundle.snapshot) === text, "PAYLOAD_MISMATCH",
      "The snapshot shown is not the one that was signed.");
    signed = { snapshot, key, text };
    return "The snapshot is as it was signed, for this purpose.";
  });
  if (!signed) {
    return undefined;
  }

  const { snapshot, text } = signed;
  const version = snapshot.snapshotVersion;
  need(Number.isInteger(version), "MALFORMED", "What was signed has no snapshotVersion.");
  if (version > newestVersion) {
    throw new Newer(`snapshotVersion ${version}`);
  }
  const isKnownVersion = version >= 1 && snapshot.passportVersion === "0.1";
  need(snapshot.context === "PASSPORT_TRUST_SNAPSHOT_V1" && isKnownVersion, "UNSUPPORTED_VERSION",
    "It names a context or a version that no release has written.");
  need(canonical(parseJSON(text)) === text && snapshot.epoch.checkpoint, "MALFORMED",
    "What was signed is not a snapshot in RFC 8785 form.");
  report.pass("form", "It is strict JSON, and what is signed has one RFC 8785 form.");
  return signed;
}

/** @param {KeyRing} ring @param {string} jws @param {"snapshot" | "credential"} kind */
async function verifyToken(ring, jws, kind) {
  const token = openJWS(jws, `passport-trust-${kind}`);
  const key = ring.get(token.kid);
  need(await token.isSignedBy(key.signingKey), "BAD_SIGNATURE",
    `The ${kind} was changed after it was signed, or another key signed it.`);
  return { key, text: token.text };
}

/** @param {Trust} trust @param {Snapshot} snapshot */
function checkIdentity(trust, { issuer, agentPublicId: subject }) {
  need(issuer === trust.issuer, "WRONG_ISSUER", `It was issued by ${issuer}, not ${trust.issuer}.`);
  need(subject === (trust.subject ?? subject), "WRONG_SUBJECT", `It is about ${subject}.`);
  return `It is about ${subject}, from ${issuer}.`;
}

/**
 * Refuses any policy but those that reputation.js implements.
 * @param {Policies} policies
 */
function needKnownPolicies({ reputation, networkValue }) {
  const valuePolicies = ["passport-network-value-v1", "passport-network-value-v2"];
  need(reputation === "passport-reputation-v1" && valuePolicies.includes(networkValue), "UNKNOWN_POLICY",
    "It names a policy that this page does not know.");
}

/**
 * Checks that both the claimed time and the epoch lie within the key's term.
 * @param {Context} context @param {SignedSnapshot} signed @param {string[]} [finalTreeProof]
 */
function checkSigner({ report, trust }, { snapshot, key }, finalTreeProof) {
  needUnrevoked(key);
  const isTooEarly = key.createdAt && snapshot.issuedAt < key.createdAt;
  const isTooLate = key.retiredAt && snapshot.issuedAt > key.retiredAt;
  need(!isTooEarly && !isTooLate, "OUTSIDE_KEY_TERM", "It claims a time outside its key's term.");
  needNoStrayProof(key, finalTreeProof);

  // A snapshot is not a leaf of the log, so the final tree does not show when it was signed.
  if (key.finalTree) {
    const message = "Whoever kept a retired key could sign a snapshot of an old epoch, so prefer the current one.";
    report.warnings.push({ code: "KEY_RETIRED", message });
  }
  const epoch = headOf(snapshot.epoch);
  return checkTerm(key, (finalTree) => {
    if (finalTreeProof) {
      return provesConsistency(finalTree, epoch, finalTreeProof);
    }
    return isPrefixOf(epoch, finalTree, trust.readTile);
  });
}

/**
 * Checks the snapshot's four hashes, and that members which repeat each other agree.
 * @param {SignedSnapshot} signed
 */
async function checkCommitments({ snapshot, key }) {
  const { snapshotHash, ...otherMembers } = snapshot;
  const { passport, reputation, reputationProofs, evidence, networkValue, policyVersions } = snapshot;
  const commitments = /** @type {const} */ ([
    ["passportHash", passport],
    ["reputationRoot", { reputation, reputationProofs }],
    ["evidenceRoot", { evidence, networkValue }],
    ["snapshotHash", otherMembers],
  ]);
  for (const [name, content] of commitments) {
    need(snapshot[name] === (await sha256Hex(canonical(content))), "COMMITMENT_MISMATCH",
      `Its ${name} is not the hash of what it commits to.`);
  }

  const agreements = [
    snapshot.keyId === key.kid,
    passport.agentPublicId === snapshot.agentPublicId,
    reputation.overall.samples === reputationProofs.coverage.total,
    reputation.policyVersion === policyVersions.reputation,
    networkValue.policyVersion === policyVersions.networkValue,
    describesList(reputationProofs.coverage, reputationProofs.proofs),
    describesList(evidence.coverage, evidence.receipts),
    describesList(reputation.domainCoverage, reputation.domains),
    describesList(networkValue.sourceCoverage, networkValue.sources),
  ];
  need(agreements.every(Boolean), "INCONSISTENT", "Members of the snapshot contradict each other.");
  return `All four hashes of snapshot ${short(snapshot.snapshotId)} hold; the whole is ${short(snapshotHash)}.`;
}

/** @param {Coverage} coverage @param {unknown[]} list */
function describesList({ included, total, complete }, list) {
  return included === list.length && included <= Math.min(maxListLength, total) && complete === (included === total);
}

/**
 * Checks that a W3C credential has the same signer as the snapshot, and says nothing more than it.
 * @param {KeyRing} ring @param {SignedSnapshot} signed @param {string} [jws]
 */
async function checkCredential(ring, { snapshot, key }, jws) {
  if (!jws) {
    return;
  }
  const credential = await verifyToken(ring, jws, "credential");
  const page = `${snapshot.issuer}/e/${snapshot.agentPublicId}/`;
  const expected = {
    "@context": ["https://www.w3.org/ns/credentials/v2", "https://www.w3.org/ns/credentials/undefined-terms/v2"],
    type: ["VerifiableCredential", "TrustPassportCredential"],
    id: `${page}snapshots/${snapshot.snapshotId}.json`,
    issuer: snapshot.issuer,
    iss: snapshot.snapshotVersion >= 2 ? snapshot.issuer : undefined,
    validFrom: snapshot.issuedAt,
    credentialSubject: { id: page, snapshot },
  };
  need(credential.key === key && credential.text === canonical(expected), "CREDENTIAL_MISMATCH",
    "The credential is not that of this snapshot.");
}

/**
 * Checks that each receipt and outcome is in the epoch's tree, and that none rests on a key that
 * has been revoked since.
 * @param {Context} context @param {Snapshot} snapshot
 */
async function checkProofs({ report, ring }, snapshot) {
  const { receipts } = snapshot.evidence;
  const outcomes = snapshot.reputationProofs.proofs;
  for (const { merkleProof } of [...receipts, ...outcomes]) {
    const isOfEpoch = sameJSON(headOf(merkleProof), headOf(snapshot.epoch));
    need(merkleProof.subject === snapshot.agentPublicId && isOfEpoch, "BAD_PROOF",
      "A proof is about another subject or epoch.");
    await checkMerkleProof(merkleProof);
  }

  // A revocation stays in force under a revoked key, and a marked receipt already does not count.
  const counted = receipts.filter((listed) => !listed.signedByRevokedKey && !/revocation/.test(listed.receiptType));
  const signers = counted.map((listed) => listed.keyId);
  if (outcomes.length > 0) {
    const { checkOutcomeSignatures } = await import("./outcomes.js").catch(notLoaded);
    signers.push(...(await checkOutcomeSignatures(ring, snapshot)));
  }
  await report.run("key", () => ring.keys.filter((key) => signers.includes(key.kid)).forEach(needUnrevoked));
  return "Each receipt is in the tree that the checkpoint signs.";
}

/**
 * Checks that a proof leads to the root that it names. It does not check who signed that root.
 * @param {MerkleProof} proof
 */
export async function checkMerkleProof(proof) {
  const message = `The proof of leaf ${proof.leafIndex} does not lead to its root.`;
  need(/^[0-9a-f]{64}$/.test(proof.receiptId), "BAD_PROOF", message);
  const leaf = await leafOf(proof.receiptId, proof.subject);
  need(await provesInclusion(headOf(proof), leaf, proof.leafIndex, proof.hashes), "BAD_PROOF", message);
}

/**
 * Checks that the totals follow from the outcomes. With no outcome, every total must be zero.
 * @param {Report} report @param {Snapshot} snapshot
 */
async function checkTotals(report, snapshot) {
  if (snapshot.reputationProofs.coverage.total !== 0) {
    const { checkOutcomeTotals } = await import("./outcomes.js").catch(notLoaded);
    checkOutcomeTotals(report, snapshot);
    return;
  }
  const none = { included: 0, total: 0, complete: true };
  const reputation = {
    policyVersion: snapshot.policyVersions.reputation,
    overall: { score: 0, samples: 0, successes: 0, partials: 0, failures: 0, sameOwnerSamples: 0, knownOwners: 0 },
    domains: [],
    domainCoverage: none,
  };
  const networkValue = {
    policyVersion: snapshot.policyVersions.networkValue,
    value: 0,
    independentValue: 0,
    contributions: 0,
    independentContributions: 0,
    sources: [],
    sourceCoverage: none,
  };
  need(sameJSON(snapshot.reputation, reputation) && sameJSON(snapshot.networkValue, networkValue),
    "AGGREGATE_MISMATCH", "A delta or a total does not follow from the outcomes.");
  report.pass("totals", "It has no outcome, and claims no score.");
}

/** @param {Report} report @param {Snapshot} snapshot */
async function noteClaims(report, snapshot) {
  report.standing = standingOfSnapshot(snapshot);
  if (snapshot.passport.engine) {
    const { describeSnapshot } = await import("./engine.js").catch(notLoaded);
    report.standing.engine = describeSnapshot(snapshot);
  }
  const { score, samples } = snapshot.reputation.overall;
  const outcomes = samples > 1 ? "outcomes" : "outcome";
  const record = samples ? `a score of ${score}, from ${samples} signed ${outcomes}` : "no outcome recorded about it";
  report.claims.push(`${snapshot.agentPublicId} has ${record}, as of epoch ${snapshot.epoch.epochId}.`);
}
