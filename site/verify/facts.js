// Derives, from files that have been verified, the facts that a passport's page must show. A page marks
// each with the attribute data-fact. The words are those of the templates.
import { dayOf } from "./standing.js";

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
    return `${lifecycle === "CURRENT" ? "" : "Was "}${tier} on ${market}${benchmark ? ` (${benchmark})` : ""}`;
  });
  const facts = [
    fact("name", "The name and version", [`${engine.name}, version ${engine.version}`]),
    fact("description", "The description", [engine.description ?? ""]),
    fact("owner", "The owner", [owner.display_name ?? ""]),
    fact("markets", "The markets", [listWords(strategy.markets)]),
    fact("tools", "The tools", [listWords(capabilities.tools)]),
    fact("result", "A result", headings),
    fact("labels", "A result's labels", results.map(({ trust_labels: labels }) => labels.join(" ") || "none")),
  ];
  // A passport has only the newest exams, so it shows a change only while a result is stale.
  if (results.some(({ lifecycle }) => lifecycle === "STALE")) {
    facts.push(fact("changed", "Whether it has changed", ["Yes"], { reduce: (shown) => shown.split(",")[0] }));
  }
  return facts;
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
