// Bytes, hashes and signatures. The browser's WebCrypto does all the cryptography.
import { need, Question } from "./report.js";

/** @import { Bytes, JWK } from "./formats.js" */

/**
 * Joins bytes and strings, with each string in UTF-8.
 * @param {(string | ArrayLike<number>)[]} parts
 */
export function concat(...parts) {
  const arrays = parts.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : part));
  const joined = new Uint8Array(arrays.reduce((size, array) => size + array.length, 0));
  let offset = 0;
  for (const array of arrays) {
    joined.set(array, offset);
    offset += array.length;
  }
  return joined;
}

/** @param {(string | ArrayLike<number>)[]} parts */
export async function sha256(...parts) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", concat(...parts)));
}

/** @param {string} text */
export async function sha256Hex(text) {
  return toHex(await sha256(text));
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} text */
export function fromHex(text) {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {Uint8Array} bytes */
export function toBase64URL(bytes) {
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Decodes base64. atob accepts several spellings of the same bytes, and only one may pass.
 * @param {string} text
 */
export function fromBase64(text) {
  const bytes = decodeBase64(text);
  need(toBase64(bytes) === text, "MALFORMED", "A value is not plain base64.");
  return bytes;
}

/** @param {string} text */
export function fromBase64URL(text) {
  const bytes = decodeBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  need(toBase64URL(bytes) === text, "MALFORMED", "A value is not plain base64.");
  return bytes;
}

/** @param {string} text */
function decodeBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/**
 * Imports a public P-256 or Ed25519 key, which is a JWK or is in SPKI form.
 * @param {JWK | Bytes} key
 */
export async function importKey(key) {
  const isSPKI = key instanceof Uint8Array;
  // An Ed25519 key in SPKI form always has 44 bytes.
  const isEd25519 = isSPKI ? key.length === 44 : key.kty === "OKP";
  const algorithm = isEd25519 ? { name: "Ed25519" } : { name: "ECDSA", namedCurve: "P-256" };
  try {
    if (isSPKI) {
      return await crypto.subtle.importKey("spki", key, algorithm, true, ["verify"]);
    }
    const { kty, crv, x, y } = key;
    return await crypto.subtle.importKey("jwk", { kty, crv, x, y }, algorithm, true, ["verify"]);
  } catch (error) {
    if (error instanceof Error && error.name === "NotSupportedError") {
      throw new Question("UNSUPPORTED_BROWSER", `This browser has no ${algorithm.name}.`);
    }
    // Only Rekor's keys are in SPKI form. They come from the trusted root, and not from the file.
    if (isSPKI) {
      throw new Question("UNKNOWN_LOG", "The log's key is neither P-256 nor Ed25519.");
    }
    throw error;
  }
}

/**
 * Checks a signature in the form that a JWS gives it.
 * @param {JWK | Bytes} key @param {Bytes} signature @param {string} message
 */
export async function isValidSignature(key, signature, message) {
  const imported = await importKey(key);
  const algorithm = { name: imported.algorithm.name, hash: "SHA-256" };
  return crypto.subtle.verify(algorithm, imported, signature, concat(message));
}

/**
 * Returns a key's id: the first 16 bytes of its RFC 7638 thumbprint, in hex.
 * @param {JWK} key
 */
export async function keyID({ crv, kty, x, y }) {
  const thumbprint = await sha256Hex(JSON.stringify({ crv, kty, x, y }));
  return thumbprint.slice(0, 32);
}

/**
 * Returns the start of a hash or an id, for a message.
 * @param {string} id
 */
export function short(id) {
  return id.slice(0, 12);
}
