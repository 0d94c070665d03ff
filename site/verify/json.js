// Strict JSON and its RFC 8785 form. JSON.parse would let a repeated name hide another.
import { need, Refusal } from "./report.js";

/** A number whose spelling JavaScript would not give back. */
class Spelt {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** Decodes a file as people save it. @param {Uint8Array} bytes */
export function decode(bytes) {
  const encoding = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(bytes[0] << 8) | bytes[1]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replaceAll("\r\n", "\n");
  } catch {
    throw new Refusal("MALFORMED", "It is not UTF-8 text.");
  }
}

/** @param {string} text @returns {any} */
export function parse(text) {
  try {
    JSON.parse(text); // so that what follows meets only well-formed text
  } catch {
    throw new Refusal("MALFORMED", "It is not valid JSON.");
  }
  const tokens = /["[\]{}]|[^\s"[\]{},:]+/g;
  /** @param {number} depth @returns {any} */
  const read = (depth) => {
    const [token] = tokens.exec(text) ?? [""];
    if (token === "]" || token === "}") return undefined;
    if (token === '"') {
      const start = tokens.lastIndex - 1;
      while (text[tokens.lastIndex] !== '"') tokens.lastIndex += text[tokens.lastIndex] === "\\" ? 2 : 1;
      const string = JSON.parse(text.slice(start, ++tokens.lastIndex));
      need(string.isWellFormed(), "MALFORMED", "A string is not valid Unicode.");
      return string;
    }
    if (token !== "[" && token !== "{") {
      const value = JSON.parse(token);
      return String(value) === token ? value : new Spelt(token);
    }
    need(depth < 128, "MALFORMED", "It is nested more than 128 levels deep.");
    const all = token === "[" ? [] : Object.create(null);
    for (let item; (item = read(depth + 1)) !== undefined; ) {
      if (token === "[") all.push(item);
      else {
        need(!(item in all), "MALFORMED", `The name ${JSON.stringify(item.slice(0, 80))} is repeated.`);
        all[item] = read(depth + 1);
      }
    }
    return all;
  };
  return read(0);
}

/**
 * Returns the RFC 8785 form. With `exact`, numbers stay as they were written, as they do
 * in an inventory.
 * @param {any} value @returns {string}
 */
export function canonical(value, exact = false) {
  if (value instanceof Spelt || typeof value === "number") {
    const text = value instanceof Spelt ? value.text : String(value);
    need(exact || (/[.eE]/.test(text) ? Number.isFinite(+text) : Number.isSafeInteger(+text)), "MALFORMED", "A number is too large to sign.");
    return exact ? text : String(+text);
  }
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, exact))}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return `{${names.sort().map((name) => `${JSON.stringify(name)}:${canonical(value[name], exact)}`)}}`;
}

/** @param {any} a @param {any} b */
export const same = (a, b) => canonical(a, true) === canonical(b, true);

/** @param {any} object @param {string} allowed names, with spaces between */
export function only(object, allowed) {
  const extra = Object.keys(object).find((name) => !allowed.split(" ").includes(name));
  need(extra === undefined, "MALFORMED", `It has the unknown member ${JSON.stringify(extra?.slice(0, 80))}.`);
}
