// Runs the verifier for a page: fetches the site's files, checks them, and compares them with each
// other. Every request goes to this same site, and no file of the reader's leaves the browser.
import { fetchFile } from "./fetch.js";
import { decodeText, parseJSON } from "./json.js";
import { KeyRing } from "./keys.js";
import { checkHistory } from "./memory.js";
import { notLoaded } from "./report.js";
import { element, showReport } from "./show.js";
import { isLater, leavesOut, sayTheSame, shownEvidence } from "./standing.js";
import { knownIssuer, load, save, siteURL } from "./storage.js";
import { verify } from "./verify.js";

/** @import { Envelope, JSONObject, Standing, Trust } from "./formats.js" */
/** @import { Memory } from "./memory.js" */
/** @import { Report } from "./report.js" */

const cacheExcuse = "A cache can do that for some minutes.";

/**
 * Checks the files of the subject whose page this is.
 * @param {HTMLElement} output
 * @param {DOMStringMap} page It has the subject, its newest receipt's id, and that of any round which confirms
 *   that receipt, and how each is proven. It also has `bundle` if the subject has a snapshot, and
 *   `unobserved` if the registry has stopped observing the subject.
 */
export function verifySubject(output, page) {
  // The address says whose page the reader asked for, whatever the page claims.
  const subject = /^\/e\/([a-z0-9][\w.-]*)\//.exec(location.href.slice(siteURL.length))?.[1] ?? page.subject;
  const isUnobserved = page.unobserved !== undefined;
  let scope = "This checks the signed files, and compares this page's answers, tools and scores with them. " +
    "Its history and its other words are checked only by rebuilding the site.";
  if (isUnobserved) {
    scope = `The page says that this subject is no longer observed, so nothing is known of the time since. ${scope}`;
  }
  return runCheck(output, scope, async (siteTrust) => {
    const trust = { ...siteTrust, subject };
    const bytes = await fetchFile(`e/${subject}/passport.json`);
    const report = await verify(bytes, trust);
    report.subject = subject;
    const { standing } = report;
    const reputation = await addBundle(report, trust, page.bundle !== undefined);
    const live = await checkLog(report, trust);
    if (standing && report.verdict === "valid" && live && standing.treeSize < live.size) {
      report.doubt("agreement", "OLDER_FILE",
        `This site's passport.json is older than its log, and may lack a later receipt. ${cacheExcuse}`);
    }
    const isOlder = report.questions.some(({ code }) => code === "OLDER_FILE");
    if (!standing || isOlder || report.verdict === "invalid") {
      report.skip("page", "There are no current, valid files to compare the page with.");
      return report;
    }

    const passport = parseJSON(decodeText(bytes));
    const isOfSameFiles = isShownBy(page, passport);
    if (!isOfSameFiles) {
      report.doubt("agreement", "OLDER_FILE",
        "This page and its passport.json are from different deployments. Reload it.");
    }
    await report.run("page", async () => {
      const { checkPage } = await import("./page.js").catch(notLoaded);
      await checkPage(report, { passport, standing, reputation }, { isUnobserved, isOfSameFiles });
    });
    return report;
  });
}

/**
 * Says whether a page was made from a passport's newest receipt, and from the round that confirms that.
 * A later deployment may seal or anchor the same receipts, so their proofs must be the same too.
 * @param {DOMStringMap} page @param {JSONObject} passport
 */
function isShownBy(page, passport) {
  const { newest, round, results } = shownEvidence(passport);
  const proofs = [newest, round, ...results].flatMap((evidence) => evidence?.proof_status ?? []).join();
  const hasSameProofs = page.proofs === undefined || page.proofs === proofs;
  return page.receipt === passport.log_order.at(-1) && page.round === round?.receipt_id && hasSameProofs;
}

/**
 * Adds the subject's bundle to the report on its passport, and returns its scores if it is valid.
 * @param {Report} report @param {Trust} trust @param {boolean} pageShowsSnapshot
 */
async function addBundle(report, trust, pageShowsSnapshot) {
  const passport = report.standing;
  if (passport?.lifecycle === "WITHDRAWN") {
    skipSnapshot(report, "A withdrawn subject has no snapshot.");
    return undefined;
  }
  const bytes = await fetchFile(`e/${trust.subject}/bundle.json`).catch(() => undefined);
  if (!bytes) {
    report.doubt("agreement", "NO_BUNDLE",
      "The site did not serve bundle.json, so the passport could not be compared with it.");
    skipSnapshot(report, "The bundle could not be read.");
    return undefined;
  }
  const bundleReport = await verify(bytes, trust);
  if (!pageShowsSnapshot && bundleReport.questions[0]?.code === "EPOCH_REQUIRED") {
    skipSnapshot(report, "This subject has no current snapshot.");
    return undefined;
  }

  report.join(bundleReport);
  const bundle = bundleReport.standing;
  report.standing = passport ?? bundle;
  if (passport && bundle) {
    compareWithBundle(report, passport, bundle);
  }
  return bundle?.reputation;
}

/** @param {Report} report @param {string} reason */
function skipSnapshot(report, reason) {
  report.skip("commitments", reason);
  report.skip("totals", reason);
}

/**
 * Makes the report lead with the later of the two files, so that an old passport hides no revocation.
 * @param {Report} report @param {Standing} passport @param {Standing} bundle
 */
function compareWithBundle(report, passport, bundle) {
  if (sayTheSame(passport, bundle)) {
    report.pass("agreement", "The passport and the bundle say the same of the subject.");
    return;
  }
  if (isLater(passport, bundle)) {
    report.doubt("agreement", "OLDER_FILE", `This site's bundle.json is older than its passport.json. ${cacheExcuse}`);
    return;
  }
  report.standing = bundle;
  if (leavesOut(passport, bundle)) {
    report.fail("agreement", "RECEIPT_LEFT_OUT",
      "This site's passport.json leaves out a receipt that its bundle.json proves.");
    return;
  }
  report.doubt("agreement", "OLDER_FILE", `This site's passport.json is older than its bundle.json. ${cacheExcuse}`);
}

/**
 * Gathers what the reader trusts, makes a check with it, and shows the report.
 * @param {HTMLElement} output @param {string} scope @param {(trust: Trust) => Promise<Report>} check
 */
export async function runCheck(output, scope, check) {
  delete output.dataset.verdict;
  output.replaceChildren(element("p", "", "Checking…"));
  try {
    const report = await check(await gatherTrust());
    showReport(output, report, scope);
  } catch (error) {
    const reason = error instanceof Error ? error.message : "";
    output.dataset.verdict = "unknown";
    output.replaceChildren(element("h2", "", "Nothing was checked"), element("p", "", reason));
  }
  const isBelowTheFold = output.getBoundingClientRect().top > innerHeight - 200;
  if (isBelowTheFold) {
    output.scrollIntoView();
  }
}

/**
 * Takes the keys and the trusted root from the reader's pins, or else from the site.
 * @returns {Promise<Trust>}
 */
async function gatherTrust() {
  if (!crypto.subtle) {
    throw new Error("A browser checks signatures only on pages that are served over HTTPS.");
  }
  const jwks = load("keys") ?? decodeText(await fetchFile("jwks.json"));
  // A fault in the keys must stop the check here, or it would be blamed on the file.
  await KeyRing.parse(jwks);

  // Only an anchored file needs the trusted root.
  /** @type {string | undefined} */
  let root = load("root");
  const readRoot = async () => {
    root ??= decodeText(await fetchFile("verify/trusted_root.json"));
    return parseJSON(root);
  };
  return { issuer: knownIssuer(), jwks, witnesses: await pinnedPolicy(), readRoot, readTile };
}

/** A witness policy only ever comes from the reader. */
async function pinnedPolicy() {
  const pinned = load("witnesses");
  if (!pinned) {
    return undefined;
  }
  const { parsePolicy } = await import("./policy.js").catch(notLoaded);
  return parsePolicy(pinned);
}

/**
 * Holds the site's log to the report's checkpoints and to the browser's memory, and returns its head.
 * @param {Report} report @param {Trust} trust
 */
export async function checkLog(report, trust) {
  const live = await fetchLiveHead(trust, report.keyEvents).catch(() => undefined);
  const memory = JSON.parse(load("checkpoint") ?? "null") ?? undefined;
  await checkHistory(report, { live, readTile, memory, remember, now: Date.now() });
  return live;
}

/**
 * Returns the site's newest checkpoint, if a key that the reader trusts signed it within its term.
 * @param {Trust} trust @param {Envelope[]} keyEvents
 */
async function fetchLiveHead({ jwks, issuer }, keyEvents) {
  const ring = await KeyRing.parse(jwks);
  await ring.follow(keyEvents);
  const { head, key } = await ring.verifyCheckpoint(decodeText(await fetchFile("log/checkpoint")), issuer);
  const isPastTerm = key.finalTree && head.size > key.finalTree.size;
  return key.status === "revoked" || isPastTerm ? undefined : head;
}

/** @param {Memory} memory */
function remember(memory) {
  try {
    save("checkpoint", JSON.stringify(memory));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} path */
function readTile(path) {
  return fetchFile(`log/${path}`);
}
