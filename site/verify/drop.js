// Checks a file that the reader drops on the Verify page, and compares it with the site's passport
// of the same subject. A genuine file may have been revoked since it was saved.
import { fromBase64URL } from "./crypto.js";
import { fetchFile } from "./fetch.js";
import { decodeText } from "./json.js";
import { isLater, leavesOut, sayTheSame, slugOf } from "./standing.js";
import { checkLog, runCheck } from "./ui.js";
import { isToken, maxPassportSize, verify } from "./verify.js";

/** @import { Standing, Trust } from "./formats.js" */
/** @import { Report } from "./report.js" */

/** @param {HTMLElement} output @param {File} file */
export function verifyFile(output, file) {
  return runCheck(output, `The file is ${file.name}.`, async (trust) => {
    // One byte over the limit is enough for the verifier to refuse the file.
    const bytes = new Uint8Array(await file.slice(0, maxPassportSize + 1).arrayBuffer());
    const subject = claimedSubject(bytes);
    const siteReport = await verifySitePassport(subject, trust);
    const site = keyHistoryOf(siteReport);
    const report = await verify(bytes, { ...trust, site });
    report.subject = subject;
    if (site && site.events.length > (report.keyEvents?.length ?? 0)) {
      report.keyEvents = site.events;
    }
    if (report.standing) {
      compareWithSite(report, report.standing, siteReport);
    }
    if (report.isSuperseded && trust.witnesses) {
      report.skip("witnesses", "Your file meets your policy. The site's later passport was not held to it.");
    }
    if (report.standing || report.heads.length > 0) {
      await checkLog(report, trust);
    }
    return report;
  });
}

/**
 * Returns the slug that a file claims to be about. It checks only that the slug is safe in a path.
 * @param {Uint8Array} bytes
 */
function claimedSubject(bytes) {
  try {
    const text = decodeText(bytes).trim();
    const json = isToken(text) ? decodeText(fromBase64URL(text.split(".")[1])) : text;
    const claimed = JSON.parse(json);
    if (claimed.proofs) {
      return undefined;
    }
    const snapshot = (claimed.credentialSubject ?? claimed).snapshot ?? claimed;
    const subject = claimed.passport_version ? slugOf(claimed) : snapshot.agentPublicId;
    return /^[a-z0-9][\w.-]*$/.exec(subject ?? "")?.[0];
  } catch {
    return undefined;
  }
}

/** @param {string | undefined} subject @param {Trust} trust */
async function verifySitePassport(subject, trust) {
  if (!subject) {
    return undefined;
  }
  const bytes = await fetchFile(`e/${subject}/passport.json`).catch(() => undefined);
  // A later revocation is worth a word even before it is cosigned.
  return bytes ? verify(bytes, { ...trust, subject, witnesses: undefined }) : undefined;
}

/**
 * Returns the site's key events, which lead to a key that a credential or an older file cannot prove.
 * @param {Report | undefined} siteReport
 * @returns {Trust["site"]}
 */
function keyHistoryOf(siteReport) {
  // If the site's own key does not follow from the trusted ones, no unknown key gets the benefit of the doubt.
  if (siteReport?.failures.some(({ code }) => code === "UNKNOWN_KEY")) {
    return { events: [], size: Infinity };
  }
  if (!siteReport?.standing) {
    return undefined;
  }
  return { events: siteReport.keyEvents, size: siteReport.standing.treeSize };
}

/**
 * Makes the report on a saved file lead with the site's passport, if that is later.
 * @param {Report} report @param {Standing} saved @param {Report | undefined} siteReport
 */
function compareWithSite(report, saved, siteReport) {
  const current = siteReport?.standing;
  if (!current) {
    report.doubt("agreement", "NO_PASSPORT",
      "The site has no valid passport of this subject, so a later revocation would not show.");
    return;
  }
  report.heads.push(...siteReport.heads);
  if (sayTheSame(saved, current)) {
    // The results are the same, but only a passport has the manifest, which decides which of them leads.
    saved.engine = current.engine;
    // A snapshot does not say how a service's last check went.
    if (current.engine || !saved.isPassport) {
      saved.words = current.words;
      saved.inspectedAt = current.inspectedAt;
    }
    report.pass("agreement", "The site's passport says the same of the subject.");
    return;
  }
  if (isLater(saved, current)) {
    report.skip("agreement", "The site's passport is older than this file.");
    return;
  }
  report.standing = current;
  if (leavesOut(saved, current)) {
    report.fail("agreement", "RECEIPT_LEFT_OUT", "This file leaves out a receipt that the site's passport proves.");
    return;
  }
  report.isSuperseded = true;
  report.claims = siteReport.claims;
  report.pass("agreement", "The site's passport has later receipts.");
}
