// Puts the browser's verifier through an index of files and their verdicts, and prints each file
// on which it disagrees.
//
//   node vectors.js DIR SITE [JWKS]
//
// SITE has the log's tiles and the trusted root. It has the keys too, unless JWKS names other ones.
import { existsSync, readFileSync } from "node:fs";
import { parsePolicy } from "../../templates/verify/policy.js";
import { verify } from "../../templates/verify/verify.js";

/** @import { Trust } from "../../templates/verify/formats.js" */
/** @import { Report } from "../../templates/verify/report.js" */

/**
 * @typedef {object} Vector
 * @property {string} file
 * @property {string} verdict
 * @property {string} [code] One of the warnings of a valid snapshot, or else the first thing that is wrong.
 * @property {string} [failed] A check that an invalid passport fails, by its name in package verify.
 * @property {string} [witness_policy] The text of the reader's policy.
 * @property {boolean} [complete] Whether a valid passport is proven to leave nothing out.
 */

/** @type {Record<string, string[]>} The browser's checks that have another name in package verify. */
const checksByGoName = { format: ["form"], inclusion: ["inclusion", "checkpoint"] };

const [dir, site, jwksFile = `${site}/jwks.json`] = process.argv.slice(2);

/** @type {{issuer: string, subject?: string, vectors: Vector[]}} */
const { issuer, subject, vectors } = JSON.parse(readFileSync(`${dir}/index.json`, "utf8"));
const rootFile = `${site}/verify/trusted_root.json`;
const root = existsSync(rootFile) ? JSON.parse(readFileSync(rootFile, "utf8")) : {};

/** @type {Trust} */
const trust = {
  issuer,
  subject: subject || undefined,
  jwks: readFileSync(jwksFile, "utf8"),
  readRoot: async () => root,
  readTile: async (path) => new Uint8Array(readFileSync(`${site}/log/${path}`)),
};

/**
 * @param {Report} report
 * @param {Vector} vector
 */
function agrees(report, { file, verdict, code, failed, complete = false }) {
  // As the command does, the verifier recognises a bare proof, and still does not pass it.
  if (file === "bare-proof.json") {
    return report.verdict === "unknown";
  }
  if (report.verdict !== verdict) {
    return false;
  }
  if (failed) {
    const checks = checksByGoName[failed] ?? [failed];
    return report.notes.some(({ check, status }) => status === "failed" && checks.includes(check));
  }
  if (report.standing?.isPassport) {
    const hasPassed = report.rows.some(({ title, status }) => title === "Completeness" && status === "passed");
    return hasPassed === complete && report.standing.isComplete === complete;
  }
  const findings = verdict === "valid" ? report.warnings : [...report.failures, ...report.questions].slice(0, 1);
  return !code || findings.some((finding) => finding.code === code);
}

for (const vector of vectors) {
  const witnesses = vector.witness_policy ? await parsePolicy(vector.witness_policy) : undefined;
  const report = await verify(readFileSync(`${dir}/${vector.file}`), { ...trust, witnesses });
  if (!agrees(report, vector)) {
    const findings = JSON.stringify([...report.failures, ...report.questions]);
    console.log(`want ${JSON.stringify(vector)}, got ${report.verdict} ${findings}`);
    process.exitCode = 1;
  }
}
console.log(`judged ${vectors.length} files`);
