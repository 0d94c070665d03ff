// Runs the verifier for a page, and compares the files that it checks. No file leaves the browser.
import { decode, parse } from "./json.js";
import { Ring } from "./keys.js";
import { checkHistory } from "./memory.js";
import { make, show } from "./show.js";
import { isLater, leavesOut } from "./standing.js";
import { forget, knownIssuer, load, save, siteURL } from "./storage.js";
import { maxSize, subjectOf, verify } from "./verify.js";

/** @typedef {import("./report.js").Report} Report */
/** @typedef {import("./verify.js").Trust} Trust */

/** Reads a file of this site. @param {string} path */
async function read(path) {
  const response = await fetch(`${siteURL}/${path}`, { cache: "no-cache", signal: AbortSignal.timeout(120_000) });
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (!response.ok || /^\s*<(!doctype|html)/i.test(String.fromCharCode(...bytes.slice(0, 20)))) throw new Error(`The site did not serve ${path}.`);
  return bytes;
}

/** @param {string} path */
const readTile = (path) => read(`log/${path}`);

/** Returns the site's newest checkpoint, if a key that the reader trusts signed it. @param {Trust} trust @param {any[]} events */
async function liveHead({ jwks, issuer }, events) {
  const ring = await Ring.parse(jwks);
  await ring.follow(events);
  const { head, key } = await ring.openCheckpoint(decode(await read("log/checkpoint")), issuer);
  return key.status === "revoked" || head.size > (key.final?.size ?? Infinity) ? undefined : head;
}

/** @param {import("./memory.js").Memory} memory */
function keep(memory) {
  try {
    save("checkpoint", JSON.stringify(memory));
    return true;
  } catch {
    return false;
  }
}

/** Checks the site's log against the report and the browser's memory, and returns its head. @param {Report} report @param {Trust} trust */
async function checkLog(report, trust) {
  const live = await liveHead(trust, report.keyEvents).catch(() => undefined);
  await checkHistory(report, live, readTile, JSON.parse(load("checkpoint") ?? "null") ?? undefined, keep);
  return live;
}

/** @param {HTMLElement} out @param {string} what @param {(trust: Trust) => Promise<Report>} check */
async function run(out, what, check) {
  delete out.dataset.verdict;
  out.replaceChildren(make("p", "", "Checking…"));
  try {
    if (!crypto.subtle) throw new Error("A browser checks signatures only on pages that are served over HTTPS.");
    const jwks = load("keys") ?? decode(await read("jwks.json"));
    await Ring.parse(jwks); // a fault in the keys is not the file's
    const root = parse(load("root") ?? decode(await read("verify/trusted_root.json")));
    show(out, await check({ issuer: knownIssuer(), jwks, root, readTile }), what);
  } catch (error) {
    out.dataset.verdict = "unknown";
    out.replaceChildren(make("h2", "", "Nothing was checked"), make("p", "", error instanceof Error ? error.message : ""));
  }
  if (out.getBoundingClientRect().top > innerHeight - 200) out.scrollIntoView();
}

/** Adds the subject's bundle to the report on its passport, which then leads with the later. @param {Report} report @param {Trust} trust @param {boolean} expected */
async function addBundle(report, trust, expected) {
  const passport = report.standing;
  /** @param {string} why */
  const skip = (why) => {
    report.skip("commitments", why);
    report.skip("totals", why);
  };
  if (passport?.lifecycle === "WITHDRAWN") return skip("A withdrawn subject has no snapshot.");
  const bytes = await read(`e/${trust.subject}/bundle.json`).catch(() => undefined);
  if (!bytes) {
    report.doubt("agreement", "NO_BUNDLE", "The site did not serve bundle.json, so the passport could not be compared with it.");
    return skip("The bundle could not be read.");
  }
  const other = await verify(bytes, trust);
  if (!expected && other.questions[0]?.code === "EPOCH_REQUIRED") return skip("This subject has no current snapshot.");
  report.join(other);
  const bundle = other.standing;
  report.standing ??= bundle;
  if (!passport || !bundle) return;
  if (passport.state === bundle.state) return report.pass("agreement", "The passport and the bundle say the same of the subject.");
  if (isLater(passport, bundle)) return report.doubt("agreement", "OLDER_FILE", "This site's bundle.json is older than its passport.json. A cache can do that for some minutes.");
  report.standing = bundle;
  if (leavesOut(passport, bundle)) return report.fail("agreement", "RECEIPT_LEFT_OUT", "This site's passport.json leaves out a receipt that its bundle.json proves.");
  report.doubt("agreement", "OLDER_FILE", "This site's passport.json is older than its bundle.json. A cache can do that for some minutes.");
}

/** Checks the files of the subject whose page this is. @param {HTMLElement} out @param {DOMStringMap} page */
export const verifySubject = (out, { subject, receipt, bundle }) =>
  run(out, "This checks the signed files beside this page, and not the page's own text. Rebuilding the site checks that.", async (trust) => {
    const bytes = await read(`e/${subject}/passport.json`);
    const report = await verify(bytes, { ...trust, subject });
    const passport = report.standing;
    await addBundle(report, { ...trust, subject }, bundle !== undefined);
    const live = await checkLog(report, trust);
    if (!passport || report.verdict !== "valid") return report;
    if (live && passport.size < live.size) {
      report.doubt("agreement", "OLDER_FILE", "This site's passport.json is older than its log, and may lack a later receipt. A cache can do that for some minutes.");
    } else if (parse(decode(bytes)).log_order.at(-1) !== receipt) {
      report.doubt("agreement", "OLDER_FILE", "This page and its passport.json are from different deployments. Reload it.");
    }
    return report;
  });

/** Makes the report on a saved file lead with the site's passport, if that is later. @param {Report} report @param {Report | undefined} site */
function compareWithSite(report, site) {
  const saved = report.standing;
  if (!saved) return;
  if (!site?.standing) return report.doubt("agreement", "NO_PASSPORT", "The site has no valid passport of this subject, so a later revocation would not show.");
  report.heads.push(...site.heads);
  if (saved.state === site.standing.state) return report.pass("agreement", "The site's passport says the same of the subject.");
  if (isLater(saved, site.standing)) return report.skip("agreement", "The site's passport is older than this file.");
  report.standing = site.standing;
  if (leavesOut(saved, site.standing)) return report.fail("agreement", "RECEIPT_LEFT_OUT", "This file leaves out a receipt that the site's passport proves.");
  report.claims = ["This file is genuine, but out of date. The site's passport says:", ...site.claims];
  report.pass("agreement", "The site's passport has later receipts.");
}

/** @param {HTMLElement} out @param {File} file */
export const verifyFile = (out, file) =>
  run(out, `The file is ${file.name}.`, async (trust) => {
    const bytes = new Uint8Array(await file.slice(0, maxSize + 1).arrayBuffer());
    const subject = subjectOf(bytes);
    const current = subject && (await read(`e/${subject}/passport.json`).catch(() => undefined));
    const site = current ? await verify(current, { ...trust, subject }) : undefined;
    // The site's key events lead to a key that a credential or an older file cannot prove.
    const known = site?.standing && { events: site.keyEvents, size: site.standing.size };
    const keysDiffer = site?.failures.some(({ code }) => code === "UNKNOWN_KEY");
    const report = await verify(bytes, { ...trust, site: keysDiffer ? { events: [], size: Infinity } : known });
    if (known && known.events.length > report.keyEvents.length) report.keyEvents = known.events;
    compareWithSite(report, site);
    if (report.standing || report.heads.length) await checkLog(report, trust);
    return report;
  });

/** Pins a key set or a trusted root, or with null forgets all. Returns what is pinned then. @param {Blob | null} [file] */
export async function pin(file) {
  if (file === null) forget();
  if (file) {
    const text = decode(new Uint8Array(await file.slice(0, 1 << 20).arrayBuffer()));
    const isRoot = Array.isArray(parse(text)?.tlogs);
    if (!isRoot) await Ring.parse(text);
    save(isRoot ? "root" : "keys", text);
  }
  const keys = load("keys");
  const pinned = keys ? `Pinned: ${[...(await Ring.parse(keys)).keys.values()].map((key) => `${key.kid} (${key.status})`).join(", ")}.` : "No keys are pinned.";
  return load("root") ? `${pinned} A trusted root is pinned.` : pinned;
}

export const pinSiteKeys = async () => pin(new Blob([await read("jwks.json")]));
