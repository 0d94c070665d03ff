// The front page's search. It loads its files when the reader first uses it.
import { foreign, hint, link, make } from "../inventory/element.js";
import { anchorOf, finderOf, fold, Index } from "./match.js";
import { wordsOf } from "./words.js";

/** @import { Query, Row, Tool } from "./match.js" */

const siteRoot = new URL("..", import.meta.url);
const maxSubjectsShown = 100;
// When tools match too, a long list of passports would push them out of sight.
const maxSubjectsAboveTools = 10;
const maxToolsShown = 50;
const excerptLength = 200;

/** @param {string} id */
function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} path */
async function fetchJSON(path) {
  const response = await fetch(new URL(path, siteRoot), { cache: "no-cache" });
  if (!response.ok) {
    throw new Error(`${path} did not load`);
  }
  return response.json();
}

class Search {
  /** @type {Index | undefined} */
  index;
  /** @type {"idle" | "loading" | "loaded" | "failed"} */
  status = "idle";
  unfilteredItems = [...byID("subjects").children];
  unfilteredCount = byID("count").textContent;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
  }

  /** Loads the subjects and then the tools, and shows what matches as each file comes. */
  async load() {
    if (this.status === "loading" || this.status === "loaded") {
      return;
    }
    this.status = "loading";
    try {
      const index = new Index(await fetchJSON("search.json"));
      this.index = index;
      this.show();
      /** @type {string[]} */
      const files = await fetchJSON("search/index.json");
      await Promise.all(files.map(async (file) => {
        index.addTools(await fetchJSON(file));
        this.show();
      }));
      this.status = "loaded";
    } catch {
      // The next key press tries again.
      this.status = "failed";
    }
    this.show();
  }

  get fields() {
    const all = [...new FormData(this.form)].map(([name, value]) => [name, String(value).trim()]);
    return new URLSearchParams(all.filter(([, value]) => value !== ""));
  }

  run() {
    const { fields } = this;
    history.replaceState(null, "", fields.size > 0 ? `?${fields}` : location.pathname);
    this.load();
    this.show();
  }

  show() {
    const { fields } = this;
    const isFiltered = fields.size > 0;
    const words = wordsOf(fold(fields.get("q") ?? ""));
    for (const unfiltered of document.querySelectorAll("#news, #pager")) {
      unfiltered.toggleAttribute("hidden", isFiltered);
    }
    byID("found").hidden = words.length === 0 || !this.index;
    byID("count").classList.toggle("loading", isFiltered && !this.index && this.status === "loading");
    byID("tool-count").classList.toggle("loading", this.status === "loading");

    if (!isFiltered) {
      // Putting the same rows back would take the focus from one of them.
      if (byID("subjects").firstElementChild !== this.unfilteredItems[0]) {
        byID("subjects").replaceChildren(...this.unfilteredItems);
      }
      byID("count").textContent = this.unfilteredCount;
    } else if (this.index) {
      this.showMatches(this.index, { words, kind: fields.get("kind") ?? "", state: fields.get("state") ?? "" });
    } else {
      byID("subjects").replaceChildren();
      const failure = "The list could not be searched: search.json did not load.";
      byID("count").textContent = this.status === "failed" ? failure : "Loading the list…";
    }
  }

  /** @param {Index} index @param {Query} query */
  showMatches(index, query) {
    const { subjects, tools } = index.find(query);
    const limit = tools.length > 0 ? maxSubjectsAboveTools : maxSubjectsShown;
    byID("count").textContent = `${subjects.length} of ${index.rows.length} match${shownPart(subjects.length, limit)}.`;
    byID("subjects").replaceChildren(...subjects.slice(0, limit).map(renderRow));

    const matching = tools.length === 1 ? "1 tool matches" : `${tools.length} tools match`;
    const sentences = {
      idle: "",
      loading: `Loading the tools… ${matching} so far.`,
      loaded: `${matching}${shownPart(tools.length, maxToolsShown)}.`,
      failed: `Not every tool could be searched, because a file did not load. Of the others, ${matching}.`,
    };
    byID("tool-count").textContent = sentences[this.status];
    byID("tools").replaceChildren(...tools.slice(0, maxToolsShown).map((tool) => renderTool(tool, query.words)));
  }
}

/** @param {number} count @param {number} limit */
function shownPart(count, limit) {
  return count > limit ? `; here are the first ${limit}` : "";
}

/** @param {string} slug */
function passportURL(slug) {
  return new URL(`e/${slug}/index.html`, siteRoot).href;
}

/** @param {Row} row */
function renderRow(row) {
  const item = document.importNode(/** @type {HTMLTemplateElement} */ (byID("row")).content, true);
  /** @type {Record<string, string>} */
  const classes = { state: `state ${row.tone}`, change: row.changeTone };
  for (const slot of item.querySelectorAll("[data-slot]")) {
    const name = slot.getAttribute("data-slot") ?? "";
    slot.textContent = row[name];
    slot.className = classes[name] ?? slot.className;
  }
  item.querySelector("a")?.setAttribute("href", passportURL(row.slug));
  return item;
}

/** @param {Tool} tool @param {string[]} words */
function renderTool(tool, words) {
  const name = link(`${passportURL(tool.slug)}#${anchorOf(tool)}`, make("code", "", foreign(tool.name)));
  const item = make("li", "", name, " ", make("span", "kind", `in ${tool.slug}`), " ");
  if (tool.hint) {
    item.append(hint(tool.hint));
  }
  item.append(make("p", "", foreign(excerptOf(tool, words))));
  return item;
}

/**
 * Returns the start of a description, or the part around the first word if that comes later.
 * @param {Tool} tool @param {string[]} words
 */
function excerptOf({ description, text, nameText }, words) {
  const inDescription = words.map(finderOf).find((find) => find(nameText) < 0 && find(text) >= 0);
  const at = inDescription?.(text) ?? 0;
  const isLate = at > excerptLength / 2 && at < description.length;
  const start = isLate ? description.lastIndexOf(" ", at - excerptLength / 4) + 1 : 0;
  const excerpt = description.slice(start, start + excerptLength).toWellFormed().replace(/[\n\t ]+/g, " ");
  return `${start > 0 ? "…" : ""}${excerpt}${start + excerptLength < description.length ? "…" : ""}`;
}

/**
 * Fills the form from a link. A choice that nothing has any longer is added, so that it matches nothing
 * and not everything.
 * @param {HTMLFormElement} form
 */
function restore(form) {
  const linked = new URLSearchParams(location.search);
  for (const name of ["q", "kind", "state"]) {
    const value = linked.get(name);
    const field = form[name];
    if (!value) {
      continue;
    }
    field.value = value;
    if (field instanceof HTMLSelectElement && field.value !== value) {
      field.add(new Option(value, value, false, true));
    }
  }
}

/** @param {HTMLFormElement} form */
export function setUpSearch(form) {
  const search = new Search(form);
  form.addEventListener("input", () => search.run());
  form.addEventListener("focusin", () => search.load());
  form.addEventListener("submit", (event) => event.preventDefault());
  restore(form);
  // The reader may also have typed while this code was loading.
  if (search.fields.size > 0) {
    search.run();
  }
}
