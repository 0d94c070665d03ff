// Checks a trust passport: a bundle, a credential, or a snapshot's JWS.
import { hash, keyID } from "./crypto.js";
import { canonical, only, parse, same } from "./json.js";
import { attach, byTiles, checkTerm, needUnrevoked, openJWS, openReceipt, originOf, short } from "./keys.js";
import { grewFrom, includes, leafOf, parseCheckpoint } from "./merkle.js";
import { checkAnchor } from "./rekor.js";
import { need, Refusal } from "./report.js";
import { addUp, needKnown, pointsOf } from "./reputation.js";
import { ofSnapshot, resultWords } from "./standing.js";

/** @typedef {import("./verify.js").Context} Context */

/** @param {any} root */
const headOf = ({ treeSize, merkleRoot }) => ({ size: treeSize, root: merkleRoot });

/** @param {import("./keys.js").Ring} ring @param {string} jws @param {string} use */
async function openSigned(ring, jws, use) {
  const token = openJWS(jws, `passport-trust-${use}`);
  const key = ring.get(token.kid);
  need(await token.signedBy(key.signs), "BAD_SIGNATURE", `The ${use} was changed after it was signed, or another key signed it.`);
  return { key, text: token.text };
}

/**
 * A bare credential has no key events, so a key that is not trusted may be a genuine successor,
 * unless the key history at hand already covers the moment that the credential claims.
 * @param {Context} c @param {any} bare
 */
function doubtSuccessor({ ring, trust }, { jws, credential }) {
  const token = jws ? openJWS(jws, "passport-trust-snapshot") : openJWS(credential, "passport-trust-credential");
  if (ring.keys.has(token.kid)) return;
  const claimed = jws ? parse(token.text) : parse(token.text).credentialSubject.snapshot;
  const predates = [...ring.keys.values()].some((key) => key.status === "active" && claimed.issuedAt < (key.created ?? ""));
  if (predates || claimed.issuer !== trust.issuer || claimed.epoch.treeSize <= (trust.site?.size ?? 0)) return;
  throw new Refusal("SUCCESSION_UNPROVEN", `Key ${short(token.kid)} is not among the trusted keys, and a credential cannot show that it is their successor. Check its bundle.json.`, true);
}

/** @param {any} s a snapshot @param {string} kid of its signer */
async function checkCommitments(s, kid) {
  const { snapshotHash, ...rest } = s;
  const { passport, reputation, reputationProofs, evidence, networkValue, policyVersions: policies } = s;
  const parts = { passportHash: passport, reputationRoot: { reputation, reputationProofs }, evidenceRoot: { evidence, networkValue }, snapshotHash: rest };
  for (const [name, part] of Object.entries(parts)) need(s[name] === (await hash(canonical(part))), "COMMITMENT_MISMATCH", `Its ${name} is not the hash of what it commits to.`);
  /** @param {any} coverage @param {any[]} list */
  const covers = ({ included, total, complete }, list) => included === list.length && included <= Math.min(50, total) && complete === (included === total);
  const agrees = s.keyId === kid && passport.agentPublicId === s.agentPublicId && reputation.overall.samples === reputationProofs.coverage.total &&
    reputation.policyVersion === policies.reputation && networkValue.policyVersion === policies.networkValue &&
    covers(reputationProofs.coverage, reputationProofs.proofs) && covers(evidence.coverage, evidence.receipts) &&
    covers(reputation.domainCoverage, reputation.domains) && covers(networkValue.sourceCoverage, networkValue.sources);
  need(agrees, "INCONSISTENT", "Members of the snapshot contradict each other.");
  return `All four hashes of snapshot ${short(s.snapshotId)} hold; the whole is ${short(snapshotHash)}.`;
}

/** Checks one merkleProof by itself. @param {any} proof */
export async function checkProof(proof) {
  const holds = /^[0-9a-f]{64}$/.test(proof.receiptId) && (await includes(headOf(proof), await leafOf(proof.receiptId, proof.subject), proof.leafIndex, proof.hashes));
  need(holds, "BAD_PROOF", `The proof of leaf ${proof.leafIndex} does not lead to its root.`);
}

/** Returns the outcome's receipt that a proof is for. @param {any} event */
export async function openEvent({ receipt: envelope, merkleProof: proof }) {
  const receipt = await openReceipt(envelope);
  need(receipt.id === proof.receiptId && receipt.payload.subject === proof.subject && receipt.payload.receipt_type === "outcome", "BAD_PROOF", "An outcome is not the one that is proven.");
  await checkProof(proof);
  return receipt;
}

/** @param {Context} c @param {any} s @returns {Promise<any[]>} the payloads of its outcomes */
async function checkProofs({ report, ring }, s) {
  const kids = new Set();
  for (const item of [...s.evidence.receipts, ...s.reputationProofs.proofs]) {
    need(item.merkleProof.subject === s.agentPublicId && same(headOf(item.merkleProof), headOf(s.epoch)), "BAD_PROOF", "A proof is about another subject or epoch.");
    await checkProof(item.merkleProof);
    if (item.keyId && !item.signedByRevokedKey && !/revocation/.test(item.receiptType)) kids.add(item.keyId);
  }
  const events = [];
  for (const event of s.reputationProofs.proofs) {
    const receipt = await openEvent(event);
    const { issuer, outcome, outcome_jws: jws, signer_key: key, subject } = receipt.payload;
    need(issuer === s.issuer && outcome.registry === issuer && outcome.subject === subject && outcome.signer !== subject, "BAD_PROOF", "An outcome is for another registry or subject.");
    kids.add((await ring.signerOf(receipt)).kid);
    const signed = openJWS(attach(jws, canonical(outcome)), "passport-outcome");
    need(signed.kid === (await keyID(key)) && (await signed.signedBy(key)), "BAD_SIGNATURE", "An outcome is not as its agent signed it.");
    events.push(receipt.payload);
  }
  await report.run("key", () => ring.keys.forEach((key) => kids.has(key.kid) && needUnrevoked(key)));
  return events;
}

/** @param {Context} c @param {any} s @param {any[]} events */
function checkTotals({ report }, s, events) {
  /** @type {{proofs: any[], coverage: any}} */
  const { proofs, coverage } = s.reputationProofs;
  const deltas = proofs.map((p) => [p.delta, p.domainDelta]);
  /** @param {unknown} holds */
  const must = (holds) => need(holds, "AGGREGATE_MISMATCH", "A delta or a total does not follow from the outcomes.");
  must(new Set(events.map(({ outcome }) => `${outcome.signer} ${outcome.outcomeId}`)).size === events.length);
  must(proofs.every((p, i) => i === 0 || p.merkleProof.leafIndex > proofs[i - 1].merkleProof.leafIndex));
  if (!coverage.complete) {
    must(events.every((event, i) => deltas[i].every((d) => d >= Math.min(0, pointsOf(event)) && d <= Math.max(0, pointsOf(event)))));
    return report.skip("totals", `It proves ${coverage.included} of ${coverage.total} outcomes, so its totals are the registry's word.`, "PARTIAL_COVERAGE");
  }
  must(same(addUp(events, s.policyVersions), { deltas, reputation: s.reputation, networkValue: s.networkValue }));
  return events.length ? "Every outcome is here, and they give these totals." : "It has no outcome, and claims no score.";
}

/** @param {Context} c @param {any} bundle with its credential, its JWS, or both */
export async function checkSnapshot(c, bundle) {
  const { report, ring, trust } = c;
  let /** @type {any} */ s, /** @type {any} */ key, /** @type {any} */ text;
  const signed = (await report.run("key", () => ring.follow((report.keyEvents = bundle.keyEvents ?? [])))) && (await report.run("signature", async () => {
    if (!bundle.snapshot) doubtSuccessor(c, bundle);
    ({ key, text } = await (bundle.jws ? openSigned(ring, bundle.jws, "snapshot") : openSigned(ring, bundle.credential, "credential")));
    s = bundle.jws ? parse(text) : parse(text).credentialSubject.snapshot;
    need(!bundle.snapshot || canonical(bundle.snapshot) === text, "PAYLOAD_MISMATCH", "The snapshot shown is not the one that was signed.");
    return "The snapshot is as it was signed, for this purpose.";
  })) && (await report.run("form", () => {
    need(s.context === "PASSPORT_TRUST_SNAPSHOT_V1" && s.snapshotVersion === 1 && s.passportVersion === "0.1", "UNSUPPORTED_VERSION", "This page reads snapshotVersion 1.");
    need(canonical(parse(text)) === text && s.epoch.checkpoint, "MALFORMED", "What was signed is not a snapshot in RFC 8785 form.");
    return "It is strict JSON, and what is signed has one RFC 8785 form.";
  }));
  if (!signed) return;
  const epoch = headOf(s.epoch);
  await report.run("identity", () => {
    need(s.issuer === trust.issuer, "WRONG_ISSUER", `It was issued by ${s.issuer}, not ${trust.issuer}.`);
    need(s.agentPublicId === (trust.subject ?? s.agentPublicId), "WRONG_SUBJECT", `It is about ${s.agentPublicId}.`);
    return `It is about ${s.agentPublicId}, from ${s.issuer}.`;
  });
  const known = await report.run("totals", () => needKnown(s.policyVersions));
  const inTerm = await report.run("key", async () => {
    const proof = bundle.finalTreeProof;
    needUnrevoked(key);
    need(!(s.issuedAt < key.created) && !(s.issuedAt > key.retired), "OUTSIDE_KEY_TERM", "It claims a time outside its key's term.");
    need(!proof || key.final, "INCONSISTENT", "There is a proof for the final tree of a key that has not retired.");
    if (key.final) report.warnings.push({ code: "KEY_RETIRED", message: "Whoever kept a retired key could sign a snapshot of an old epoch, so prefer the current one." });
    return checkTerm(key, proof ? (final) => grewFrom(final, epoch, proof) : byTiles(epoch, trust.readTile));
  });
  const whole = await report.run("commitments", () => checkCommitments(s, key.kid));
  await report.run("signature", async () => {
    if (!bundle.credential) return;
    const credential = await openSigned(ring, bundle.credential, "credential");
    const page = `${s.issuer}/e/${s.agentPublicId}/`;
    const want = {
      "@context": ["https://www.w3.org/ns/credentials/v2", "https://www.w3.org/ns/credentials/undefined-terms/v2"], type: ["VerifiableCredential", "TrustPassportCredential"],
      id: `${page}snapshots/${s.snapshotId}.json`, issuer: s.issuer, validFrom: s.issuedAt, credentialSubject: { id: page, snapshot: s },
    };
    need(credential.key === key && credential.text === canonical(want), "CREDENTIAL_MISMATCH", "The credential is not that of this snapshot.");
  });
  const sealed = await report.run("checkpoint", async () => {
    const { head, key: sealer } = await ring.openCheckpoint(s.epoch.checkpoint, s.issuer);
    need(sealer === key && head.size === epoch.size && head.root === epoch.root, "BAD_CHECKPOINT", "The checkpoint is not that of the snapshot's epoch and key.");
    if (inTerm) report.heads.push(epoch);
    return `A trusted key signed the log's tree of size ${head.size}.`;
  });
  if (!sealed) return;
  /** @type {any[]} */
  let events = [];
  const proven = await report.run("inclusion", async () => ((events = await checkProofs(c, s)), "Each receipt is in the tree that the checkpoint signs."));
  if (proven && whole && known && (await report.run("totals", () => checkTotals(c, s, events)))) {
    report.standing = ofSnapshot(s);
    for (const result of s.passport.engine?.results ?? []) report.claims.push(resultWords({ ...result, benchmark: result.benchmarkId }));
    const { score, samples } = s.reputation.overall;
    report.claims.push(`${s.agentPublicId} has ${samples ? `a score of ${score}, from ${samples} signed outcome${samples > 1 ? "s" : ""}` : "no outcome recorded about it"}, as of epoch ${s.epoch.epochId}.`);
  }
  const { anchor } = bundle;
  if (!anchor) {
    report.skip("rekor", "It is not externally anchored.", "NOT_ANCHORED");
    return report.skip("time", "Without an anchor, its times are the registry's own claim.");
  }
  await checkAnchor(report, async () => {
    only(anchor, "checkpoint kid hashes anchor");
    const head = parseCheckpoint(`${anchor.checkpoint}\n`, "BAD_ANCHOR");
    need(head.origin === originOf(s.issuer) && (await grewFrom(head, epoch, anchor.hashes)), "BAD_ANCHOR", "The anchored checkpoint is not proven to extend the snapshot's epoch.");
    return { anchor: anchor.anchor, artifact: head.body, key: ring.get(anchor.kid) };
  }, trust.root);
}
