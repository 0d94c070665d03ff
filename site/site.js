// What scripts add to pages that read in full without them.
//
// Templates, edition 2.
"use strict";

/**
 * A tool or another item in a service's passport.json.
 * @typedef {{definition?: unknown, definitionText?: string}} Capability
 */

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

  for (const source of selectAll(".hash, .shell pre")) {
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

// On a phone, a list of tools is its own index: each is folded to its name and hints until it is opened.
function foldItems() {
  const isNarrow = matchMedia("(max-width: 46rem)").matches;
  for (const listing of selectAll(".listing:has(.index)")) {
    listing.classList.toggle("folded", isNarrow);
  }
  for (const item of selectAll(".folded .item")) {
    item.removeAttribute("open");
  }
  for (const item of selectAll(".item[id]")) {
    const link = document.createElement("a");
    link.className = "permalink";
    link.href = `#${item.id}`;
    link.textContent = "Link";
    link.ariaLabel = `Link to ${select("code", item).textContent}`;
    item.append(link);
  }
}

// Not every browser unfolds what a link leads to.
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const details = target?.closest("details");
  if (details && !details.open) {
    details.open = true;
    target?.scrollIntoView();
  }
}

// Search and the viewer of earlier states are loaded only on their own pages.
function setUpModules() {
  const search = document.getElementById("search");
  if (search instanceof HTMLFormElement) {
    import("./search/form.js").then(({ setUpSearch }) => setUpSearch(search), () => {
      select("#count").textContent = "Search did not load. It needs a web server, such as “passport serve”.";
    });
  }
  const compare = document.getElementById("compare");
  if (compare instanceof HTMLFormElement) {
    import("./past/viewer.js").then(({ setUpViewer }) => setUpViewer(compare), () => {
      select("#progress").textContent = "The viewer did not load. It needs a web server, such as “passport serve”.";
    });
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

// The page of a large service leaves each full definition to passport.json.
function addDefinitions() {
  const template = document.getElementById("definition");
  if (!(template instanceof HTMLTemplateElement)) {
    return;
  }
  /** @type {Promise<Map<string, Capability>> | undefined} */
  let loading;

  /** @param {string} anchor */
  async function describe(anchor) {
    loading ??= fetchCapabilities();
    const capabilities = await loading.catch(() => undefined);
    if (!capabilities) {
      // Opening a definition again tries again.
      loading = undefined;
      return "The definition could not be shown: passport.json did not load.";
    }
    const found = capabilities.get(anchor);
    if (!found) {
      return "This definition is not in passport.json, which is from another deployment. Reload the page.";
    }
    return escapeHidden(found.definitionText ?? JSON.stringify(found.definition, null, 2));
  }

  for (const item of selectAll(".item")) {
    // Verify compares no definitions on such a page, so it must show only those that are loaded here.
    selectAll(".raw", item).forEach((other) => other.remove());
    const details = /** @type {HTMLDetailsElement} */ (select("details", document.importNode(template.content, true)));
    details.addEventListener("toggle", async () => {
      if (details.open) {
        select("code", details).textContent = await describe(item.id);
      }
    });
    item.append(details);
  }
}

/**
 * Returns the capabilities by anchor. There are none if passport.json is not the one that the page shows.
 * @returns {Promise<Map<string, Capability>>}
 */
async function fetchCapabilities() {
  const { anchorsOf } = await import("./inventory/anchor.js");
  const response = await fetch("passport.json", { cache: "no-cache" });
  const passport = JSON.parse(await response.text(), keepNumber);
  if (passport.log_order.at(-1) !== select("#verify").dataset.receipt) {
    return new Map();
  }
  return new Map(anchorsOf(passport.capabilities).map((anchor, i) => [anchor, passport.capabilities[i]]));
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
foldItems();
revealTarget();
setUpModules();
setUpVerifier();
addEventListener("hashchange", revealTarget);
addEventListener("beforeprint", unfoldForPrinting);
