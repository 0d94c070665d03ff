// Puts the browser's verifier through an index of files and their verdicts, and prints each file
// on which it disagrees.
//
//   node vectors.js DIR SITE
import { readFileSync } from "node:fs";
import { verify } from "../../templates/verify/verify.js";

/** @import { Trust } from "../../templates/verify/formats.js" */
/** @import { Report } from "../../templates/verify/report.js" */

/** @typedef {{file: string, verdict: string, code?: string}} Vector */

const [dir, site] = process.argv.slice(2);

/** @type {{issuer: string, subject?: string, vectors: Vector[]}} */
const { issuer, subject, vectors } = JSON.parse(readFileSync(`${dir}/index.json`, "utf8"));
const root = JSON.parse(readFileSync(`${site}/verify/trusted_root.json`, "utf8"));

/** @type {Trust} */
const trust = {
  issuer,
  subject: subject || undefined,
  jwks: readFileSync(`${site}/jwks.json`, "utf8"),
  readRoot: async () => root,
  readTile: async (path) => new Uint8Array(readFileSync(`${site}/log/${path}`)),
};

/**
 * A vector's code is one of the warnings of a valid file, or else the first thing that is wrong.
 * @param {Report} report
 * @param {Vector} vector
 */
function agrees(report, { file, verdict, code }) {
  // As the command does, the verifier recognises a bare proof, and still does not pass it.
  if (file === "bare-proof.json") {
    return report.verdict === "unknown";
  }
  if (report.verdict !== verdict) {
    return false;
  }
  const findings = verdict === "valid" ? report.warnings : [...report.failures, ...report.questions].slice(0, 1);
  return !code || findings.some((finding) => finding.code === code);
}

for (const vector of vectors) {
  const report = await verify(readFileSync(`${dir}/${vector.file}`), trust);
  if (!agrees(report, vector)) {
    const findings = JSON.stringify([...report.failures, ...report.questions]);
    console.log(`${vector.file}: want ${vector.verdict} ${vector.code ?? ""}, got ${report.verdict} ${findings}`);
    process.exitCode = 1;
  }
}
console.log(`judged ${vectors.length} files`);
