// Finds the subjects and the tools that have every word of a query.
import { plainAnchor } from "../inventory/anchor.js";
import { stemOf } from "./words.js";

/**
 * A row of search.json. `text` is added here, and is what a query is matched against.
 * @typedef {Record<string, string>} Row
 */

/**
 * A tool, or another capability. `nameText` and `text` are what a query is matched against.
 * @typedef {object} Tool
 * @property {string} slug
 * @property {string} place It leads to the tool's anchor.
 * @property {string} name
 * @property {string} hint
 * @property {string} description
 * @property {string} nameText
 * @property {string} text
 */

/** @typedef {{slug: string, names: string, items: [string, string, string, string][]}} Entry */
/** @typedef {{words: string[], kind: string, state: string}} Query */

const breaking = "Changed: breaking";

/** @param {string} text */
export function fold(text) {
  return text.normalize("NFKC").toLowerCase();
}

/**
 * Returns where a word starts in a folded text, or -1. It passes over the end of a longer word, and a
 * word that is negated, so "breaking" is not in "non-breaking" and "destructive" not in "not destructive".
 * @param {string} text @param {string} word @param {(at: number) => boolean} [accepts]
 */
function findWord(text, word, accepts) {
  const isLatin = isLetter(word, 0);
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const isWithinWord = isLatin && isLetter(text, at - 1);
    const isNegated = text.endsWith("non-", at) || (at >= 4 && text.startsWith("not destructive", at - 4));
    if (!isWithinWord && !isNegated && (!accepts || accepts(at))) {
      return at;
    }
  }
  return -1;
}

/**
 * Returns a function that finds a word as findWord does, or the same word with another ending.
 * @param {string} word
 * @returns {(text: string) => number}
 */
export function finderOf(word) {
  if (!/^[a-z]+$/.test(word)) {
    return (text) => findWord(text, word);
  }
  const stem = stemOf(word);
  // A stem's last "i" may stand for a "y".
  const start = stem.replace(/(?<=...)i$/, "");
  return (text) => findWord(text, start, (at) => text.startsWith(word, at) || stemOf(wordAt(text, at)) === stem);
}

/** @param {string} text @param {number} start */
function wordAt(text, start) {
  let end = start;
  while (isLetter(text, end)) {
    end++;
  }
  return text.slice(start, end);
}

/** @param {string} text @param {number} index */
function isLetter(text, index) {
  const code = text.charCodeAt(index);
  return code >= "a".charCodeAt(0) && code <= "z".charCodeAt(0);
}

/** @param {Tool} tool */
export function anchorOf({ place, name }) {
  return place.startsWith("#") ? place.slice(1) : plainAnchor(place, name);
}

/** An Index is all that has been loaded so far. */
export class Index {
  /** @type {Map<string, Tool[]>} By slug. */
  toolsOf = new Map();
  /** @type {Map<string, string>} What each service calls itself, folded. */
  namesOf = new Map();

  /** @param {Row[]} rows */
  constructor(rows) {
    this.rows = rows;
    for (const row of rows) {
      row.identity = fold(`${row.slug} ${row.about}`);
      row.text = fold([row.identity, row.kind, row.state, row.change, row.break, row.detail].join(" "));
    }
  }

  /** @param {Entry[]} entries */
  addTools(entries) {
    for (const { slug, names, items } of entries) {
      this.namesOf.set(slug, fold(names));
      this.toolsOf.set(slug, items.map(([place, name, hint, description]) => ({
        slug,
        place,
        name,
        hint,
        description,
        // The words of a name like deleteFile are found too.
        nameText: fold(`${name} ${name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}`),
        text: fold(`${description} ${hint}`),
      })));
    }
  }

  /**
   * Returns what matches. Tools that have the words in their names come first. A word may also name a
   * tool's service, as in "github issue".
   * @param {Query} query
   */
  find({ words, kind, state }) {
    const subjects = [];
    /** @type {Tool[]} */
    const byName = [];
    /** @type {Tool[]} */
    const byDescription = [];
    for (const row of this.rows) {
      if ((kind && row.kind !== kind) || (state && !hasState(row, state))) {
        continue;
      }
      const names = this.namesOf.get(row.slug) ?? "";
      // A subject's words keep their endings, or "changed" would find "No change seen".
      if (words.every((word) => has(row.text, word) || has(names, word))) {
        subjects.push(row);
      }
      const others = words.filter((word) => !has(row.identity, word) && !has(names, word));
      const wanted = (others.length > 0 ? others : words).map(finderOf);
      for (const tool of wanted.length > 0 ? this.toolsOf.get(row.slug) ?? [] : []) {
        if (wanted.every((find) => find(tool.nameText) >= 0)) {
          byName.push(tool);
        } else if (wanted.every((find) => find(tool.nameText) >= 0 || find(tool.text) >= 0)) {
          byDescription.push(tool);
        }
      }
    }
    return { subjects, tools: byName.concat(byDescription) };
  }
}

/** @param {string} text @param {string} word */
function has(text, word) {
  return findWord(text, word) >= 0;
}

/**
 * A later change of another class does not take a service out of those that broke.
 * @param {Row} row @param {string} state
 */
function hasState(row, state) {
  return row.state === state || row.change === state || (state === breaking && Boolean(row.break));
}
