// Shows an earlier state, or how two states differ, with the classes of a built page.
import { foreign, hint, make } from "../inventory/element.js";
import { identityOf, itemsOf, selfDescription } from "../inventory/items.js";
import { encode, isObject, sortedNames } from "../inventory/values.js";
import { compareInventories } from "./difference.js";
import { diffWords } from "./words.js";

/** @import { Item } from "../inventory/items.js" */
/** @import { Parameter } from "../inventory/parameters.js" */
/** @import { JSONObject } from "../verify/formats.js" */
/** @import { Difference, Entry } from "./difference.js" */

const maxEntriesShown = 1000;
const maxDifferencesShown = 200;

/** @param {JSONObject} inventory */
export function renderInventory(inventory) {
  const items = itemsOf(inventory);
  /** @type {JSONObject[]} */
  const parts = inventory.parts;
  const present = parts.filter(({ status }) => status !== "not_found" && status !== "not_detected");
  return present.map((part) => renderPart(part, items.filter(({ capability }) => capability.part === part.id)));
}

/** @param {JSONObject} part @param {Item[]} items */
function renderPart(part, items) {
  const name = part.id === "mcp" ? "MCP server" : foreign(part.id);
  const section = make("section", "declared", make("h3", "", name, " ", title(identityOf(part))));
  if (part.status !== "valid") {
    section.append(make("p", "warn", "It was not read in full: ", foreign(part.status.replaceAll("_", " ")), "."));
  }
  section.append(...selfDescription(part).slice(0, maxEntriesShown).map((value) => make("p", "", foreign(value))));
  const instructions = part.server?.instructions?.value;
  if (instructions) {
    section.append(folded("", "Instructions to models", make("p", "", foreign(String(instructions)))));
  }
  for (const [kind, ofKind] of Map.groupBy(items, ({ capability }) => capability.kind)) {
    const noun = kind.slice(kind.indexOf(".") + 1).replaceAll("_", " ");
    section.append(make("h4", "", `${noun[0].toUpperCase()}${noun.slice(1)}s `, title(String(ofKind.length))));
    section.append(...ofKind.slice(0, maxEntriesShown).map(renderItem), ...omitted(ofKind.length, maxEntriesShown));
  }
  return section;
}

/** @param {string} text */
function title(text) {
  return make("span", "title", foreign(text));
}

/** @param {number} count @param {number} limit */
function omitted(count, limit) {
  return count > limit ? [make("p", "alert", `${count - limit} more are not shown. The commands below show all.`)] : [];
}

/** @param {string} className @param {string} summary @param {Node} content */
function folded(className, summary, content) {
  return make("details", className, make("summary", "", summary), content);
}

/** @param {Item} item */
function renderItem({ name, hints, title: titleText, description, parameters, isCut, capability }) {
  const summary = make("summary", "", make("code", "", foreign(name)));
  summary.append(...hints.flatMap((words) => [" ", hint(words)]), " ", title(titleText));
  const details = make("details", "item", summary, make("p", "description", foreign(description)));
  if (parameters.length > 0) {
    const headings = ["Parameter", "Type", "Description"].map((heading) => make("th", "", heading));
    const head = make("thead", "", make("tr", "", ...headings));
    details.append(make("table", "", head, make("tbody", "", ...parameters.map(renderParameter))));
  }
  if (isCut) {
    details.append(make("p", "quiet", "It takes more than is listed here. The full definition has the rest."));
  }
  const definition = capability.definitionText ?? indent(capability.definition ?? null, "");
  details.append(folded("raw", "Full definition", make("pre", "", make("code", "", foreign(definition)))));
  return details;
}

/** @param {Parameter} parameter */
function renderParameter({ name, required, type, limits, description }) {
  return make("tr", "",
    make("td", "", make("code", "", foreign(name)), " ", required ? make("b", "", "required") : ""),
    make("td", "", foreign(type), " ", make("small", "", foreign(limits))),
    make("td", "", foreign(description)));
}

/**
 * Lays out JSON for people. JSON.stringify would round a large number.
 * @param {unknown} value @param {string} margin
 * @returns {string}
 */
function indent(value, margin) {
  const compact = encode(value);
  const inner = `${margin}  `;
  if (compact.length > 60 && Array.isArray(value)) {
    return `[\n${value.map((item) => inner + indent(item, inner)).join(",\n")}\n${margin}]`;
  }
  if (compact.length > 60 && isObject(value)) {
    const members = sortedNames(value).map((name) => `${inner}${encode(name)}: ${indent(value[name], inner)}`);
    return `{\n${members.join(",\n")}\n${margin}}`;
  }
  return compact;
}

/**
 * @param {JSONObject} before @param {JSONObject} after
 * @param {Record<Entry["how"], string>} labels They put each kind of entry in words.
 */
export function renderComparison(before, after, labels) {
  const { entries, parts, same } = compareInventories(before, after);
  const groups = Map.groupBy(entries, ({ how }) => how);
  const tally = Array.from(groups, ([how, group]) => `${group.length} ${labels[how]}`);
  const all = [...entries, ...parts];
  const cards = all.slice(0, maxEntriesShown).map((entry) => renderEntry(entry, labels[entry.how]));
  const summary = `Of its tools and other items: ${[...tally, `${same} the same`].join(", ")}.`;
  return [make("p", "", all.length > 0 ? summary : "The two list the same."), ...cards,
    ...omitted(all.length, maxEntriesShown)];
}

/** @param {Entry} entry @param {string} label */
function renderEntry({ name, item, isUncertain, differences }, label) {
  const heading = make("h3", "", make("span", "state", label), " ", make("code", "", foreign(name)));
  const card = make("div", "declared entry", heading);
  if (isUncertain) {
    card.append(make("p", "warn", "The other state's list was not read in full, so it may have this too."));
  }
  if (item) {
    const details = renderItem(item);
    details.setAttribute("open", "");
    card.append(details);
  }
  card.append(...differences.slice(0, maxDifferencesShown).map(renderDifference));
  card.append(...omitted(differences.length, maxDifferencesShown));
  return card;
}

/** @param {Difference} difference */
function renderDifference({ path, before, after }) {
  const list = make("dl", "difference", make("dt", "", "At"), make("dd", "", make("code", "", foreign(path || "all"))));
  if (typeof before === "string" && typeof after === "string" && `${before}${after}`.includes(" ")) {
    list.append(make("dt", "", "Words"), make("dd", "", ...markWords(before, after)));
    return list;
  }
  for (const [label, value] of [["Before", before], ["After", after]]) {
    const shown = value === undefined ? "absent" : make("pre", "", make("code", "", foreign(indent(value, ""))));
    if (shown instanceof HTMLElement) {
      shown.tabIndex = 0;
    }
    list.append(make("dt", "", String(label)), make("dd", "", shown));
  }
  return list;
}

/** @param {string} before @param {string} after */
function markWords(before, after) {
  const tags = { equal: "span", delete: "del", insert: "ins" };
  return diffWords(before, after).map(({ op, text }) => make(tags[op], "", foreign(text)));
}
