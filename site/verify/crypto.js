// Bytes, hashes and signatures. The browser does all the cryptography.
import { need, Refusal } from "./report.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {(string | ArrayLike<number>)[]} parts */
export function concat(...parts) {
  const arrays = parts.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : part));
  const all = new Uint8Array(arrays.reduce((size, part) => size + part.length, 0));
  arrays.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

/** @param {(string | ArrayLike<number>)[]} parts */
export const sha256 = async (...parts) => new Uint8Array(await crypto.subtle.digest("SHA-256", concat(...parts)));

/** @param {Uint8Array} bytes */
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text */
export const unhex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @param {string} text */
export const hash = async (text) => hex(await sha256(text));

/** @param {Uint8Array} bytes */
export const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const urlSafe = (text) => text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** Reads base64 or base64url, in its one spelling. @param {string} text */
export function unbase64(text, url = false) {
  const raw = atob(url ? text.replaceAll("-", "+").replaceAll("_", "/") : text);
  need((url ? urlSafe(btoa(raw)) : btoa(raw)) === text, "MALFORMED", "A value is not plain base64.");
  return Uint8Array.from(raw, (c) => c.charCodeAt(0));
}

/** A public P-256 or Ed25519 key, as a JWK or in SPKI form. @typedef {{kty: string, crv: string, x: string, y?: string} | Bytes} Key */

/** @param {Key} key */
const isEd25519 = (key) => (key instanceof Uint8Array ? key.length === 44 : key.kty === "OKP");

/** @param {Key} key */
async function load(key) {
  const algorithm = isEd25519(key) ? { name: "Ed25519" } : { name: "ECDSA", namedCurve: "P-256" };
  try {
    if (key instanceof Uint8Array) return await crypto.subtle.importKey("spki", key, algorithm, true, ["verify"]);
    return await crypto.subtle.importKey("jwk", { kty: key.kty, crv: key.crv, x: key.x, y: key.y }, algorithm, true, ["verify"]);
  } catch (error) {
    if (error instanceof Error && error.name === "NotSupportedError") throw new Refusal("UNSUPPORTED_BROWSER", `This browser has no ${algorithm.name}.`, true);
    if (key instanceof Uint8Array) throw new Refusal("UNKNOWN_LOG", "The log's key is neither P-256 nor Ed25519.", true);
    throw error;
  }
}

/** @param {Key} key */
export const spki = async (key) => new Uint8Array(await crypto.subtle.exportKey("spki", await load(key)));

/** @param {Key} key @param {Bytes} signature as a JWS has it @param {string} message */
export async function verifies(key, signature, message) {
  const loaded = await load(key);
  return crypto.subtle.verify({ name: loaded.algorithm.name, hash: "SHA-256" }, loaded, signature, concat(message));
}

/** Does the same where an ECDSA signature is in DER, as Rekor has them. @param {Key} key @param {Bytes} der @param {string} message */
export async function verifiesDER(key, der, message) {
  if (isEd25519(key)) return verifies(key, der, message);
  await load(key); // before its signature is judged
  const end = 4 + der[3];
  const wellFormed = der[0] === 0x30 && der[1] === der.length - 2 && der[2] === 2 && der[end] === 2 && end + 2 + der[end + 1] === der.length;
  /** @param {Bytes} integer */
  const fixed = (integer) => concat(new Uint8Array(32), integer).slice(-32);
  return wellFormed && verifies(key, concat(fixed(der.slice(4, end)), fixed(der.slice(end + 2))), message);
}

/** Returns the first half of a JWK's RFC 7638 thumbprint. @param {any} jwk */
export const keyID = async ({ crv, kty, x, y }) => (await hash(JSON.stringify({ crv, kty, x, y }))).slice(0, 32);
