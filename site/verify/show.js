// Shows a report. Its first lines have the subject's standing, and what failed or is not settled.
import { isAdverse, standingWords } from "./standing.js";
import { knownIssuer, load, namedIssuer } from "./storage.js";

/** @import { Report } from "./report.js" */

const maxTextLength = 500;
const maxDifferencesShown = 8;

// These characters are invisible, or can break a line or reverse its direction.
const hiddenCharacters = /[\p{C}\p{Zl}\p{Zp}\p{DI}]/gu;

const verdictWords = {
  valid: "The signatures hold",
  invalid: "Not valid",
  unknown: "Not all of it could be checked",
};

/**
 * Makes an element. Its text may come from a file, so that is never read as HTML, and hides nothing.
 * @param {string} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  for (const child of children) {
    made.append(typeof child === "string" ? child.slice(0, maxTextLength).replace(hiddenCharacters, spellOut) : child);
  }
  return made;
}

/** @param {string} character */
function spellOut(character) {
  const codePoint = character.codePointAt(0) ?? 0;
  return `<U+${codePoint.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/** @param {HTMLElement} output @param {Report} report @param {string} scope It says what was checked. */
export function showReport(output, report, scope) {
  const lines = leadingLines(report).map((line) => {
    return element("p", /REVOKED|REJECTED/.test(line) ? "failed-text" : "", line);
  });
  const rows = report.rows.map(({ title, status, detail }) => {
    const mark = element("span", `status ${status.replace(" ", "-")}`, status);
    return element("li", "", mark, element("strong", "", title), element("span", "quiet", detail));
  });
  // The other warnings are the details of their checks.
  const warnings = report.warnings.filter(({ code }) => code === "KEY_RETIRED");

  const subject = report.standing?.subject ?? report.subject;

  output.dataset.verdict = report.verdict;
  output.replaceChildren(
    ...(subject ? [element("p", "subject", subject)] : []),
    heading(report),
    ...lines,
    ...listDifferences(report),
    element("p", "quiet", scope),
    element("ul", "checks", ...rows),
    ...warnings.map(({ message }) => element("p", "alert", message)),
    trustNote(),
  );
}

/** @param {Report} report */
function listDifferences({ differences }) {
  const items = differences.slice(0, maxDifferencesShown).map((difference) => element("li", "", difference));
  if (differences.length > items.length) {
    items.push(element("li", "", `There are ${differences.length - items.length} more.`));
  }
  return items.length > 0 ? [element("ul", "differences", ...items)] : [];
}

/** @param {Report} report */
function heading({ standing, verdict, failures }) {
  const isLogAtFault = failures.some(({ code }) => code === "FORKED_LOG" || code === "SHORTENED_LOG");
  const isPageAtFault = failures.some(({ code }) => code === "PAGE_DIFFERS");
  let words = verdictWords[verdict];
  if (isLogAtFault) {
    words = "This registry's log was rewritten or cut short";
  } else if (isPageAtFault) {
    words = "This page does not show what was signed";
  }
  const adverse = standing !== undefined && isAdverse(standing);
  const made = element("h2", adverse ? "failed-text" : "", words);
  if (standing && (adverse || isPageAtFault || verdict === "valid")) {
    made.prepend(element("span", "", `${standingWords(standing)}. `));
  }
  return made;
}

/**
 * Returns the first failure, or else the open questions, or else what the file says.
 * @param {Report} report
 */
function leadingLines(report) {
  const lines = [];
  if (knownIssuer() !== namedIssuer) {
    lines.push(`This page names the issuer ${namedIssuer}, but this browser knows the site as ${knownIssuer()} ` +
      "and checked it as that. The Verify page can forget what it knows.");
  }
  if (report.verdict === "invalid") {
    lines.push(report.failures[0].message);
  } else if (report.verdict === "unknown") {
    lines.push(...report.questions.map(({ message }) => message));
  } else {
    if (report.isSuperseded) {
      lines.push("This file is genuine, but out of date. The site's passport says:");
    }
    lines.push(...(report.standing?.engine?.lines ?? []), ...report.claims);
    if (report.standing?.isComplete === false) {
      lines.push("The passport is not proven complete, so it may leave out a later receipt, such as a revocation.");
    }
  }
  return [...new Set(lines)];
}

/** Says how much of the check rested on this same site. */
function trustNote() {
  const keys = load("keys")
    ? "It was checked against the keys that you pinned."
    : "The keys came from this same site, so this shows only that the site agrees with itself.";
  const code = load("root")
    ? "This site served the code that checked it."
    : "This site served the code that checked it, and any key of Rekor's.";
  const link = element("a", "", "Pin keys");
  link.setAttribute("href", new URL("index.html#pin", import.meta.url).href);
  return element("p", "quiet", `${keys} ${code} For an independent check, use the passport command. `, link);
}
