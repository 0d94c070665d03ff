// Reads a witness policy (https://c2sp.org/tlog-policy). A fault in it is the reader's own, so
// it is a plain Error, and is never blamed on a file.
import { fromBase64, sha256, toHex } from "./crypto.js";

/** @import { Bytes } from "./formats.js" */

/**
 * @typedef {object} NoteKey
 * @property {string} name
 * @property {string} id In hex.
 * @property {number} type
 * @property {Bytes} bytes
 */

/**
 * @typedef {object} Policy
 * @property {NoteKey[]} logs
 * @property {{name: string, key: NoteKey}[]} witnesses
 * @property {{name: string, threshold: number, members: string[]}[]} groups Each comes after its members.
 * @property {string} quorum
 */

export const keyTypes = { log: 1, ed25519: 4, mldsa: 6 };
const keySizes = { [keyTypes.log]: 32, [keyTypes.ed25519]: 32, [keyTypes.mldsa]: 1312 };

const maxSize = 128 * 1024;
const maxOfEachKind = 32;

/** @param {string} text @returns {Promise<Policy>} */
export async function parsePolicy(text) {
  want(text.length <= maxSize, "A witness policy has at most 128 KiB.");
  /** @type {Policy} */
  const policy = { logs: [], witnesses: [], groups: [], quorum: "" };
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const [keyword, ...words] = line.split(/[ \t]+/).filter((word) => word !== "");
    if (keyword === undefined || keyword.startsWith("#")) {
      continue;
    }
    try {
      await addLine(policy, keyword, words);
    } catch (error) {
      const reason = error instanceof Error ? error.message : "";
      throw new Error(`Line ${index + 1} of the witness policy: ${reason}`, { cause: error });
    }
  }
  want(policy.quorum, "The witness policy has no quorum.");
  const counts = [policy.logs.length, policy.witnesses.length, policy.groups.length];
  want(Math.max(...counts) <= maxOfEachKind, "A witness policy has at most 32 each of logs, witnesses and groups.");
  return policy;
}

/** @param {Policy} policy @param {string} keyword @param {string[]} words */
async function addLine(policy, keyword, words) {
  if (keyword === "log") {
    await addLog(policy, words);
  } else if (keyword === "witness") {
    await addWitness(policy, words);
  } else if (keyword === "group") {
    addGroup(policy, words);
  } else {
    want(keyword === "quorum", "Want log, witness, group or quorum.");
    want(words.length === 1 && !policy.quorum, 'Want one line of the form "quorum NAME".');
    want(words[0] === "none" || isDefined(policy, words[0]), "No earlier line defines that name.");
    policy.quorum = words[0];
  }
}

/** @param {Policy} policy @param {string[]} words */
async function addLog(policy, words) {
  want(words.length === 1 || words.length === 2, 'Want "log VKEY [URL]".');
  const key = await parseKey(words[0]);
  want(key.type === keyTypes.log, "A log has a plain Ed25519 key.");
  want(!policy.logs.some((other) => isSameKey(other, key)), "An earlier log has the same key.");
  policy.logs.push(key);
}

/** @param {Policy} policy @param {string[]} words */
async function addWitness(policy, words) {
  want(words.length === 2 || words.length === 3, 'Want "witness NAME VKEY [URL]".');
  const [name, vkey] = words;
  wantNewName(policy, name);
  const key = await parseKey(vkey);
  // Some witnesses publish an Ed25519 key in the form that a log's has.
  if (key.type === keyTypes.log) {
    key.type = keyTypes.ed25519;
    key.id = await idOf(key);
  }
  want(!policy.witnesses.some((other) => isSameKey(other.key, key)), "An earlier witness has the same key.");
  policy.witnesses.push({ name, key });
}

/** @param {Policy} policy @param {string[]} words */
function addGroup(policy, [name, count, ...members]) {
  want(members.length > 0, 'Want "group NAME all|any|NUMBER MEMBER…".');
  wantNewName(policy, name);
  want(members.every((member) => isDefined(policy, member)), "No earlier line defines one of its members.");
  const allMembers = [...policy.groups.flatMap((group) => group.members), ...members];
  want(new Set(allMembers).size === allMembers.length, "A member would count twice.");

  let threshold = /^\d+$/.test(count) ? Number(count) : 0;
  if (count === "any") {
    threshold = 1;
  } else if (count === "all") {
    threshold = members.length;
  }
  want(threshold >= 1 && threshold <= members.length, `Want all, any or a number from 1 to ${members.length}.`);
  policy.groups.push({ name, threshold, members });
}

/**
 * Reads a verifier key (https://c2sp.org/signed-note).
 * @param {string} vkey @returns {Promise<NoteKey>}
 */
async function parseKey(vkey) {
  const [, name = "", id = "", encoded = ""] = /^([^+\s]+)\+([0-9a-f]{8})\+(\S+)$/.exec(vkey) ?? [];
  const decoded = fromBase64(encoded);
  const key = { name, id, type: decoded[0], bytes: decoded.slice(1) };
  want(key.bytes.length === keySizes[key.type], "Want an Ed25519 or ML-DSA-44 verifier key, NAME+ID+BASE64.");
  want(id === await idOf(key), "The key's id does not match its name and its bytes. Copy it again.");
  return key;
}

/** @param {NoteKey} key */
async function idOf({ name, type, bytes }) {
  const hash = await sha256(`${name}\n`, [type], bytes);
  return toHex(hash.slice(0, 4));
}

/** @param {NoteKey} one @param {NoteKey} other */
function isSameKey(one, other) {
  return toHex(one.bytes) === toHex(other.bytes);
}

/** @param {Policy} policy @param {string} name */
function isDefined({ witnesses, groups }, name) {
  return [...witnesses, ...groups].some((defined) => defined.name === name);
}

/** @param {Policy} policy @param {string} name */
function wantNewName(policy, name) {
  want(name !== "none" && !isDefined(policy, name), "That name is taken.");
}

/** @param {unknown} holds @param {string} message */
function want(holds, message) {
  if (!holds) {
    throw new Error(message);
  }
}
