// The controls of the Verify page: the place to drop a file, and the reader's pins.
import { fetchFile } from "./fetch.js";
import { decodeText, parseJSON } from "./json.js";
import { KeyRing } from "./keys.js";
import { notLoaded } from "./report.js";
import { forget, load, save } from "./storage.js";

/** @import { EntryName } from "./storage.js" */

const maxPinSize = 1024 * 1024;

/** @param {string} id */
function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Checks a file. Most of the verifier is loaded only now, which keeps the page light.
 * @param {HTMLElement} output @param {File} file
 */
async function verifyFile(output, file) {
  // The verdict on an earlier file must not pass for this one's while the code loads.
  delete output.dataset.verdict;
  output.textContent = "Checking…";
  const drop = await import("./drop.js").catch(() => undefined);
  if (!drop) {
    output.dataset.verdict = "unknown";
    output.textContent = "Nothing was checked, because the verifier did not load. Reload the page.";
    return;
  }
  await drop.verifyFile(output, file);
}

/** @param {HTMLElement} output */
export function setUpForm(output) {
  onFileChosen("file", (file) => verifyFile(output, file));
  // A browser allows a drop only where the page cancels these events.
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file && event.target instanceof Node && byID("pins").contains(event.target)) {
      changePins(() => pin(file));
    } else if (file) {
      verifyFile(output, file);
    }
  });

  /** @param {() => unknown} change */
  function changePins(change) {
    // A question about an earlier file must not be answered for this one.
    byID("replace-no").click();
    showPins(async () => {
      await change();
      // Any verdict on the page was reached under other keys.
      delete output.dataset.verdict;
      output.replaceChildren();
    });
  }
  onFileChosen("keys", (file) => changePins(() => pin(file)));
  byID("pin-site").addEventListener("click", () => changePins(pinSiteKeys));
  byID("forget").addEventListener("click", () => changePins(forget));
  showPins();
}

/** @param {string} id @param {(file: File) => unknown} use */
function onFileChosen(id, use) {
  const input = /** @type {HTMLInputElement} */ (byID(id));
  function takeFile() {
    const file = input.files?.[0];
    if (file) {
      use(file);
    }
    // An input that kept its value would ignore the same file if it were chosen again.
    input.value = "";
  }
  input.addEventListener("change", takeFile);
  // The reader may have chosen a file while this code was loading.
  takeFile();
}

/**
 * Makes a change to the pins, if one is given, and says what is pinned then.
 * @param {() => unknown} [change]
 */
async function showPins(change) {
  const status = byID("pinned");
  try {
    await change?.();
    status.textContent = await describePins();
  } catch (error) {
    status.textContent = `Nothing changed. ${error instanceof Error ? error.message : ""}`;
  }
}

/**
 * Pins a jwks.json, a Sigstore trusted root or a witness policy, and throws for any other file. It
 * asks before it replaces another.
 * @param {Blob} file
 */
async function pin(file) {
  const text = decodeText(new Uint8Array(await file.slice(0, maxPinSize).arrayBuffer()));
  const { name, question } = await recognise(text);
  const pinned = load(name);
  if (pinned && pinned !== text && !(await confirmReplacement(question))) {
    return;
  }
  save(name, text);
}

/**
 * Says which pin a file is, and what to ask before it replaces another.
 * @param {string} text @returns {Promise<{name: EntryName, question: string}>}
 */
async function recognise(text) {
  if (/^[ \t]*(witness|quorum)[ \t]/m.test(text)) {
    const { parsePolicy } = await import("./policy.js").catch(notLoaded);
    await parsePolicy(text);
    return { name: "witnesses", question: "Replace the witness policy that is pinned with this one?" };
  }
  if (Array.isArray(parseJSON(text)?.tlogs)) {
    return { name: "root", question: "Replace the trusted root that is pinned with this one?" };
  }
  const keys = await describeKeys(text);
  const question = `Replace the pinned keys with ${keys}? Do so only if you trust where they came from.`;
  return { name: "keys", question };
}

/** @param {string} question @returns {Promise<boolean>} */
function confirmReplacement(question) {
  byID("replace-question").textContent = question;
  byID("replace").hidden = false;
  byID("replace-no").focus();
  return new Promise((resolve) => {
    /** @param {boolean} isConfirmed */
    function answer(isConfirmed) {
      byID("replace").hidden = true;
      resolve(isConfirmed);
    }
    byID("replace-yes").onclick = () => answer(true);
    byID("replace-no").onclick = () => answer(false);
  });
}

/**
 * Names the keys of a jwks.json, and throws for any other file.
 * @param {string} jwks
 */
async function describeKeys(jwks) {
  const ring = await KeyRing.parse(jwks);
  return ring.keys.map(({ kid, status }) => `${kid} (${status})`).join(", ");
}

async function pinSiteKeys() {
  const jwks = await fetchFile("jwks.json");
  // The site must not be able to pass off another kind of pin as its keys.
  await describeKeys(decodeText(jwks));
  await pin(new Blob([jwks]));
}

async function describePins() {
  const root = load("root") ? " A trusted root is pinned." : "";
  const policy = load("witnesses") ? " A witness policy is pinned." : "";
  const jwks = load("keys");
  if (!jwks) {
    return `No keys are pinned.${root}${policy}`;
  }
  return `Pinned: ${await describeKeys(jwks)}.${root}${policy}`;
}
