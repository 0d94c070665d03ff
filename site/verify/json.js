// Strict JSON, and its canonical form (RFC 8785).
//
// JSON.parse alone will not do. It lets a repeated name hide an earlier member, so that two
// readers could see different things in one signed file, and it rounds numbers.
import { Failure, need, UnknownMember } from "./report.js";

const maxDepth = 128;

/** A RawNumber is a number whose spelling JavaScript would not give back, such as 1.0. */
export class RawNumber {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/**
 * Decodes a file as people save it: with or without a byte order mark, and with either line end.
 * @param {Uint8Array} bytes
 */
export function decodeText(bytes) {
  let encoding = "utf-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) {
    encoding = "utf-16le";
  } else if (bytes[0] === 0xfe && bytes[1] === 0xff) {
    encoding = "utf-16be";
  }
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replaceAll("\r\n", "\n");
  } catch {
    throw new Failure("MALFORMED", "It is not UTF-8 text.");
  }
}

/**
 * Parses JSON, and refuses repeated names, invalid Unicode and deep nesting.
 * @param {string} text
 * @returns {any}
 */
export function parseJSON(text) {
  try {
    JSON.parse(text);
  } catch {
    throw new Failure("MALFORMED", "It is not valid JSON.");
  }
  const parser = new Parser(text);
  return parser.readValue(parser.nextToken(), 0);
}

/** A Parser reads text that JSON.parse has accepted, so it can pass over commas and colons. */
class Parser {
  // A token is a bracket, the opening quote of a string, or a whole number, boolean or null.
  tokens = /["[\]{}]|[^\s"[\]{},:]+/g;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  nextToken() {
    return this.tokens.exec(this.text)?.[0] ?? "";
  }

  /** @param {string} token @param {number} depth @returns {unknown} */
  readValue(token, depth) {
    if (token === '"') {
      return this.readString();
    }
    if (token === "[" || token === "{") {
      need(depth < maxDepth, "MALFORMED", `It is nested more than ${maxDepth} levels deep.`);
      return token === "[" ? this.readArray(depth + 1) : this.readObject(depth + 1);
    }
    const value = JSON.parse(token);
    return String(value) === token ? value : new RawNumber(token);
  }

  /** @returns {string} */
  readString() {
    const openingQuote = this.tokens.lastIndex - 1;
    let end = openingQuote + 1;
    while (this.text[end] !== '"') {
      end += this.text[end] === "\\" ? 2 : 1;
    }
    this.tokens.lastIndex = end + 1;
    const string = JSON.parse(this.text.slice(openingQuote, end + 1));
    need(string.isWellFormed(), "MALFORMED", "A string is not valid Unicode.");
    return string;
  }

  /** @param {number} depth */
  readArray(depth) {
    const array = [];
    for (let token = this.nextToken(); token !== "]"; token = this.nextToken()) {
      array.push(this.readValue(token, depth));
    }
    return array;
  }

  /** @param {number} depth */
  readObject(depth) {
    // The object has no prototype, so that "__proto__" is a name like any other.
    const object = Object.create(null);
    while (this.nextToken() !== "}") {
      const name = this.readString();
      if (name in object) {
        throw new Failure("MALFORMED", `The name ${quote(name)} is repeated.`);
      }
      object[name] = this.readValue(this.nextToken(), depth);
    }
    return object;
  }
}

/**
 * Returns the RFC 8785 form of a value, which is what is signed and hashed.
 * @param {unknown} value
 */
export function canonical(value) {
  return serialize(value, (text) => {
    const number = Number(text);
    const isInteger = !/[.eE]/.test(text);
    const fits = isInteger ? Number.isSafeInteger(number) : Number.isFinite(number);
    need(fits, "MALFORMED", "A number is too large to sign.");
    return String(number);
  });
}

/**
 * Returns the same form with each number as it was written. An inventory is hashed in this form.
 * @param {unknown} value
 */
export function canonicalWithRawNumbers(value) {
  return serialize(value, (text) => text);
}

/** @param {any} value @param {(text: string) => string} formatNumber @returns {string} */
export function serialize(value, formatNumber) {
  if (value instanceof RawNumber) {
    return formatNumber(value.text);
  }
  if (typeof value === "number") {
    return formatNumber(String(value));
  }
  if (value === null || typeof value !== "object") {
    return JSON.stringify(value);
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => serialize(item, formatNumber));
    return `[${items.join(",")}]`;
  }
  // sort() compares UTF-16 code units, as section 3.2.3 requires.
  const names = Object.keys(value).filter((name) => value[name] !== undefined).sort();
  const members = names.map((name) => `${JSON.stringify(name)}:${serialize(value[name], formatNumber)}`);
  return `{${members.join(",")}}`;
}

/** @param {unknown} a @param {unknown} b */
export function sameJSON(a, b) {
  return canonicalWithRawNumbers(a) === canonicalWithRawNumbers(b);
}

/**
 * Refuses any other member than those named, since no check would vouch for it.
 * @param {object} object @param {string[]} names
 */
export function allowMembers(object, names) {
  for (const name of Object.keys(object)) {
    if (!names.includes(name)) {
      throw new UnknownMember(name);
    }
  }
}

/** @param {string} name */
function quote(name) {
  return JSON.stringify(name.slice(0, 80));
}
