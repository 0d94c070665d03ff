// Compares the tools and documents on a service's page with its signed inventory.
import { identityOf, itemsOf, selfDescription } from "../inventory/items.js";
import { encode, joinNonEmpty } from "../inventory/values.js";
import { fact } from "./facts.js";
import { parseJSON } from "./json.js";
import { visibleElements } from "./page.js";

/** @import { Item } from "../inventory/items.js" */
/** @import { JSONObject } from "./formats.js" */
/** @import { PageComparison } from "./page.js" */

// These are the words of item.html and site.js that come from no signed value.
const wordsOfEveryItem = [
  /^Parameter ?Type ?Description$/,
  "Full definition",
  "Link",
  "It takes more than is listed here. The full definition has the rest.",
  "Note: it refers to something that was not read.",
  /^First seen (on|in)( release)? \S+; (last changed (on|in)( release)? \S+|no change seen since)\.$/,
];

/** @param {PageComparison} comparison @param {JSONObject} passport */
export function compareInventory(comparison, passport) {
  /** @type {JSONObject[]} */
  const parts = passport.parts;
  const instructions = parts.map((part) => part.server?.instructions?.value).filter((value) => value);
  const facts = [
    fact("identity", "A server's name", parts.map(identityOf).filter((identity) => identity !== "")),
    fact("says", "What a document says", parts.flatMap(selfDescription)),
  ];
  // Instructions that are not a string have no one spelling to compare.
  if (instructions.every((value) => typeof value === "string")) {
    facts.push(fact("instructions", "The instructions to models", instructions));
  }
  facts.forEach((one) => comparison.compare(one, document, true));

  const items = new Map(itemsOf(passport).map((item) => [item.anchor, item]));
  const missing = new Set(items.values());
  for (const shown of visibleElements(".item")) {
    const item = items.get(shown.id);
    if (item) {
      missing.delete(item);
      compareItem(comparison, item, shown);
    } else {
      comparison.differ(shown.querySelector("code") ?? shown, "An item", undefined);
    }
  }
  missing.forEach(({ name }) => comparison.omit("An item", name, true));
  visibleElements(".index").forEach((index) => compareIndex(comparison, items, index));
}

/** @param {PageComparison} comparison @param {Map<string, Item>} items By anchor. @param {Element} index */
function compareIndex(comparison, items, index) {
  const unlisted = new Set(visibleElements(".item", index.closest(".listing") ?? index).map(({ id }) => items.get(id)));
  for (const entry of visibleElements("li", index)) {
    const item = items.get(entry.querySelector("a")?.hash.slice(1) ?? "");
    unlisted.delete(item);
    const hints = item?.hints.slice(0, 1) ?? [];
    comparison.compare({ selector: "a", label: "A name in the index", signed: item ? [item.name] : [] }, entry);
    comparison.compare({ selector: ".hint", label: "A hint in the index", signed: hints }, entry);
  }
  comparison.refuseOtherWords(index, "The index", []);
  for (const item of unlisted) {
    if (item) {
      comparison.lack(index, "The index", item.name);
    }
  }
}

/** @param {PageComparison} comparison @param {Item} item @param {Element} shown */
function compareItem(comparison, { capability, name, title, description, hints, parameters }, shown) {
  const rows = parameters.map((row) => [
    joinNonEmpty(" ", row.name, row.required ? "required" : ""),
    joinNonEmpty(" ", row.type, row.limits),
    row.description,
  ].join(" | "));
  const facts = [
    { selector: ":scope > summary > code", label: "An item's name", signed: [name] },
    { selector: ".title", label: `The title of ${name}`, signed: title ? [title] : [] },
    { selector: ".description", label: `The description of ${name}`, signed: description ? [description] : [] },
    { selector: ".hint", label: `A hint of ${name}`, signed: hints },
  ];
  facts.forEach((one) => comparison.compare(one, shown));
  const table = { selector: "tbody tr", label: `A parameter of ${name}`, signed: rows };
  comparison.compare(table, shown, true);

  compareDefinition(comparison, capability, shown);
  comparison.refuseOtherWords(shown, `What is said of ${name}`, [...wordsOfEveryItem, ...remarksOn(capability)]);
}

/** @param {PageComparison} comparison @param {JSONObject} capability @param {Element} shown */
function compareDefinition(comparison, { protocolKey, definition, definitionText }, shown) {
  // On a large service's page, site.js fills this one element from passport.json whenever it is opened.
  if (document.getElementById("definition") instanceof HTMLTemplateElement) {
    const loaded = shown.querySelector(":scope > details.raw code");
    if (loaded) {
      comparison.compared.add(loaded);
    }
    return;
  }
  const place = { selector: ".raw code", label: `The definition of ${protocolKey}` };
  if (definition === undefined) {
    comparison.compare({ ...place, signed: definitionText ? [definitionText] : [] }, shown);
    return;
  }
  const alsoTrue = ["too long to show; it is in passport.json"];
  comparison.compare({ ...place, signed: [encode(definition)], alsoTrue, reduce: compact }, shown);
}

/**
 * Returns the sentences that item.html may write of this capability alone.
 * @param {JSONObject} capability
 */
function remarksOn({ notes, app, payment }) {
  return [
    ...(notes ?? []).map((/** @type {string} */ note) => `Note: ${note}.`),
    ...(app ? [/^It declares the MCP App .+, which was not fetched\.$/] : []),
    ...(payment ? [/^It declares payment: .+\. Prices are not recorded\.$/] : []),
  ];
}

/**
 * Gives JSON one spelling, whatever its layout and escapes. Any other text is returned as it is.
 * @param {string} text
 */
function compact(text) {
  try {
    return encode(parseJSON(text));
  } catch {
    return text;
  }
}
