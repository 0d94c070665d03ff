// What scripts add to pages that read in full without them.
"use strict";

/**
 * A subject in search.json. `text` is added here, and is what a query is matched against.
 * @typedef {Record<string, string>} Row
 */

/**
 * A tool or another item in a service's passport.json.
 * @typedef {{digest: string, definition?: unknown, definitionText?: string}} Capability
 */

const siteRoot = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
const maxMatchesShown = 100;
const millisecondsPerDay = 24 * 60 * 60 * 1000;

/** @param {string} selector @param {ParentNode} parent */
function select(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} parent */
function selectAll(selector, parent = document) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

function addCopyButtons() {
  // A screen reader announces what this says.
  const status = document.createElement("p");
  status.className = "unseen";
  status.role = "status";
  document.body.append(status);
  if (!navigator.clipboard) {
    return;
  }

  for (const source of selectAll(".hash, pre.commands")) {
    const text = source.textContent ?? "";
    const button = document.createElement("button");
    button.type = "button";
    button.className = "copy";
    button.textContent = "Copy";
    button.ariaLabel = source.matches("pre") ? "Copy these commands" : `Copy ${text.slice(0, 12)} in full`;
    button.addEventListener("click", async () => {
      const outcome = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not copied");
      button.textContent = outcome;
      status.textContent = outcome;
      setTimeout(() => {
        button.textContent = "Copy";
      }, 1500);
    });
    const place = source.closest("a") ?? source;
    place.after(button);
  }
}

// A page is built without a clock, so only the browser can say how old it is.
function addAges() {
  for (const time of document.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    time.title = date.toString();
    const days = Math.floor((Date.now() - date.getTime()) / millisecondsPerDay);
    if (time.matches(".age") && days > 1) {
      const age = document.createElement("span");
      age.className = days > 7 ? "old" : "";
      age.textContent = ` (${days} days ago)`;
      time.after(age);
    }
  }
}

/** @param {string} text */
function foldForSearch(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @returns {Promise<Row[]>} */
async function fetchRows() {
  const response = await fetch(new URL("search.json", siteRoot));
  /** @type {Row[]} */
  const rows = await response.json();
  for (const row of rows) {
    row.text = foldForSearch([row.slug, row.kind, row.about, row.state, row.change, row.detail].join(" "));
  }
  return rows;
}

/** @param {Row[]} rows @param {URLSearchParams} query */
function findRows(rows, query) {
  const kind = query.get("kind");
  const state = query.get("state");
  const words = foldForSearch(query.get("q") ?? "").split(/\s+/);
  return rows.filter((row) => {
    const hasKind = !kind || row.kind === kind;
    const hasState = !state || row.state === state || row.change === state;
    return hasKind && hasState && words.every((word) => row.text.includes(word));
  });
}

/** @param {Row} row */
function renderRow(row) {
  const template = /** @type {HTMLTemplateElement} */ (select("#row"));
  const item = document.importNode(template.content, true);
  for (const slot of selectAll("[data-slot]", item)) {
    slot.textContent = row[slot.dataset.slot ?? ""];
  }
  select("a", item).setAttribute("href", new URL(`e/${row.slug}/index.html`, siteRoot).href);
  select("[data-slot=state]", item).className = `state ${row.tone}`;
  select("[data-slot=change]", item).className = row.changeTone;
  return item;
}

/** @param {HTMLFormElement} form */
function setUpSearch(form) {
  const list = select("#subjects");
  const count = select("#count");
  const pager = document.getElementById("pager");
  const unfilteredItems = [...list.children];
  const unfilteredCount = count.textContent;
  /** @type {Promise<Row[]> | undefined} */
  let loading;

  async function search() {
    loading ??= fetchRows();
    const rows = await loading.catch(() => undefined);
    if (!rows) {
      // The next key press tries again.
      loading = undefined;
      count.textContent = "The list could not be searched: search.json did not load.";
      return;
    }

    const fields = [...new FormData(form)].filter(([, value]) => value);
    const query = new URLSearchParams(fields.map(([name, value]) => [name, String(value)]));
    const isFiltered = fields.length > 0;
    history.replaceState(null, "", isFiltered ? `?${query}` : location.pathname);
    if (pager) {
      pager.hidden = isFiltered;
    }
    if (!isFiltered) {
      list.replaceChildren(...unfilteredItems);
      count.textContent = unfilteredCount;
      return;
    }

    const found = findRows(rows, query);
    const limit = found.length > maxMatchesShown ? `; here are the first ${maxMatchesShown}` : "";
    count.textContent = `${found.length} of ${rows.length} match${limit}.`;
    list.replaceChildren(...found.slice(0, maxMatchesShown).map(renderRow));
  }

  form.addEventListener("input", search);
  form.addEventListener("submit", (event) => event.preventDefault());

  // A link may carry a search.
  const linked = [...new URLSearchParams(location.search)].filter(([name]) => ["q", "kind", "state"].includes(name));
  for (const [name, value] of linked) {
    form[name].value = value;
  }
  if (linked.length > 0) {
    search();
  }
}

// The verifier is loaded only on the Verify page, or when the reader asks for it.
function setUpVerifier() {
  const output = select("#verdict");
  function explainFailure() {
    output.textContent = "The verifier did not load. It needs a web server, such as “passport serve”.";
  }
  if (document.getElementById("file")) {
    import("./verify/form.js").then(({ setUpForm }) => setUpForm(output), explainFailure);
  }
  const button = document.getElementById("verify");
  button?.addEventListener("click", () => {
    import("./verify/ui.js").then(({ verifySubject }) => verifySubject(output, button.dataset), explainFailure);
  });
}

// The page of a large service leaves each full definition to passport.json, and names it by its digest.
function addDefinitions() {
  /** @type {Promise<Capability[]> | undefined} */
  let loading;

  /** @param {string} digest */
  async function describe(digest) {
    loading ??= fetchCapabilities();
    const capabilities = await loading.catch(() => undefined);
    if (!capabilities) {
      // Opening a definition again tries again.
      loading = undefined;
      return "The definition could not be shown: passport.json did not load.";
    }
    const found = capabilities.find((capability) => capability.digest.startsWith(digest));
    if (!found) {
      return "This definition is not in passport.json, which is from another deployment. Reload the page.";
    }
    return escapeHidden(found.definitionText ?? JSON.stringify(found.definition, null, 2));
  }

  for (const item of selectAll("[data-digest]")) {
    const template = /** @type {HTMLTemplateElement} */ (select("#definition"));
    const details = /** @type {HTMLDetailsElement} */ (select("details", document.importNode(template.content, true)));
    details.addEventListener("toggle", async () => {
      if (details.open) {
        select("code", details).textContent = await describe(item.dataset.digest ?? "");
      }
    });
    item.append(details);
  }
}

/** @returns {Promise<Capability[]>} */
async function fetchCapabilities() {
  const response = await fetch("passport.json", { cache: "no-cache" });
  const passport = JSON.parse(await response.text(), keepNumber);
  return passport.capabilities ?? [];
}

/**
 * Keeps a number as the service spelt it, in a browser that can. Parsing alone would round it.
 * @param {string} _name @param {unknown} value @param {{source?: string}} [context]
 */
function keepNumber(_name, value, context) {
  return typeof value === "number" && context?.source ? /** @type {any} */ (JSON).rawJSON(context.source) : value;
}

/**
 * Writes each character that is invisible, or that can reverse a line, as JSON escapes it.
 * @param {string} text
 */
function escapeHidden(text) {
  return text.replace(/(?!\n)[\p{C}\p{Zl}\p{Zp}\p{DI}\u2800]/gu, (character) => {
    const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
    return units.map((unit) => `\\u${unit}`).join("");
  });
}

function unfoldForPrinting() {
  for (const details of selectAll("details:not(.raw)")) {
    details.setAttribute("open", "");
  }
}

for (const control of selectAll("[data-scripted]")) {
  control.hidden = false;
}
addCopyButtons();
addAges();
addDefinitions();
const searchForm = document.getElementById("search");
if (searchForm instanceof HTMLFormElement) {
  setUpSearch(searchForm);
}
setUpVerifier();
addEventListener("beforeprint", unfoldForPrinting);
