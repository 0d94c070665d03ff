// Checks a passport.json, in these steps:
//
//   1. Bring the trusted keys up to date from its key events.
//   2. Check that one of those keys signed its checkpoint.
//   3. Check each receipt and its proofs (evidence.js), and that it is about the passport's subject.
//   4. Check that each round lists the observation that it confirms (round.js).
//   5. Check that no receipt is left out (complete.js).
//   6. Check that everything else in the file follows from those receipts (display.js).
//
// If a later release wrote part of the file, the last step is left out. The verdict is then invalid
// if another step fails, and is otherwise unknown.
import { checkComplete } from "./complete.js";
import { checkDisplay } from "./display.js";
import { checkEvidence, checkIssuer, checkLabels, evidenceMembers, mayFollow } from "./evidence.js";
import { sameJSON } from "./json.js";
import { checkTerm, followKeyEvents, isPrefixOf } from "./keys.js";
import { isOfFormat1 } from "./receipt.js";
import { need, notLoaded } from "./report.js";
import { checkConfirmation } from "./round.js";
import { slugOf, standingOfPassport } from "./standing.js";

/** @import { CheckedReceipt, Checkpoint, Context, Evidence, JSONObject } from "./formats.js" */
/** @import { PassportEvidence, Receipt, Trust } from "./formats.js" */

const newestVersion = 2;

/** @param {Context} context @param {JSONObject} passport */
export async function checkPassport(context, passport) {
  const { report, ring } = context;
  const version = passport.passport_version;
  need(Number.isInteger(version) && version >= 1, "MALFORMED", "Its passport_version is not a number from 1.");
  report.pass("form", "It is strict JSON, and what is signed has one RFC 8785 form.");
  if (version > newestVersion) {
    report.noteNewer(`passport_version ${version}`);
    report.hasNewerLayout = true;
  }

  const checked = await checkAllEvidence(context, passport);
  if (!checked) {
    report.cutShort(["identity", "key", "inclusion", "rekor", "time", "complete", "display"]);
    return;
  }
  await checkWitnesses(context, passport, checked);
  const isComplete = await checkComplete(context, passport, checked);
  if (report.isNewer) {
    report.cutShort(["display"]);
    return;
  }
  if (report.failures.length > 0) {
    return;
  }

  await report.run("display", async () => {
    [...checked.receipts, ...checked.rounds].forEach(checkLabels);
    need(version === leastVersion(passport, checked), "DISPLAY_MISMATCH",
      "Its passport_version does not follow from what it carries.");
    const ordered = putInLogOrder(checked.receipts, passport.log_order);
    const receipts = ordered.map(({ receipt }) => receipt);
    const { claims, engine } = await checkDisplay(passport, { receipts, rounds: checked.rounds, ring, isComplete });
    report.claims.push(...claims);
    const treeSize = checked.checkpoint?.head.size ?? 0;
    report.standing = { ...standingOfPassport(passport, ordered, engine), treeSize, isComplete };
    return "All that passport.json says follows from its receipts.";
  });
}

/** @param {Context} context @param {JSONObject} passport @param {PassportEvidence} checked */
async function checkWitnesses({ report, trust: { witnesses } }, passport, { receipts, rounds }) {
  if (!witnesses) {
    return;
  }
  await report.run("witnesses", async () => {
    const { checkOwnCheckpoint } = await import("./witness.js").catch(notLoaded);
    const isAllSealed = [...receipts, ...rounds].every(({ evidence }) => evidence.inclusion);
    return checkOwnCheckpoint(witnesses, passport.checkpoint, isAllSealed);
  });
}

/**
 * Takes the first four steps. It returns undefined unless every receipt is as it was signed.
 * @param {Context} context @param {JSONObject} passport
 * @returns {Promise<PassportEvidence | undefined>}
 */
async function checkAllEvidence(context, passport) {
  const { report, trust } = context;
  const keyEvents = await followKeyEvents(context, passport.key_events ?? []);
  if (!keyEvents) {
    return undefined;
  }
  keyEvents.forEach((event) => checkIssuer(context, event));

  const ownEvidence = evidenceIn(context, passport);
  /** @type {Evidence[]} */
  const roundEvidence = passport.rounds ?? [];
  need(passport.checkpoint || ![...ownEvidence, ...roundEvidence].some(({ inclusion }) => inclusion), "MALFORMED",
    "It has a proof with no checkpoint.");
  const checkpoint = await checkCheckpoint(context, passport.checkpoint);

  const receipts = await checkEach(context, ownEvidence, checkpoint);
  const rounds = await checkEach(context, roundEvidence, checkpoint);
  if (receipts.length < ownEvidence.length || rounds.length < roundEvidence.length) {
    return undefined;
  }
  for (const { receipt } of receipts) {
    await report.run("identity", () => checkSubject(trust, passport, receipt));
  }
  for (const round of rounds) {
    await report.run("inclusion", () => checkConfirmation(report, round, receipts));
  }
  return { keyEvents, checkpoint, receipts, rounds };
}

/**
 * Returns the subject's receipts with their proofs. Each kind of subject has its own place for them.
 * @param {Context} context @param {JSONObject} passport
 * @returns {Evidence[]}
 */
function evidenceIn({ report }, passport) {
  const { observations, agent, lifecycle_receipts: lifecycleReceipts } = passport;
  const plain = [...(observations ?? []), ...(agent?.receipts ?? []), ...(lifecycleReceipts ?? [])];
  for (const evidence of plain) {
    report.expectMembers(evidence, evidenceMembers);
  }

  // An engine's results have more members, which engine.js checks. The top level should repeat one
  // of them. If it does not, it is checked in its own right.
  /** @type {JSONObject[]} */
  const results = passport.results ?? [];
  const isRepeated = results.some((result) => {
    return Object.keys(result).every((name) => sameJSON(result[name], passport[name]));
  });
  const allResults = isRepeated ? results : [passport, ...results];
  return [...allResults.filter((result) => result.connection_receipt), ...plain];
}

/**
 * Returns the tree that a passport's checkpoint signs and the key that signed it, if that is a trusted key.
 * @param {Context} context @param {string | null} note
 */
async function checkCheckpoint({ report, ring, trust }, note) {
  if (!note) {
    report.skip("checkpoint", "Nothing is sealed yet.");
    return undefined;
  }
  /** @type {Checkpoint | undefined} */
  let checkpoint;
  await report.run("checkpoint", async () => {
    checkpoint = await ring.verifyCheckpoint(note, trust.issuer);
    const { head, key } = checkpoint;
    const isInTerm = await report.run("key", () => {
      return checkTerm(key, (finalTree) => isPrefixOf(head, finalTree, trust.readTile));
    });
    // What a key signs outside its term is not the registry's word, so it is no proof of a fork.
    if (isInTerm) {
      report.heads.push(head);
    }
    return `A trusted key signed the log's tree of size ${head.size}.`;
  });
  return checkpoint;
}

/**
 * Checks some receipts, and returns those that are as they were signed.
 * @param {Context} context @param {Evidence[]} allEvidence @param {Checkpoint} [checkpoint]
 */
async function checkEach(context, allEvidence, checkpoint) {
  const signed = [];
  for (const evidence of allEvidence) {
    const checked = await checkEvidence(context, evidence, checkpoint?.head);
    if (checked) {
      signed.push(checked);
    }
  }
  return signed;
}

/**
 * Checks that a receipt is about the passport's subject. Otherwise a genuine receipt about another
 * subject would do.
 * @param {Trust} trust @param {JSONObject} passport @param {Receipt} receipt
 */
function checkSubject(trust, passport, { subject, payload }) {
  const shown = slugOf(passport);
  const expected = trust.subject ?? shown;
  need(subject === shown && subject === expected, "WRONG_SUBJECT", `A receipt is about ${subject || "no subject"}.`);
  return `It is about ${subject}, from ${payload.issuer}.`;
}

/**
 * Returns the least passport_version that can hold all that a passport carries.
 * @param {JSONObject} passport @param {PassportEvidence} checked
 */
function leastVersion(passport, { keyEvents, receipts, rounds }) {
  const all = [...keyEvents, ...receipts.map(({ receipt }) => receipt)];
  return !passport.head && rounds.length === 0 && all.every(isOfFormat1) ? 1 : 2;
}

/**
 * Orders receipts by log_order, which must name each once and follow the proven indexes, with
 * unsealed receipts last. The order decides, for one, whether a revocation covers a result.
 * @param {CheckedReceipt[]} checked @param {string[]} logOrder
 */
function putInLogOrder(checked, logOrder) {
  need(checked.length > 0, "MALFORMED", "It has no receipt.");
  const message = "Its log_order is not the proven one.";
  /** @type {CheckedReceipt[]} */
  const ordered = [];
  for (const id of logOrder) {
    const next = checked.find(({ receipt }) => receipt.id === id);
    need(next && !ordered.includes(next), "DISPLAY_MISMATCH", message);
    const previous = ordered.at(-1);
    need(!previous || mayFollow(next, previous), "DISPLAY_MISMATCH", message);
    ordered.push(next);
  }
  need(ordered.length === checked.length, "DISPLAY_MISMATCH", message);
  return ordered;
}
