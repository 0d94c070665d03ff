// Shows a report. Its first lines have the lifecycle, and all that failed or is not settled.
import { isTakenBack, lifecycleWords } from "./standing.js";
import { knownIssuer, load, namedIssuer } from "./storage.js";

/** @typedef {import("./report.js").Report} Report */

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), className && { className });
  /** @param {string} c */
  const spell = (c) => `<U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
  element.append(...children.map((child) => (typeof child === "string" ? child.slice(0, 500).replace(/[\p{C}\p{Zl}\p{Zp}\p{DI}]/gu, spell) : child)));
  return element;
}

/** @param {Report} report */
function verdictWords(report) {
  if (report.failures.some(({ code }) => code.endsWith("_LOG"))) return "This registry's log is not the one it was";
  return { valid: "The signatures hold", invalid: "Not valid", unknown: "Not all of it could be checked" }[report.verdict];
}

/** @param {HTMLElement} out @param {Report} report @param {string} what was checked */
export function show(out, report, what) {
  const { standing, verdict } = report;
  const takenBack = standing && isTakenBack(standing.lifecycle);
  const heading = make("h2", takenBack ? "failed-text" : "", verdictWords(report));
  if (standing && (takenBack || verdict === "valid")) heading.prepend(make("span", "", `${lifecycleWords(standing)}. `));
  const findings = report.failures.length ? report.failures.slice(0, 1) : report.questions;
  const lines = [...new Set(verdict === "valid" ? report.claims : findings.map(({ message }) => message))];
  if (knownIssuer() !== namedIssuer) {
    lines.unshift(`This page names the issuer ${namedIssuer}, but this browser knows the site as ${knownIssuer()} and checked it as that. The Verify page can forget what it knows.`);
  }
  const rows = report.rows.map(({ title, status, detail }) =>
    make("li", "", make("span", `status ${status.replace(" ", "-")}`, status), make("strong", "", title), make("span", "quiet", detail)));
  const keys = load("keys") ? "It was checked against the keys that you pinned." : "The keys came from this same site, so this shows only that the site agrees with itself.";
  const code = `This site served the code that checked it${load("root") ? "" : ", and any key of Rekor's"}. For a check that owes it nothing, use the passport command.`;
  out.dataset.verdict = verdict;
  out.replaceChildren(
    heading,
    ...lines.map((line) => make("p", /REVOKED|REJECTED/.test(line) ? "failed-text" : "", line)),
    make("p", "quiet", what),
    make("ul", "checks", ...rows),
    ...report.warnings.filter(({ code }) => code === "KEY_RETIRED").map(({ message }) => make("p", "alert", message)),
    make("p", "quiet", `${keys} ${code} `, Object.assign(make("a", "", "Pin keys"), { href: new URL("index.html#pin", import.meta.url).href })));
}
