// Compact JWSs (RFC 7515), which sign snapshots, credentials and outcomes.
import { fromBase64URL, isValidSignature } from "./crypto.js";
import { allowMembers, decodeText, parseJSON } from "./json.js";
import { need } from "./report.js";

/** @import { JSONObject, JWK } from "./formats.js" */

/** @param {string} jws @returns {JSONObject} */
export function headerOf(jws) {
  const [encoded] = jws.split(".");
  return parseJSON(decodeText(fromBase64URL(encoded)));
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
