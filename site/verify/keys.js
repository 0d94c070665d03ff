// An issuer's keys: which of them the reader trusts, and what each was entitled to sign.
import { fromBase64URL, isValidSignature, keyID, sha256, short, toHex } from "./crypto.js";
import { parseJSON } from "./json.js";
import { headOfTree, originOf, parseCheckpoint } from "./merkle.js";
import { describeVersion, envelopeMembers, noteUnread, openReceipt } from "./receipt.js";
import { Failure, need, Newer, Question } from "./report.js";
import { isSameLog } from "./tiles.js";

/** @import { Context, Envelope, Head, IssuerKey, JSONObject, JWK, ReadTile, Receipt } from "./formats.js" */

const keyEventTypes = ["registry_creation", "key_rotation", "key_recovery", "key_revocation", "log_upgrade"];

/** A KeyRing holds the keys that the reader trusts, and the successors that those keys named. */
export class KeyRing {
  /** @type {Map<string, IssuerKey>} */
  #keys = new Map();
  /** Every checkpoint of this size or more must end in a head. See complete.js. */
  #headsFrom = Infinity;

  /**
   * Reads a jwks.json, which lists a P-256 and an Ed25519 JWK for every key there has been.
   * @param {string} text
   */
  static async parse(text) {
    const ring = new KeyRing();
    const keySet = parseJSON(text);
    ring.#requireHeads(keySet.heads_from);
    /** @type {(JWK & JSONObject)[]} */
    const jwks = keySet.keys ?? [];
    for (const signingKey of jwks.filter((jwk) => jwk.kty === "EC")) {
      const { kid, status } = signingKey;
      const finalTree = signingKey.final_tree ? headOfTree(signingKey.final_tree) : undefined;
      const isRetired = status === "retired" && finalTree;
      need(status === "active" || status === "revoked" || isRetired, "MALFORMED", "A key has no status.");
      await ring.#add({
        kid,
        signingKey,
        checkpointKey: /** @type {JWK} */ (jwks.find((jwk) => jwk.kid === `${kid}-checkpoint`)),
        status,
        createdAt: signingKey.created_at,
        retiredAt: signingKey.retired_at,
        finalTree,
      });
    }
    need(ring.keys.length > 0, "MALFORMED", "It is not a registry's jwks.json.");
    return ring;
  }

  /** @param {IssuerKey} key */
  async #add(key) {
    const message = "A key is incomplete, repeated or misnamed.";
    need(key.checkpointKey?.kty === "OKP", "UNKNOWN_KEY", message);
    need(!this.#keys.has(key.kid), "UNKNOWN_KEY", message);
    need(key.kid === (await keyID(key.signingKey)), "UNKNOWN_KEY", message);
    this.#keys.set(key.kid, key);
  }

  /**
   * Requires heads from some size. Nothing can put that off, once the reader knows of it.
   * @param {number | undefined} size
   */
  #requireHeads(size = 0) {
    need(Number.isInteger(size), "MALFORMED", "heads_from is not a number.");
    if (size > 0) {
      this.#headsFrom = Math.min(this.#headsFrom, size);
    }
  }

  /** @param {number} size */
  requiresHead(size) {
    return size >= this.#headsFrom;
  }

  get keys() {
    return [...this.#keys.values()];
  }

  /** @param {string} kid */
  get(kid) {
    const key = this.#keys.get(kid);
    need(key, "UNKNOWN_KEY",
      `Key ${short(kid)} is not among the trusted keys, and none of them names it as successor.`);
    return key;
  }

  /**
   * Checks a receipt's signature, and returns the key that made it, whatever that key's status.
   * @param {Receipt} receipt
   */
  async verifyReceipt(receipt) {
    const key = this.get(receipt.kid);
    const [header, , signature] = receipt.jws.split(".");
    const isSigned = await isValidSignature(key.signingKey, fromBase64URL(signature), `${header}.${receipt.text}`);
    need(isSigned, "BAD_SIGNATURE",
      `Receipt ${short(receipt.id)} was changed after it was signed, or another key signed it.`);
    return key;
  }

  /**
   * Checks that a checkpoint is of the issuer's log, and returns it with the key that signed it.
   * @param {string} note @param {string} issuer
   */
  async verifyCheckpoint(note, issuer) {
    const head = parseCheckpoint(note);
    need(head.origin === originOf(issuer) && !head.extensions, "BAD_CHECKPOINT", "The checkpoint is of another log.");
    for (const key of this.keys) {
      // A signature names its key by a hash of the name, the type and the key (https://c2sp.org/signed-note).
      const keyHash = await sha256(`${head.origin}\n`, [1], fromBase64URL(key.checkpointKey.x));
      const hint = toHex(keyHash.slice(0, 4));
      const signature = head.signatures.find(({ name, keyHint }) => name === head.origin && toHex(keyHint) === hint);
      if (signature && (await isValidSignature(key.checkpointKey, signature.value, head.body))) {
        return { head, key };
      }
    }
    throw new Failure("BAD_CHECKPOINT", "No trusted key signed the checkpoint.");
  }

  /**
   * Brings the ring up to date. A key in the ring must have signed each event. Only an active key
   * can change the ring, so the first succession wins, and a stolen retired key can name no other.
   * It returns the events, among which may be some that a later release wrote.
   * @param {Envelope[]} keyEvents
   */
  async follow(keyEvents) {
    const events = [];
    const rotatedKeys = [];
    for (const envelope of keyEvents) {
      const event = await openReceipt(envelope);
      const signer = await this.verifyReceipt(event);
      need(event.isKnown ? keyEventTypes.includes(event.type) : !event.subject, "UNKNOWN_KEY",
        "A key event is not one.");
      events.push(event);
      if (signer.status !== "active") {
        continue;
      }
      await this.#apply(signer, event);
      if (event.type === "key_rotation") {
        rotatedKeys.push(signer);
      }
    }
    need(rotatedKeys.every((key) => key.status !== "revoked"), "UNKNOWN_KEY",
      "A pinned key was revoked, so its successor cannot be trusted on its word. " +
      "Confirm the new keys with the operator.");
    return events;
  }

  /** @param {IssuerKey} signer @param {Receipt} event */
  async #apply(signer, event) {
    const { type, payload } = event;
    if (!event.isKnown) {
      // This prefix is reserved for events that may change the keys, so no later signature can be judged.
      if (type.startsWith("key_")) {
        throw new Newer(describeVersion(event));
      }
    } else if (type === "registry_creation" || type === "log_upgrade") {
      this.#requireHeads(payload.heads_from);
    } else if (type === "key_rotation") {
      await this.#rotate(signer, payload);
    } else if (type === "key_revocation") {
      const revoked = this.get(payload.revokes);
      need(revoked.status !== "active", "UNKNOWN_KEY", "An active key cannot be revoked.");
      revoked.status = "revoked";
    }
  }

  /** @param {IssuerKey} signer @param {JSONObject} rotation */
  async #rotate(signer, rotation) {
    need(rotation.retires === signer.kid, "UNKNOWN_KEY", "A rotation retires another key than its own.");
    signer.status = "retired";
    signer.retiredAt = rotation.platform_observed_at;
    signer.finalTree = headOfTree(rotation.final_tree);
    await this.#add({
      kid: rotation.key.kid,
      signingKey: rotation.key.issuer_key,
      checkpointKey: rotation.key.checkpoint_key,
      status: "active",
      createdAt: rotation.platform_observed_at,
    });
  }
}

/**
 * Applies a file's key events to the trusted keys. It returns the events, or undefined if the keys
 * cannot be followed to their end.
 * @param {Context} context @param {Envelope[]} keyEvents
 */
export async function followKeyEvents({ report, ring }, keyEvents) {
  report.keyEvents = keyEvents;
  /** @type {Receipt[] | undefined} */
  let events;
  await report.run("key", async () => {
    events = await ring.follow(keyEvents);
    keyEvents.forEach((envelope) => report.expectMembers(envelope, envelopeMembers));
    events.forEach((event) => noteUnread(report, event));
  });
  return events;
}

/** @param {IssuerKey} key */
export function needUnrevoked(key) {
  need(key.status !== "revoked", "KEY_REVOKED",
    `It rests on the revoked key ${short(key.kid)}. That is not tampering, but nothing under that key counts.`);
}

/**
 * Refuses a proof that could not be checked, because the key has no final tree.
 * @param {IssuerKey} key @param {string[] | undefined} finalTreeProof
 */
export function needNoStrayProof(key, finalTreeProof) {
  need(!finalTreeProof || key.finalTree, "INCONSISTENT",
    "There is a proof for the final tree of a key that has not retired.");
}

/**
 * Checks that a key signed something within its term. Whoever kept a retired key could claim any
 * time, so such a key is held to the log as it was when the key retired.
 * @param {IssuerKey} key
 * @param {(finalTree: Head) => Promise<boolean | undefined>} isWithin It returns undefined if it cannot tell.
 */
export async function checkTerm(key, isWithin) {
  needUnrevoked(key);
  const name = `Key ${short(key.kid)}`;
  if (!key.finalTree) {
    return `${name} is active, as far as these keys tell.`;
  }
  const within = await isWithin(key.finalTree);
  if (within === undefined) {
    throw new Question("RETIREMENT_UNPROVEN", `${name} has retired since this copy was saved. Get the current one.`);
  }
  need(within, "OUTSIDE_KEY_TERM", `${name} is retired, and this is not within what was sealed then.`);
  return `${name} is retired, and this was sealed before.`;
}

/**
 * Says whether the tiles show a head to be an earlier state of a final tree, or that same tree.
 * @param {Head} head @param {Head} finalTree @param {ReadTile} [readTile]
 */
export async function isPrefixOf(head, finalTree, readTile) {
  return head.size <= finalTree.size && isSameLog(head, finalTree, readTile);
}
