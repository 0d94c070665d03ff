// Compares what a passport's page shows with the signed files, which have been verified. Where the two
// differ, it marks the page and puts what was signed beside it.
import { factsOfPassport, factsOfReputation, sentencesOnChange, uncomparedWords } from "./facts.js";
import { notLoaded } from "./report.js";
import { element } from "./show.js";

/** @import { Fact } from "./facts.js" */
/** @import { JSONObject, Standing } from "./formats.js" */
/** @import { Report } from "./report.js" */

// A page cuts a text only after 48 KiB of HTML, which is never fewer characters than this.
const leastCutLength = 1000;
const cutMark = "\0";

/** A PageComparison gathers what a page has wrong, and what it lacks. */
export class PageComparison {
  /** @type {string[]} */
  differences = [];
  /** @type {string[]} */
  omissions = [];
  /** @type {string[]} What an abridged page lacks. */
  leftOut = [];
  /** @type {Set<Element>} */
  compared = new Set();
  /** Whether the page says that it shows only the start of each list. */
  isAbridged = visibleElements("[data-abridged]").length > 0;

  /** @param {Fact} fact @param {ParentNode} within @param {boolean} isList An abridged page may cut it. */
  compare({ selector, label, signed, alsoTrue = [], mayRepeat, reduce }, within = document, isList = false) {
    const unmatched = signed.map(asShown);
    const wrong = [];
    const elements = visibleElements(selector, within);
    for (const stated of elements) {
      this.compared.add(stated);
      const shown = reduce ? collapse(reduce(textOf(stated))) : textOf(stated);
      const at = alsoTrue.includes(shown) ? 0 : unmatched.findIndex((value) => isSame(shown, value));
      if (at >= 0) {
        unmatched.splice(at, 1);
      } else if (!mayRepeat || shown !== collapse(signed[0] ?? "")) {
        wrong.push(stated);
      }
    }
    for (const stated of wrong) {
      this.differ(stated, label, unmatched.shift() ?? (mayRepeat ? signed[0] : undefined));
    }
    unmatched.forEach((value) => this.omit(label, value, isList));
  }

  /**
   * Marks all words in an element that have not been compared, and that its template does not write.
   * @param {Element} within @param {string} label @param {(RegExp | string)[]} expected
   */
  refuseOtherWords(within, label, expected) {
    for (const node of [...within.childNodes]) {
      if (node instanceof Element && (this.compared.has(node) || node.matches(".signed"))) {
        continue;
      }
      const words = collapse(rawTextOf(node));
      const matches = (/** @type {RegExp | string} */ one) => {
        return typeof one === "string" ? isSame(words, asShown(one)) : one.test(words);
      };
      if (words === "" || expected.some(matches)) {
        continue;
      }
      if (!(node instanceof Element)) {
        const wrapper = element("span", "");
        node.replaceWith(wrapper);
        wrapper.append(node);
        this.differ(wrapper, label, undefined);
      } else if ([...node.querySelectorAll("*")].some((inner) => this.compared.has(inner))) {
        this.refuseOtherWords(node, label, expected);
      } else {
        this.differ(node, label, undefined);
      }
    }
  }

  /** @param {Element} stated @param {string} label @param {string | undefined} signed */
  differ(stated, label, signed) {
    const truth = signed === undefined ? "Nothing of the kind was signed." : `What was signed is “${signed}”.`;
    this.differences.push(`${label}: the page says “${start(textOf(stated))}”. ${truth}`);

    const correction = element("span", "signed");
    // The report cuts a long text, and this must have all of it.
    correction.append(...(truth.match(/[^]{1,200}/gu) ?? []).map((piece) => element("span", "", piece)));
    stated.classList.add("differs");
    if (stated instanceof HTMLTableRowElement) {
      stated.cells[stated.cells.length - 1]?.append(correction);
    } else {
      stated.after(correction);
    }
    stated.closest("details")?.setAttribute("open", "");
  }

  /**
   * Marks a list that passes for whole, and is not.
   * @param {Element} list @param {string} label @param {string} signed
   */
  lack(list, label, signed) {
    const truth = `${label} leaves out “${start(signed)}”, which was signed.`;
    this.differences.push(truth);
    list.append(element("li", "signed", truth));
  }

  /** @param {string} label @param {string} signed @param {boolean} isList An abridged page may cut it. */
  omit(label, signed, isList = false) {
    const lacking = isList && this.isAbridged ? this.leftOut : this.omissions;
    lacking.push(`${label}: the page does not show “${start(signed)}”, which was signed.`);
  }
}

/** @param {string} text */
function start(text) {
  return text.length > 120 ? `${text.slice(0, 120).toWellFormed()}…` : text;
}

/** @param {string} selector @param {ParentNode} within */
export function visibleElements(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((found) => !found.closest("[hidden], .unseen, #verdict"));
}

/** @param {string} signed */
function asShown(signed) {
  return collapse(signed.replaceAll("\0", "\uFFFD"));
}

/** @param {string} text */
function collapse(text) {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/**
 * Says whether a page's text is the signed one, but for the ends of long texts that it says it cut.
 * @param {string} shown @param {string} signed
 */
function isSame(shown, signed) {
  const pieces = shown.split(cutMark);
  const last = pieces.pop() ?? "";
  if (pieces.length === 0) {
    return shown === signed;
  }
  const hasPieces = pieces.every((piece) => piece.length >= leastCutLength && signed.includes(piece));
  return hasPieces && signed.startsWith(pieces[0]) && signed.endsWith(last);
}

/**
 * Returns the text that a reader sees in an element, with each invisible character back in its place.
 * @param {Element} stated
 */
function textOf(stated) {
  const parts = stated instanceof HTMLTableRowElement ? [...stated.cells] : [stated];
  return collapse(parts.map(rawTextOf).join(" | "));
}

/** @param {Node} node @returns {string} */
function rawTextOf(node) {
  if (!(node instanceof Element)) {
    return node instanceof Text ? node.data : "";
  }
  if (node.matches("[hidden], .unseen, button.copy")) {
    return "";
  }
  if (node.matches("br")) {
    return "\n";
  }
  const text = Array.from(node.childNodes, rawTextOf).join("");
  if (!node.matches(".point")) {
    return text;
  }
  const point = /^U\+(10[0-9A-F]{4}|[0-9A-F]{4,5})(?: × (\d{1,8}))?$/.exec(text);
  if (point) {
    return String.fromCodePoint(parseInt(point[1], 16)).repeat(Number(point[2] ?? 1));
  }
  return /^\d+ more characters? not shown$/.test(text) ? cutMark : text;
}

/** Takes away the marks of an earlier comparison. */
function clearMarks() {
  document.querySelectorAll(".signed").forEach((correction) => correction.remove());
  document.querySelectorAll(".differs").forEach((stated) => stated.classList.remove("differs"));
}

/**
 * @typedef {object} SignedFiles
 * @property {JSONObject} passport
 * @property {Standing} standing
 * @property {JSONObject} [reputation] It is absent if the subject has no current snapshot.
 */

/**
 * Adds the comparison to a report. What differs is a failure only if the page claims to be made from
 * these very files, since a cache can hold a page that was true.
 * @param {Report} report @param {SignedFiles} signed
 * @param {{isUnobserved: boolean, isOfSameFiles: boolean}} page
 */
export async function checkPage(report, { passport, standing, reputation }, { isUnobserved, isOfSameFiles }) {
  clearMarks();
  const comparison = new PageComparison();
  for (const fact of factsOfPassport(passport, standing, isUnobserved)) {
    comparison.compare(fact);
  }
  for (const fact of reputation ? factsOfReputation(reputation, passport.kind === "agent") : []) {
    comparison.compare(fact);
  }
  if (passport.kind === "service") {
    const { compareInventory } = await import("./listing.js").catch(notLoaded);
    compareInventory(comparison, passport);
    for (const box of visibleElements(".answers section:has([data-fact=changed])")) {
      comparison.refuseOtherWords(box, "Whether it has changed", sentencesOnChange);
    }
  }

  const { differences, omissions, leftOut, compared } = comparison;
  report.differences = [...differences, ...omissions, ...leftOut];
  report.skip("rest", uncomparedWords(passport));
  if (differences.length > 0 && isOfSameFiles) {
    report.fail("page", "PAGE_DIFFERS", "The signed files are valid, but this page says something else.");
  } else if (differences.length + omissions.length > 0) {
    report.doubt("page", "PAGE_NOT_COMPARED", isOfSameFiles
      ? "This page lacks some of what was signed, or its template does not mark it, so that could not be compared."
      : "This page differs from the signed files that the site has now.");
  } else if (leftOut.length > 0) {
    report.skip("page", `The page says that it is abridged, and lacks ${leftOut.length} of the signed facts. ` +
      "Those that it shows are as signed.");
  } else if (!reputation && visibleElements("[data-fact=scores], [data-fact=score]").length > 0) {
    report.skip("page", "Its scores have no current snapshot to be compared with. Its other facts are as signed.");
  } else {
    report.pass("page", `The ${compared.size} facts that were compared are as signed.`);
  }
}
