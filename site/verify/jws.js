// The two forms of signed document: receipts, and compact JWSs (RFC 7515).
import { fromBase64URL, isValidSignature, sha256Hex } from "./crypto.js";
import { allowMembers, canonical, decodeText, parseJSON, sameJSON } from "./json.js";
import { need } from "./report.js";

/** @import { Envelope, JSONObject, JWK, Receipt } from "./formats.js" */

/** @param {string} jws @returns {JSONObject} */
export function headerOf(jws) {
  const [encoded] = jws.split(".");
  return parseJSON(decodeText(fromBase64URL(encoded)));
}

/**
 * Checks a receipt's form, and not its signature. That is an ES256 JWS of the canonical payload,
 * detached and unencoded (RFC 7797).
 * @param {Envelope} envelope
 * @returns {Promise<Receipt>}
 */
export async function openReceipt(envelope) {
  allowMembers(envelope, ["payload", "detached_jws"]);
  const { payload, detached_jws: jws } = envelope;
  const isDetached = /^[\w-]+\.\.[\w-]{86}$/.test(jws);
  need(isDetached && payload.receipt_version === 1, "MALFORMED",
    "A receipt is not a version 1 payload with a detached JWS.");

  const header = headerOf(jws);
  const expected = { alg: "ES256", b64: false, crit: ["b64"], kid: String(header.kid) };
  need(sameJSON(header, expected), "MALFORMED", "A receipt's header is not exactly alg, b64, crit and kid.");

  const text = canonical(payload);
  return { id: await sha256Hex(text), kid: header.kid, payload, text, jws };
}

/**
 * Checks a compact JWS's form, and not its signature. Its header must name the purpose, so that
 * what was signed as one kind of document cannot pass as another.
 * @param {string} jws
 * @param {"passport-trust-snapshot" | "passport-trust-credential" | "passport-outcome"} purpose
 */
export function openJWS(jws, purpose) {
  const parts = jws.split(".");
  need(parts.length === 3, "MALFORMED", "It is not a compact JWS.");
  const [encodedHeader, payload, signature] = parts;

  const header = headerOf(jws);
  const namesKey = ["jwk", "jku", "x5c", "x5u"].some((name) => name in header);
  need(!namesKey, "EMBEDDED_KEY", "It names a key of its own, and a document never vouches for itself.");
  allowMembers(header, ["alg", "kid", "purpose", "typ", "cty"]);

  // An issuer signs with ES256. An agent may sign its outcomes with EdDSA instead.
  const algorithms = purpose === "passport-outcome" ? ["ES256", "EdDSA"] : ["ES256"];
  need(algorithms.includes(header.alg), "UNSUPPORTED_ALGORITHM", "Its algorithm is not one that may sign it.");

  const types = purpose === "passport-trust-credential" ? { typ: "vc+jwt", cty: "vc" } : {};
  const isForPurpose = header.purpose === purpose && header.typ === types.typ && header.cty === types.cty;
  need(isForPurpose, "WRONG_PURPOSE", `It was not signed as a ${purpose}.`);

  return {
    kid: String(header.kid),
    // These are signed bytes, so a byte order mark or a line end must stay as it is.
    text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fromBase64URL(payload)),

    /** @param {JWK} key */
    async isSignedBy(key) {
      const algorithm = key.kty === "EC" ? "ES256" : "EdDSA";
      if (header.alg !== algorithm) {
        return false;
      }
      return isValidSignature(key, fromBase64URL(signature), `${encodedHeader}.${payload}`);
    },
  };
}
