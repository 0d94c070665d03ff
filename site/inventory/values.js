// Reads JSON that a service wrote, in which any member may be missing or of any type.
import { RawNumber, serialize } from "../verify/json.js";

/** @import { JSONObject } from "../verify/formats.js" */

const maxValueLength = 80;

/** @param {unknown} value @returns {value is JSONObject} */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof RawNumber);
}

/** @param {any} value @param {string[]} path @returns {any} */
export function valueAt(value, ...path) {
  let found = value;
  for (const name of path) {
    const canHold = isObject(found) || (Array.isArray(found) && name !== "length");
    found = canHold && Object.hasOwn(found, name) ? found[name] : undefined;
  }
  return found;
}

/** @param {unknown} value @param {string[]} path */
export function textAt(value, ...path) {
  const found = valueAt(value, ...path);
  return typeof found === "string" ? found : "";
}

/** @param {unknown} value @param {string[]} path @returns {unknown[]} */
export function listAt(value, ...path) {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** @param {unknown} value @param {string[]} path */
export function objectAt(value, ...path) {
  const found = valueAt(value, ...path);
  return isObject(found) ? found : undefined;
}

/**
 * Returns an object's names in the order of their code points, as Go sorts them.
 * @param {JSONObject | undefined} object
 */
export function sortedNames(object) {
  // Moving the surrogates above all other code units turns the one order into the other.
  /** @param {string} name */
  const sortKey = (name) => name.replace(/[\ud800-\udbff]/g, "\uffff$&");
  return Object.keys(object ?? {}).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

/** @param {string} text */
export function cut(text, maxCharacters = maxValueLength) {
  const characters = [...text];
  return characters.length > maxCharacters ? `${characters.slice(0, maxCharacters).join("")}…` : text;
}

/** @param {string} separator @param {string[]} parts */
export function joinNonEmpty(separator, ...parts) {
  return parts.filter((part) => part !== "").join(separator);
}

/**
 * Writes a value as canonical JSON. A number gets its shortest spelling, unless that would round it.
 * @param {unknown} value
 */
export function encode(value) {
  return serialize(value, (text) => {
    const shortest = String(Number(text));
    return significantDigits(shortest) === significantDigits(text) ? shortest : text;
  });
}

/** @param {string} number */
function significantDigits(number) {
  return number.replace(/e.*|[-.]/gi, "").replace(/^0+|0+$/g, "");
}

/**
 * Writes a value as JSON. If that is long, it writes the start and says so.
 * @param {unknown} value
 */
export function showValue(value) {
  const encoded = encode(value);
  const { length } = [...encoded];
  return length > maxValueLength ? `${cut(encoded)} (cut from ${length} characters)` : encoded;
}
