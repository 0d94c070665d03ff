// An anchor: a Sigstore bundle with one hashedrekord entry of Rekor v1 or v2.
import { base64, hash, hex, sha256, spki, unbase64, verifiesDER } from "./crypto.js";
import { canonical, decode, only, parse } from "./json.js";
import { includes, parseCheckpoint } from "./merkle.js";
import { need, Refusal } from "./report.js";

/** @param {unknown} holds @param {string} message */
const must = (holds, message) => need(holds, "BAD_ANCHOR", message);

/** Returns what an entry says was signed, by which signature and key. @param {any} body */
function contentOf({ apiVersion, spec }) {
  if (apiVersion === "0.0.1") {
    const pem = decode(unbase64(spec.signature.publicKey.content));
    return [spec.data.hash.value, spec.signature.content, pem.replace(/-----.*-----|\n/g, "")];
  }
  const { data, signature } = spec.hashedRekordV002;
  return [hex(unbase64(data.digest)), signature.content, signature.verifier.publicKey.rawBytes];
}

/**
 * @param {import("./report.js").Report} report
 * @param {() => Promise<{anchor: any, artifact: string, key: import("./keys.js").Key}>} find returns an anchor and what it must be of
 * @param {any} root a Sigstore trusted root
 */
export async function checkAnchor(report, find, root) {
  let /** @type {any} */ entry, /** @type {any} */ log, /** @type {any} */ shown;
  const proven = await report.run("rekor", async () => {
    const { anchor, artifact, key } = await find();
    only((shown = anchor), "provider uuid log_index integrated_at timestamped_at payload_sha256 transparency_log_url bundle");
    const { messageSignature: signed, verificationMaterial: { tlogEntries } } = anchor.bundle;
    entry = tlogEntries[0];
    const [bytes, digest] = [unbase64(entry.canonicalizedBody), await hash(artifact)];
    const body = parse(decode(bytes));
    must(tlogEntries.length === 1 && body.kind === "hashedrekord" && body.apiVersion === entry.kindVersion.version, "The anchor is not one hashedrekord entry.");
    const want = [digest, signed.signature, base64(await spki(key.signs))];
    must(String(contentOf(body)) === String(want) && hex(unbase64(signed.messageDigest.digest)) === digest && anchor.payload_sha256 === digest, "The log's entry is for other bytes, or another key.");
    must(await verifiesDER(key.signs, unbase64(signed.signature), artifact), "The anchored signature does not verify.");

    log = root?.tlogs?.find((/** @type {any} */ l) => l.logId.keyId === entry.logId.keyId);
    if (!log) throw new Refusal("UNKNOWN_LOG", "The anchor is in a log that the trusted root does not list.", true);
    const proof = entry.inclusionProof;
    const head = parseCheckpoint(proof.checkpoint.envelope);
    const line = head.signatures.find((s) => hex(s.hint) === hex(unbase64(entry.logId.keyId)).slice(0, 8));
    must(line && (await verifiesDER(unbase64(log.publicKey.rawBytes), line.value, head.body)), "Rekor did not sign the checkpoint that the proof leads to.");
    // In v1 the proof's index is within one shard, and is not the entry's.
    const index = Number(proof.logIndex ?? 0);
    must(await includes(head, bytes, index, proof.hashes ?? []), "The entry is not proven to be in Rekor's tree.");
    const isV1 = body.apiVersion === "0.0.1";
    const uuid = isV1 ? hex(await sha256([0], bytes)) : null;
    const place = `${log.baseUrl.replace(/\/$/, "")}/api/${isV1 ? `v1/log/entries/${uuid}` : "v2/tile/"}`;
    const agrees = anchor.uuid === uuid && anchor.log_index === (isV1 ? Number(entry.logIndex ?? 0) : index) && anchor.transparency_log_url.startsWith(place);
    must(agrees && anchor.provider === "sigstore-rekor" && (isV1 || anchor.integrated_at === null), "What the file says of its anchor is not what the anchor proves.");
    return `It is in the log at ${log.baseUrl}.`;
  });
  if (!proven) return report.cutShort(["time"]);
  if (!shown.uuid) return report.skip("time", "Rekor v2 signs no time. Its RFC 3161 timestamp is for the passport command to check.");
  await report.run("time", async () => {
    const integratedTime = Number(entry.integratedTime);
    const promise = canonical({ body: entry.canonicalizedBody, integratedTime, logID: hex(unbase64(entry.logId.keyId)), logIndex: shown.log_index });
    must(await verifiesDER(unbase64(log.publicKey.rawBytes), unbase64(entry.inclusionPromise.signedEntryTimestamp), promise), "Rekor did not sign this time.");
    const [at, { start, end }] = [integratedTime * 1000, log.publicKey.validFor];
    must(at === Date.parse(shown.integrated_at) && at >= Date.parse(start) && !(at > Date.parse(end)), "The time shown is not the one signed, or is outside the life of Rekor's key.");
    return `By Rekor's clock it existed by ${shown.integrated_at}.${shown.timestamped_at ? " The RFC 3161 timestamp is not checked here." : ""}`;
  });
}
