// Opens an earlier state of a service, or compares two. The address says which, as ?at=STATE or as
// ?from=STATE&to=STATE, where a state is named by the start of its receipt's id.
import { foreign, link, make } from "../inventory/element.js";

/** @typedef {{ref: string, label: string, seen: string, hash: string, objects: string[]}} State */

const slug = document.querySelector("h1")?.textContent ?? "";

/** @param {string} id */
function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns the states that have an inventory, newest first, as the page's table lists them.
 * @returns {State[]}
 */
function listedStates() {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("tr[data-hash]")]);
  const rowsByLabel = Map.groupBy(rows, (row) => row.dataset.label);
  return rows.map(({ id, dataset: { label = "", seen = "", hash = "", objects = "" } }) => {
    const ref = id.replace("state-", "");
    const isShared = rowsByLabel.get(label)?.length !== 1;
    return { ref, label: isShared ? `${label} (${ref.slice(0, 6)})` : label, seen, hash, objects: objects.split(" ") };
  });
}

// Most of the viewer is loaded only when the reader asks for a state, which keeps the page light.
async function loadViewer() {
  const [objects, render] = await Promise.all([import("./objects.js"), import("./render.js")]);
  return { ...objects, ...render };
}

/** @param {string} command */
function commandNote(command) {
  return [make("code", "", command), " (", link("#commands", "how to run it"), ")"];
}

/** @param {State} state */
async function viewState({ ref, label, seen, hash, objects }) {
  const { readInventory, renderInventory } = await loadViewer();
  const inventory = await readInventory(objects, hash);
  return [
    make("h2", "", "What it offered: ", foreign(label)),
    make("p", "note",
      `It was observed on ${seen.slice(0, 10)}. Your browser built this from the stored data, which has the hash ` +
      "that this page gives, and checked no signature. For that, use ", ...commandNote(`passport show ${slug}@${ref}`),
      ". ", link("index.html", "The passport"), " has the current state."),
    ...renderInventory(inventory),
  ];
}

/** @param {State} from @param {State} to */
async function viewComparison(from, to) {
  const { readInventory, renderComparison } = await loadViewer();
  const [before, after] = await Promise.all([from, to].map(({ objects, hash }) => readInventory(objects, hash)));
  const labels = { "only before": `only in ${from.label}`, "only after": `only in ${to.label}`, different: "changed" };
  return [
    make("h2", "", "From ", foreign(from.label), " to ", foreign(to.label), " ", make("span", "tag", "not signed")),
    make("p", "note",
      "Your browser worked this comparison out, and nobody signed it. It shows what differs, and not whether " +
      "that breaks a caller. For verdicts, use ",
      ...commandNote(`passport diff ${slug}@${from.ref} ${slug}@${to.ref}`), "."),
    ...renderComparison(before, after, labels),
  ];
}

/**
 * Returns what the address asks for.
 * @param {State[]} states @param {HTMLFormElement} form
 */
async function viewAddress(states, form) {
  const asked = new URLSearchParams(location.search);
  /** @param {string} name */
  function stateNamed(name) {
    const state = states.find(({ ref }) => ref === asked.get(name));
    if (!state) {
      throw new Error("This page lists no such state.");
    }
    return state;
  }
  if (asked.has("at")) {
    return viewState(stateNamed("at"));
  }
  if (!asked.has("from") && !asked.has("to")) {
    return [];
  }
  const from = stateNamed("from");
  const to = stateNamed("to");
  form.from.value = from.ref;
  form.to.value = to.ref;
  return viewComparison(from, to);
}

/** @param {HTMLFormElement} form */
export function setUpViewer(form) {
  const states = listedStates();
  const output = byID("past");
  const progress = byID("progress");
  /** @type {string | undefined} */
  let shownSearch;

  async function show() {
    const { search } = location;
    if (search === shownSearch) {
      return;
    }
    shownSearch = search;
    output.replaceChildren();
    progress.className = "quiet loading";
    progress.textContent = "Loading…";
    const view = await viewAddress(states, form).catch((/** @type {Error} */ error) => error);
    if (search !== shownSearch) {
      return; // The reader has asked for something else since.
    }
    if (view instanceof Error) {
      shownSearch = undefined;
      progress.className = "alert";
      progress.textContent = `Nothing can be shown. ${view.message}`;
      form.scrollIntoView();
      return;
    }
    progress.className = "quiet";
    progress.textContent = "";
    output.replaceChildren(...view);
    if (view.length > 0) {
      form.scrollIntoView();
    }
  }

  for (const field of [form.from, form.to]) {
    field.append(...states.map(({ label, ref }) => new Option(label, ref)));
  }
  form.from.selectedIndex = Math.min(1, states.length - 1);
  form.hidden = states.length < 2;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    history.pushState(null, "", `?${new URLSearchParams({ from: form.from.value, to: form.to.value })}`);
    show();
  });
  addEventListener("popstate", show);
  show();
}
