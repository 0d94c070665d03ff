// Derives an engine's results from its receipts, and puts them in words.
import { sha256Hex } from "./crypto.js";
import { engineMembers, needMembers, noResult, ofType, resultMembers } from "./display.js";
import { allowMembers, canonical } from "./json.js";
import { need } from "./report.js";
import { dayOf } from "./standing.js";

/** @import { EngineResults, JSONObject, Lifecycle, Receipt, Snapshot } from "./formats.js" */

/**
 * The newest exam on one benchmark.
 * @typedef {object} Result
 * @property {string} market
 * @property {string | null} benchmark
 * @property {string | null} tier It is null if a revoked key signed the exam.
 * @property {Lifecycle} lifecycle
 * @property {number} position It is greater for an exam that is later in the log.
 * @property {string} [at]
 */

const mostCurrentFirst = ["CURRENT", "STALE", "REVOKED"];

/** @param {JSONObject} passport @param {Receipt[]} receipts */
export async function checkEngine(passport, receipts) {
  allowMembers(passport, engineMembers);
  const manifestHash = receipts.findLast(({ payload }) => payload.manifest_hash)?.payload.manifest_hash;
  const manifest = passport.manifest.document;
  needMembers(passport, { manifest: { label: "SELF_DECLARED", hash: manifestHash, document: manifest } });
  need((await sha256Hex(canonical(manifest))) === manifestHash, "DISPLAY_MISMATCH",
    "The manifest is not the one whose hash was signed.");

  /** @type {JSONObject[]} */
  const shownResults = passport.results;
  const exams = ofType(receipts, "engine_verification").sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  needMembers({ results: shownResults.map((shown) => shown.receipt_id) }, { results: exams.map((exam) => exam.id) });

  const results = exams.map((exam, i) => {
    const { market, benchmark_id, tier, trust_labels, platform_observed_at: at } = exam.payload;
    const position = receipts.indexOf(exam);
    const lifecycle = lifecycleOf(exam, receipts.slice(position), manifestHash);
    allowMembers(shownResults[i], resultMembers);
    needMembers(shownResults[i], { market, benchmark_id, tier, trust_labels, lifecycle, signed_by_revoked_key: false });
    return { market, benchmark: benchmark_id, tier, lifecycle, position, at };
  });

  // The top level of a passport repeats the result that stands for the first declared market.
  const firstMarket = manifest.strategy.markets[0];
  const headline = headlineOf(results, firstMarket);
  const headlineIndex = results.findIndex((result) => result === headline);
  needMembers(passport, headline ? shownResults[headlineIndex] : { ...noResult, market: firstMarket });
  const rejection = leadingRejection(results, headline);
  return { ...describe(results, rejection), words: stateWords(rejection ?? headline) };
}

/**
 * Returns the words that head an engine's page.
 * @param {Result | undefined} leading
 */
function stateWords(leading) {
  if (!leading) {
    return "Not examined";
  }
  return leading.lifecycle === "CURRENT" ? leading.tier ?? "" : leading.lifecycle;
}

/**
 * Results are listed by market, and then from the earliest benchmark.
 * @param {Receipt} exam
 */
function sortKey({ payload }) {
  return [payload.market, payload.benchmark_as_of, payload.benchmark_id].join("\0");
}

/** @param {Receipt} exam @param {Receipt[]} receiptsSince @param {string} manifestHash @returns {Lifecycle} */
function lifecycleOf(exam, receiptsSince, manifestHash) {
  if (ofType(receiptsSince, "revocation").length > 0) {
    return "REVOKED";
  }
  return exam.payload.manifest_hash === manifestHash ? "CURRENT" : "STALE";
}

/**
 * Returns the result that stands for a market: that on its earliest benchmark, among the most current.
 * @param {Result[]} results @param {string} market
 */
function headlineOf(results, market) {
  const onMarket = results.filter((result) => result.market === market);
  onMarket.sort((a, b) => mostCurrentFirst.indexOf(a.lifecycle) - mostCurrentFirst.indexOf(b.lifecycle));
  return onMarket.at(0);
}

/**
 * Returns the rejection that is shown ahead of the headline, by the same rule as on an engine's page.
 * An engine is rejected for its tools, health or version, whatever the market. So a rejection on any
 * benchmark leads if it is newer than the headline, unless the headline is current and it is not.
 * @param {Result[]} results @param {Result | undefined} headline
 */
function leadingRejection(results, headline) {
  const rejections = results.filter(({ tier }) => tier === "REJECTED");
  rejections.sort((a, b) => b.position - a.position);
  return rejections.find(({ lifecycle, position }) => {
    if (!headline) {
      return true;
    }
    return lifecycle === headline.lifecycle ? position >= headline.position : lifecycle === "CURRENT";
  });
}

/**
 * Puts a snapshot's results in words. A snapshot does not say which market is the first, so a
 * rejection leads if it would with any of them first.
 * @param {Snapshot} snapshot
 */
export function describeSnapshot({ passport, evidence }) {
  /** @type {JSONObject[]} */
  const listed = passport.engine.results ?? [];
  const results = listed.map(({ market, benchmarkId, tier, lifecycle, receiptId }) => {
    // A snapshot lists only the newest receipts, so an exam that it does not list is older than those.
    const position = evidence.receipts.findIndex(({ merkleProof }) => merkleProof.receiptId === receiptId);
    return { market, benchmark: benchmarkId, tier, lifecycle, position, at: evidence.receipts[position]?.observedAt };
  });
  const leading = results.flatMap(({ market }) => leadingRejection(results, headlineOf(results, market)) ?? []);
  leading.sort((a, b) => b.position - a.position);
  return describe(results, leading.at(0));
}

/** @param {Result[]} results @param {Result | undefined} rejection @returns {EngineResults} */
function describe(results, rejection) {
  if (!rejection) {
    return { lines: results.map(resultWords) };
  }
  const lines = [resultWords(rejection)];
  for (const result of results.filter((other) => other !== rejection)) {
    const isRejectedSince = result.tier !== "REJECTED" && result.position < rejection.position;
    lines.push(resultWords(result) + (isRejectedSince ? " The engine was REJECTED after this exam." : ""));
  }
  // If the rejection is itself stale or revoked, that lifecycle heads the report, as it heads the page.
  if (rejection.lifecycle !== "CURRENT") {
    return { lines };
  }
  return { lines, rejection: `REJECTED as of ${dayOf(rejection.at)}` };
}

/** @param {Result} result */
function resultWords({ lifecycle, tier, market, benchmark }) {
  const words = `${tier ?? "No tier that counts"} on ${market} (${benchmark ?? "no benchmark"}).`;
  if (lifecycle === "STALE") {
    return `STALE, under an earlier manifest: ${words}`;
  }
  if (lifecycle === "REVOKED") {
    return `REVOKED by the registry: ${words}`;
  }
  return words;
}
