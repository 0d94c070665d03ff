// Derives, from files that have been verified, the facts that a passport's page must show. A page marks
// each with the attribute data-fact. The words are those of the templates.
import { dayOf, shownEvidence } from "./standing.js";

/** @import { JSONObject, Standing } from "./formats.js" */

/**
 * @typedef {object} Fact
 * @property {string} selector It finds the elements that state the fact.
 * @property {string} label
 * @property {string[]} signed What was signed. The page must have each, and nothing else.
 * @property {string[]} [alsoTrue] The page may say one of these in place of the only signed value.
 * @property {boolean} [mayRepeat] The page may state the only signed value in several places.
 * @property {(shown: string) => string} [reduce] It leaves the part of the page's words that is compared.
 */

const notKnown = "Not known";

/** @param {string} name @param {string} label @param {string[]} signed @param {Partial<Fact>} more @returns {Fact} */
export function fact(name, label, signed, more = {}) {
  return { selector: `[data-fact=${name}]`, label, signed, ...more };
}

/** @param {string | null | undefined} value */
function ifAny(value) {
  return value ? [value] : [];
}

/** @param {string[] | undefined} list */
function listWords(list) {
  return list?.length ? list.join(", ") : "none";
}

/**
 * @param {JSONObject} passport @param {Standing} standing
 * @param {boolean} isUnobserved The page says that the registry has stopped observing, which nothing signs.
 * @returns {Fact[]}
 */
export function factsOfPassport(passport, standing, isUnobserved) {
  const common = [
    { selector: "h1", label: "The subject", signed: [standing.subject] },
    fact("state", "What was established", [standing.words], { alsoTrue: isUnobserved ? ["No longer observed"] : [] }),
    proofFact(passport),
  ];
  switch (passport.kind) {
    case "service":
      return [...common, ...serviceFacts(passport, standing.latest ?? {}, isUnobserved), ...packageFacts(passport)];
    case "engine":
      return [...common, ...engineFacts(passport)];
    case "agent":
      return [...common, ...agentFacts(passport.agent)];
    default:
      return [...common, fact("changed", "Whether it has changed", [notKnown])];
  }
}

/** @param {JSONObject} passport */
function proofFact(passport) {
  const { newest, round } = shownEvidence(passport);
  const ofRound = round ? ` The last check is a later round, which is ${round.proof_status}.` : "";
  const signed = `Signed by the registry; ${newest.proof_status}.${ofRound}`;
  const reduce = (/** @type {string} */ shown) => {
    const sentences = shown.replace(/ Check it yourself$/, "");
    return isAnchored(newest) ? sentences.replace(/: existed by [\d-]+ [\d:]+ UTC/, "") : sentences;
  };
  return fact("proof", "How it is proven", [signed], { reduce });
}

/** @param {JSONObject} evidence */
function isAnchored(evidence) {
  return Boolean(evidence.transparency_anchor || evidence.checkpoint_anchor);
}

/**
 * Names the answers at the top of a page that a passport has too few receipts to prove.
 * @param {JSONObject} passport
 */
export function uncomparedWords(passport) {
  /** @type {Record<string, string>} */
  const byKind = {
    service: "when the service was first seen, whether it had a breaking change before its last change, " +
      "or what older releases changed",
    engine: passport.results?.some(isStale) ? "when or how the engine has changed" : "whether the engine has changed",
    agent: "whether the agent's registration has changed",
  };
  const answers = byKind[passport.kind];
  return [
    answers ? `In “Has it changed?”, it was not checked ${answers}: a passport has only the newest receipts.` : "",
    isAnchored(shownEvidence(passport).newest) ? "The time after “existed by” was not compared." : "",
    "The page's history was not compared.",
  ].join(" ").replace(/ +/g, " ").trim();
}

/** These are the other sentences that a service's page may have in “Has it changed?”. */
export const sentencesOnChange = [
  /^Has it changed\?$/,
  /^(No observation counts|Nothing that it listed is stored), so there is nothing to compare\.$/,
  /^Its interface has never been read, so there is nothing to compare\.$/,
  /^It was first observed( at this address)? on [\d-]+, and last read on [\d-]+\.$/,
  /^Older releases differ: \S+ had (\w+|(\d+ (breaking|needs review|non-breaking|informational)(, )?)+)\.$/,
  /^It last had a breaking change (in release \S+,|that was) (published|observed) on ([\d-]+|an unknown day)\.$/,
  new RegExp(String.raw`^Changes before [\d-]+ are not known: a revoked key signed observations of that time\.` +
    String.raw`( No change was seen from then to [\d-]+\.)?$`),
  /^Nothing is known of the time since [\d-]+\.$/,
];

/** @param {JSONObject} observation @returns {Fact[]} */
function signInFacts({ observer, protocols }) {
  /** @type {JSONObject[]} */
  const attempts = protocols ?? [];
  const authorizations = attempts.flatMap(({ authorization }) => authorization ?? []);
  const rows = (/** @type {(string[] | undefined)[]} */ lists) => lists.filter((list) => list?.length).map(listWords);
  const asked = authorizations.map(({ challengeScopes, scopesSupported }) => challengeScopes ?? scopesSupported);
  return [
    fact("credentials", "How it was observed", [`${observer?.authenticated ? "with" : "without"} credentials`]),
    fact("granted", "The scopes granted", rows([observer?.scopes])),
    fact("issuers", "Where it signs in", rows(authorizations.map(({ issuers }) => issuers))),
    fact("asked", "The scopes asked for", rows(asked)),
  ];
}

/**
 * @param {JSONObject} passport @param {JSONObject} latest It is the newest observation.
 * @param {boolean} isUnobserved
 * @returns {Fact[]}
 */
function serviceFacts(passport, latest, isUnobserved) {
  const { subject, inspectedAt, lastChange, lastMove, capabilities, fingerprints } = passport;
  const isListed = Boolean(latest.inventory_hash);
  const hasCounts = isListed && !isUnobserved && capabilities.length > 0;
  const moved = lastMove && `Its address changed on ${dayOf(lastMove.inspectedAt)}, from ${addressOf(lastMove.from)}.`;
  return [
    fact("address", "The address", [addressOf(subject)], { reduce: withoutQuotes }),
    { selector: ".answers time.age", label: "The day of the last check", signed: [dayOf(inspectedAt)] },
    fact("checked", "The time of the last check", [`${dayOf(inspectedAt)} ${inspectedAt.slice(11, 19)} UTC`]),
    fact("counts", "The number of items", hasCounts ? [String(capabilities.length)] : [], { reduce: sumOfNumbers }),
    changeFact(passport, isListed),
    fact("comparison", "The last change", lastChange ? [countWords(lastChange.comparison.counts)] : []),
    fact("moved", "The move", ifAny(moved), { reduce: (shown) => withoutQuotes(shown).split(" The two were")[0] }),
    fact("fingerprint", "The fingerprint", [fingerprints.passport.value]),
    ...signInFacts(latest),
  ];
}

/**
 * A page knows of receipts under revoked keys, which a passport leaves out, so it may always say that it
 * does not know of a change.
 * @param {JSONObject} passport @param {boolean} isListed
 */
function changeFact({ lastChange, lastMove, package: release }, isListed) {
  const label = "Whether it has changed";
  if (lastChange) {
    const when = lastChange.release ? `in release ${lastChange.release}` : `on ${dayOf(lastChange.inspectedAt)}`;
    return fact("changed", label, [`Yes, ${when}`]);
  }
  if (!isListed) {
    return fact("changed", label, [notKnown]);
  }
  if (lastMove) {
    return fact("changed", label, ["No change seen since it moved"], { alsoTrue: [notKnown] });
  }
  const alsoTrue = release ? [notKnown, "No change seen since it was added"] : [notKnown];
  return fact("changed", label, ["No change seen"], { alsoTrue });
}

/** @param {JSONObject} passport */
function packageFacts({ package: release }) {
  return [
    fact("release", "The release", ifAny(release?.version), { mayRepeat: true }),
    fact("status", "The release's status", release && release.status !== "listed" ? [release.status] : []),
    fact("integrity", "The release's digest", ifAny(release?.integrity)),
  ];
}

/** @param {JSONObject} target */
function addressOf({ inputUrl = "", command = [], args = [] }) {
  const purl = /^pkg:(\w+)\/(.+)$/.exec(inputUrl);
  const words = purl ? [`${purl[1]}:${decodeURIComponent(purl[2])}`, ...args] : [inputUrl, ...command];
  return withoutQuotes(words.join(" ").trim());
}

/**
 * A page quotes a command for the shell.
 * @param {string} text
 */
function withoutQuotes(text) {
  return text.replace(/['\\]/g, "");
}

/** @param {string} text */
function sumOfNumbers(text) {
  return String((text.match(/\d+/g) ?? []).reduce((sum, number) => sum + Number(number), 0));
}

/** @param {Record<string, number>} counts */
function countWords({ breaking, indeterminate, nonBreaking, informational }) {
  const byClass = { breaking, "needs review": indeterminate, "non-breaking": nonBreaking, informational };
  return Object.entries(byClass).flatMap(([words, count]) => (count > 0 ? `${count} ${words}` : [])).join(", ");
}

/** @param {JSONObject} passport @returns {Fact[]} */
function engineFacts(passport) {
  const { engine, owner, strategy, capabilities } = passport.manifest.document;
  /** @type {JSONObject[]} */
  const results = passport.results;
  const headings = results.map(({ lifecycle, tier, market, benchmark_id: benchmark }) => {
    const result = `${tier} on ${market}${benchmark ? ` (${benchmark})` : ""}`;
    return lifecycle === "CURRENT" ? result : `Was ${result} ${lifecycle}`;
  });
  const facts = [
    fact("name", "The name and version", [`${engine.name}, version ${engine.version}`]),
    fact("description", "The description", [engine.description ?? ""]),
    fact("owner", "The owner", [owner.display_name ?? ""]),
    fact("markets", "The markets", [listWords(strategy.markets)]),
    fact("tools", "The tools", [listWords(capabilities.tools)]),
    // A page leaves the label off a current result if the engine has since been rejected, or is not observed.
    fact("result", "A result", headings, { reduce: (shown) => shown.replace(/ CURRENT$/, "") }),
    fact("result-proof", "How a result is proven", results.map(({ proof_status: status }) => status)),
    fact("labels", "A result's labels", results.map(({ trust_labels: labels }) => labels.join(" ") || "none")),
  ];
  // A passport has only the newest exams, so it shows a change only while a result is stale.
  if (results.some(isStale)) {
    facts.push(fact("changed", "Whether it has changed", ["Yes"], { reduce: (shown) => shown.split(",")[0] }));
  }
  return facts;
}

/** @param {JSONObject} result */
function isStale({ lifecycle }) {
  return lifecycle === "STALE";
}

/** @param {JSONObject} agent @returns {Fact[]} */
function agentFacts({ name, owner, domains, keys }) {
  return [
    fact("name", "The name", ifAny(name)),
    fact("owner", "The owner", ifAny(owner), { mayRepeat: true }),
    fact("domains", "The domains", [listWords(domains)]),
    fact("key", "A key", keys.map((/** @type {JSONObject} */ { kid }) => kid)),
  ];
}

/** @param {JSONObject} reputation It is from a signed snapshot. @param {boolean} isAgent @returns {Fact[]} */
export function factsOfReputation({ overall, domains }, isAgent) {
  const scores = overall.samples > 0 ? [{ domain: "Overall", ...overall }, ...domains] : [];
  const rows = scores.map(({ domain, score, samples, successes, partials, failures, knownOwners }) => {
    return [domain, score, samples, successes, partials, failures, knownOwners].join(" | ");
  });
  return [
    fact("scores", "A row of scores", rows),
    fact("score", "The score", isAgent && overall.samples > 0 ? [String(overall.score)] : []),
  ];
}
