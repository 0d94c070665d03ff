// An issuer's keys, and what they sign: receipts, compact JWSs and checkpoints.
import { base64, concat, hash, hex, keyID, sha256, unbase64, urlSafe, verifies } from "./crypto.js";
import { canonical, decode, only, parse, same } from "./json.js";
import { oneLog, parseCheckpoint } from "./merkle.js";
import { need, Refusal } from "./report.js";

/** @typedef {import("./merkle.js").Head} Head */
/** @typedef {{kid: string, signs: any, seals: any, status: string, created?: string, retired?: string, final?: Head}} Key */
/** @typedef {{id: string, kid: string, payload: any, text: string, jws: string}} Receipt */

/** @param {any} tree */
const finalHead = (tree) => tree && { size: tree.tree_size, root: tree.root_hash };

/** @param {string} id */
export const short = (id) => id.slice(0, 12);

/** @param {string} issuer */
export const originOf = (issuer) => issuer.replace(/^.*?:\/\//, "");

/** Checks a receipt's form. @param {any} envelope @returns {Promise<Receipt>} */
export async function openReceipt(envelope) {
  only(envelope, "payload detached_jws");
  const { payload, detached_jws: jws } = envelope;
  need(/^[\w-]+\.\.[\w-]{86}$/.test(jws) && payload.receipt_version === 1, "MALFORMED", "A receipt is not a version 1 payload with a detached JWS.");
  const header = parse(decode(unbase64(jws.split(".")[0], true)));
  need(same(header, { alg: "ES256", b64: false, crit: ["b64"], kid: String(header.kid) }), "MALFORMED", "A receipt's header is not exactly alg, b64, crit and kid.");
  const text = canonical(payload);
  return { id: await hash(text), kid: header.kid, payload, text, jws };
}

/** Reads a compact JWS that must be for one purpose, and checks no signature. @param {string} jws @param {string} purpose */
export function openJWS(jws, purpose) {
  const parts = jws.split(".");
  need(parts.length === 3, "MALFORMED", "It is not a compact JWS.");
  const header = parse(decode(unbase64(parts[0], true)));
  need(!["jwk", "jku", "x5c", "x5u"].some((name) => name in header), "EMBEDDED_KEY", "It names a key of its own, and a document never vouches for itself.");
  only(header, "alg kid purpose typ cty");
  need(header.alg === "ES256" || (header.alg === "EdDSA" && purpose === "passport-outcome"), "UNSUPPORTED_ALGORITHM", "Its algorithm is not one that may sign it.");
  const types = purpose === "passport-trust-credential" ? ["vc+jwt", "vc"] : [];
  need(header.purpose === purpose && header.typ === types[0] && header.cty === types[1], "WRONG_PURPOSE", `It was not signed as a ${purpose}.`);
  return {
    kid: String(header.kid),
    text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(unbase64(parts[1], true)),
    /** @param {any} jwk */
    signedBy: async (jwk) => (jwk.kty === "EC") === (header.alg === "ES256") && verifies(jwk, unbase64(parts[2], true), `${parts[0]}.${parts[1]}`),
  };
}

/** @param {string} detached @param {string} payload */
export const attach = (detached, payload) => detached.replace("..", `.${urlSafe(base64(concat(payload)))}.`);

export class Ring {
  /** @type {Map<string, Key>} */
  keys = new Map();

  /** @param {string} text a jwks.json */
  static async parse(text) {
    const ring = new Ring();
    /** @type {any[]} */
    const all = parse(text).keys ?? [];
    for (const k of all.filter((k) => k.kty === "EC")) {
      need(["active", "revoked"].includes(k.status) || (k.status === "retired" && k.final_tree), "MALFORMED", "A key has no status.");
      const seals = all.find((other) => other.kid === `${k.kid}-checkpoint`);
      await ring.add({ kid: k.kid, signs: k, seals, status: k.status, created: k.created_at, retired: k.retired_at, final: finalHead(k.final_tree) });
    }
    need(ring.keys.size, "MALFORMED", "It is not a registry's jwks.json.");
    return ring;
  }

  /** @param {Key} key */
  async add(key) {
    need(key.seals?.kty === "OKP" && !this.keys.has(key.kid) && key.kid === (await keyID(key.signs)), "UNKNOWN_KEY", "A key is incomplete, repeated or misnamed.");
    this.keys.set(key.kid, key);
  }

  /** @param {string} kid */
  get(kid) {
    const key = this.keys.get(kid);
    need(key, "UNKNOWN_KEY", `Key ${short(kid)} is not among the trusted keys, and none of them names it as successor.`);
    return key;
  }

  /** @param {Receipt} receipt */
  async signerOf(receipt) {
    const key = this.get(receipt.kid);
    const [header, , signature] = receipt.jws.split(".");
    need(await verifies(key.signs, unbase64(signature, true), `${header}.${receipt.text}`), "BAD_SIGNATURE", `Receipt ${short(receipt.id)} was changed after it was signed, or another key signed it.`);
    return key;
  }

  /** Applies key events. Only a key that is active here can change that, so the first succession wins. @param {any[]} envelopes */
  async follow(envelopes) {
    const vouchers = [];
    for (const envelope of envelopes) {
      const receipt = await openReceipt(envelope);
      const { payload: event } = receipt;
      const signer = await this.signerOf(receipt);
      need(/^(registry_creation|key_(rotation|recovery|revocation))$/.test(event.receipt_type), "UNKNOWN_KEY", "A key event is not one.");
      if (signer.status !== "active") continue;
      if (event.receipt_type === "key_rotation") {
        need(event.retires === signer.kid, "UNKNOWN_KEY", "A rotation retires another key than its own.");
        vouchers.push(Object.assign(signer, { status: "retired", retired: event.platform_observed_at, final: finalHead(event.final_tree) }));
        await this.add({ kid: event.key.kid, signs: event.key.issuer_key, seals: event.key.checkpoint_key, status: "active", created: event.platform_observed_at });
      } else if (event.receipt_type === "key_revocation") {
        need(this.get(event.revokes).status !== "active", "UNKNOWN_KEY", "An active key cannot be revoked.");
        this.get(event.revokes).status = "revoked";
      }
    }
    need(!vouchers.some((key) => key.status === "revoked"), "UNKNOWN_KEY", "A pinned key was revoked, so its successor cannot be trusted on its word. Confirm the new keys with the operator.");
  }

  /** Returns a checkpoint of the issuer's log, and the key that signed it. @param {string} note @param {string} issuer */
  async openCheckpoint(note, issuer) {
    const head = parseCheckpoint(note);
    need(head.origin === originOf(issuer) && !head.more, "BAD_CHECKPOINT", "The checkpoint is of another log.");
    for (const key of this.keys.values()) {
      const hint = hex(await sha256(`${head.origin}\n`, [1], unbase64(key.seals.x, true))).slice(0, 8);
      const line = head.signatures.find((s) => s.name === head.origin && hex(s.hint) === hint);
      if (line && (await verifies(key.seals, line.value, head.body))) return { head, key };
    }
    throw new Refusal("BAD_CHECKPOINT", "No trusted key signed the checkpoint.");
  }
}

/** @param {Key} key */
export const needUnrevoked = (key) => need(key.status !== "revoked", "KEY_REVOKED", `It rests on the revoked key ${short(key.kid)}. That is not tampering, but nothing under that key counts.`);

/**
 * Holds a retired key to the tree as it was then, whatever time is claimed.
 * @param {Key} key @param {(final: Head) => Promise<boolean | undefined>} within
 */
export async function checkTerm(key, within) {
  needUnrevoked(key);
  if (!key.final) return `Key ${short(key.kid)} is active, as far as these keys tell.`;
  const answer = await within(key.final);
  if (answer === undefined) throw new Refusal("RETIREMENT_UNPROVEN", `Key ${short(key.kid)} has retired since this copy was saved. Get the current one.`, true);
  need(answer, "OUTSIDE_KEY_TERM", `Key ${short(key.kid)} is retired, and this is not within what was sealed then.`);
  return `Key ${short(key.kid)} is retired, and this was sealed before.`;
}

/** @param {Head} head @param {import("./merkle.js").ReadTile} [readTile] */
export const byTiles = (head, readTile) => async (/** @type {Head} */ final) => head.size <= final.size && oneLog(head, final, readTile);
