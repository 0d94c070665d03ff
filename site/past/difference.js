// Says where two inventories differ. It gives no difference a class, since it applies none of the rules.
import { itemsOf } from "../inventory/items.js";
import { encode, isObject, sortedNames, valueAt } from "../inventory/values.js";

/** @import { Item } from "../inventory/items.js" */
/** @import { JSONObject } from "../verify/formats.js" */

/** @typedef {{path: string, before: unknown, after: unknown}} Difference A side is undefined where it is absent. */

/**
 * What differs in one capability, or in what a part says of itself.
 * @typedef {object} Entry
 * @property {"only before" | "only after" | "different"} how
 * @property {string} name
 * @property {Item} [item]
 * @property {boolean} [isUncertain] The other side's list was not read whole, so it may have the item too.
 * @property {Difference[]} differences
 */

/** @param {JSONObject} before @param {JSONObject} after */
export function compareInventories(before, after) {
  const earlier = byKey(before);
  const later = byKey(after);
  /** @type {Entry[]} */
  const entries = [];
  for (const [key, item] of earlier) {
    if (!later.has(key)) {
      entries.push({ how: "only before", name: item.name, item, isUncertain: mayHave(after, item), differences: [] });
    }
  }
  for (const [key, item] of later) {
    if (!earlier.has(key)) {
      entries.push({ how: "only after", name: item.name, item, isUncertain: mayHave(before, item), differences: [] });
    }
  }
  let same = 0;
  for (const [key, { name, capability }] of later) {
    const old = earlier.get(key)?.capability;
    if (old?.digest === capability.digest) {
      same++;
    } else if (old) {
      entries.push({ how: "different", name, differences: differencesOf(contentOf(old), contentOf(capability), "") });
    }
  }
  return { entries, parts: compareParts(before.parts, after.parts), same };
}

/** @param {JSONObject} inventory */
function byKey(inventory) {
  return new Map(itemsOf(inventory).map((item) => {
    const { part, kind, protocolKey } = item.capability;
    return [JSON.stringify([part, kind, protocolKey]), item];
  }));
}

/** @param {JSONObject} capability */
function contentOf({ definition, definitionText }) {
  return definition ?? definitionText;
}

/** @param {JSONObject} inventory @param {Item} item */
function mayHave({ parts }, { capability }) {
  const part = parts.find((/** @type {JSONObject} */ { id }) => id === capability.part);
  const list = part?.inventories?.find((/** @type {JSONObject} */ { kind }) => kind === capability.kind);
  return list?.status !== "complete" && list?.status !== "not_advertised";
}

/** @param {JSONObject[]} before @param {JSONObject[]} after @returns {Entry[]} */
function compareParts(before, after) {
  /** @param {JSONObject[]} parts @param {string} id */
  function describe(parts, id) {
    const { status, revision, server, document } = parts.find((part) => part.id === id) ?? {};
    return {
      status,
      revision,
      identity: server?.identity?.value,
      capabilities: server?.capabilities?.value,
      instructions: server?.instructions?.value,
      document: document?.value,
    };
  }
  const ids = new Set([...before, ...after].map(({ id }) => id));
  return [...ids].flatMap((id) => {
    const differences = differencesOf(describe(before, id), describe(after, id), "");
    return differences.length > 0 ? { how: "different", name: id, differences } : [];
  });
}

/** @param {unknown} before @param {unknown} after @param {string} path @returns {Difference[]} */
function differencesOf(before, after, path) {
  if (isObject(before) && isObject(after)) {
    return sortedNames({ ...before, ...after }).flatMap((name) => {
      return differencesOf(valueAt(before, name), valueAt(after, name), path === "" ? name : `${path}.${name}`);
    });
  }
  return encode(before) === encode(after) ? [] : [{ path, before, after }];
}
