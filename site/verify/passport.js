// Checks a passport.json.
import { checkDisplay } from "./display.js";
import { only } from "./json.js";
import { byTiles, checkTerm, openReceipt, originOf, short } from "./keys.js";
import { includes, leafOf, parseCheckpoint } from "./merkle.js";
import { checkAnchor } from "./rekor.js";
import { need } from "./report.js";
import { ofPassport } from "./standing.js";

/** @typedef {import("./verify.js").Context} Context */
/** @typedef {import("./merkle.js").Head} Head */

/** @param {Context} c @param {any} doc @param {any} item a receipt with its proofs @param {Head} [head] */
async function checkReceipt({ report, ring, trust }, doc, item, head) {
  if (item.receipt) only(item, "receipt_id receipt proof_status inclusion transparency_anchor checkpoint_anchor");
  const receipt = await openReceipt(item.receipt ?? item.connection_receipt);
  const key = await ring.signerOf(receipt);
  const [{ issuer, subject, receipt_type: type }, { inclusion }] = [receipt.payload, item];
  const leaf = await leafOf(receipt.id, subject);
  await report.run("identity", () => {
    need(issuer === trust.issuer, "WRONG_ISSUER", `It was issued by ${issuer}, not ${trust.issuer}.`);
    need(subject === (doc.observations ? doc.subject.slug : doc.subject) && subject === (trust.subject ?? subject), "WRONG_SUBJECT", `A receipt is about ${subject}.`);
    return `It is about ${subject}, from ${issuer}.`;
  });
  await report.run("key", () => {
    const proof = inclusion?.final_tree_hashes;
    need(!proof || key.final, "INCONSISTENT", "There is a proof for the final tree of a key that has not retired.");
    if (key.status === "revoked" && inclusion && /tombstone|revocation/.test(type)) return "What a revoked key took back, and was sealed, stays in force.";
    return checkTerm(key, async (final) => !!inclusion && !!head && (proof ? includes(final, leaf, inclusion.index, proof) : byTiles(head, trust.readTile)(final)));
  });
  if (!inclusion) report.skip("inclusion", `Receipt ${short(receipt.id)} is not yet sealed.`);
  else if (!head) report.cutShort(["inclusion"]);
  else {
    await report.run("inclusion", async () => {
      only(inclusion, "index hashes final_tree_hashes");
      need(await includes(head, leaf, inclusion.index, inclusion.hashes), "BAD_PROOF", `Receipt ${short(receipt.id)} is not proven to be in the checkpoint's tree.`);
      return "Each receipt is in the tree that the checkpoint signs.";
    });
  }
  const through = item.checkpoint_anchor;
  if (item.transparency_anchor && !through) await checkAnchor(report, async () => ({ anchor: item.transparency_anchor, artifact: receipt.text, key }), trust.root);
  else if (through) {
    await checkAnchor(report, async () => {
      only(through, "checkpoint kid hashes anchor");
      const anchored = parseCheckpoint(`${through.checkpoint}\n`, "BAD_ANCHOR");
      const holds = !item.transparency_anchor && anchored.origin === originOf(issuer) && (await includes(anchored, leaf, inclusion.index, through.hashes));
      need(holds, "BAD_ANCHOR", "A receipt is not proven to be in the anchored checkpoint.");
      return { anchor: through.anchor, artifact: anchored.body, key: ring.get(through.kid) };
    }, trust.root);
  } else {
    report.skip("rekor", "It is not externally anchored.");
    report.skip("time", "Without an anchor, its times are the registry's own claim.");
  }
  return receipt;
}

/** @param {Context} c @param {any} doc */
export async function checkPassport(c, doc) {
  const { report, ring, trust } = c;
  /** @type {any[]} */
  let items = [];
  /** @type {Head | undefined} */
  let head;
  const readable = await report.run("form", () => {
    need(doc.passport_version === 1, "UNSUPPORTED_VERSION", "This page reads passport_version 1.");
    items = doc.agent?.receipts ?? doc.observations ?? [...doc.results, ...doc.lifecycle_receipts];
    need(items.length && (doc.checkpoint || !items.some((item) => item.inclusion)), "MALFORMED", "It has no receipt, or a proof with no checkpoint.");
    return "It is strict JSON, and what is signed has one RFC 8785 form.";
  });
  if (!readable || !(await report.run("key", () => ring.follow((report.keyEvents = doc.key_events))))) return;
  if (!doc.checkpoint) report.skip("checkpoint", "Nothing is sealed yet.");
  else {
    await report.run("checkpoint", async () => {
      const signed = await ring.openCheckpoint(doc.checkpoint, trust.issuer);
      head = signed.head;
      // What a key signs outside its term is not the registry's word, so it is no proof of a fork.
      if (await report.run("key", () => checkTerm(signed.key, byTiles(signed.head, trust.readTile)))) report.heads.push(head);
      return `A trusted key signed the log's tree of size ${head.size}.`;
    });
  }
  /** @type {{receipt: import("./keys.js").Receipt, item: any}[]} */
  const checked = [];
  for (const item of items) {
    await report.run("signature", async () => {
      checked.push({ item, receipt: await checkReceipt(c, doc, item, head) });
      return "Each receipt is as it was signed (ES256).";
    });
  }
  if (checked.length < items.length) report.cutShort(["identity", "key", "inclusion", "rekor", "time"]);
  if (report.failures.length) return;
  await report.run("display", async () => {
    /** @type {typeof checked} */
    const ordered = doc.log_order.map((/** @type {string} */ id) => checked.find(({ receipt, item }) => receipt.id === id && item.receipt_id === id));
    const indexes = ordered.map(({ item }) => item.inclusion?.index ?? Infinity);
    need(new Set(ordered).size === items.length && ordered.length === items.length && indexes.every((index, i) => !(index < indexes[i - 1])), "DISPLAY_MISMATCH", "Its log_order is not the proven one.");
    for (const { item } of ordered) {
      const anchor = item.transparency_anchor ? "anchored" : item.checkpoint_anchor ? "anchored through a checkpoint" : "not externally anchored";
      need(item.proof_status === `${item.inclusion ? "sealed" : "not yet sealed"}; ${anchor}`, "DISPLAY_MISMATCH", "A proof_status does not follow from the proofs.");
    }
    report.claims.push(...(await checkDisplay(doc, ordered.map(({ receipt }) => receipt))));
    report.standing = ofPassport(doc, ordered, head?.size ?? 0);
    return "All that passport.json says follows from its receipts.";
  });
}
