// Compares the tools and documents on a service's page with its signed inventory.
import { identityOf, itemsOf, selfDescription } from "../inventory/items.js";
import { encode, joinNonEmpty } from "../inventory/values.js";
import { fact } from "./facts.js";
import { parseJSON } from "./json.js";
import { visibleElements } from "./page.js";

/** @import { Item } from "../inventory/items.js" */
/** @import { JSONObject } from "./formats.js" */
/** @import { PageComparison } from "./page.js" */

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
  facts.forEach((one) => comparison.compare(one, document, comparison.isAbridged));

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
  if (!comparison.isAbridged) {
    missing.forEach(({ name }) => comparison.omit("An item", name));
  }

  for (const entry of visibleElements(".index li")) {
    const item = items.get(entry.querySelector("a")?.hash.slice(1) ?? "");
    const hints = item?.hints.slice(0, 1) ?? [];
    comparison.compare({ selector: "a", label: "A name in the index", signed: item ? [item.name] : [] }, entry);
    comparison.compare({ selector: ".hint", label: "A hint in the index", signed: hints }, entry, true);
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
  comparison.compare(table, shown, comparison.isAbridged);

  // A large service's page has no definitions of its own, and site.js loads them from passport.json.
  if (capability.definition !== undefined && !document.getElementById("definition")) {
    comparison.compare({
      selector: ".raw code",
      label: `The definition of ${name}`,
      signed: [encode(capability.definition)],
      alsoTrue: ["too long to show; it is in passport.json"],
      reduce: compact,
    }, shown);
  }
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
