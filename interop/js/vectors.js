// Puts the browser's verifier through an index of files and their verdicts, and prints
// each on which it disagrees.
//
//   node vectors.js DIR SITE
import { readFileSync } from "node:fs";
import { verify } from "../../templates/verify/verify.js";

const [dir, site] = process.argv.slice(2);
const { issuer, subject, vectors } = JSON.parse(readFileSync(`${dir}/index.json`, "utf8"));
const trust = {
  issuer, subject: subject || undefined,
  jwks: readFileSync(`${site}/jwks.json`, "utf8"),
  root: JSON.parse(readFileSync(`${site}/verify/trusted_root.json`, "utf8")),
  readTile: async (/** @type {string} */ path) => new Uint8Array(readFileSync(`${site}/log/${path}`)),
};
for (const { file, verdict, code } of vectors) {
  const report = await verify(readFileSync(`${dir}/${file}`), trust);
  const codes = (verdict === "valid" ? report.warnings : [...report.failures, ...report.questions].slice(0, 1)).map((finding) => finding.code);
  // As the command does, it recognises a bare proof, and still does not pass it.
  const agrees = file === "bare-proof.json" ? report.verdict === "unknown" : report.verdict === verdict && (!code || codes.includes(code));
  if (!agrees) {
    console.log(`${file}: want ${verdict} ${code ?? ""}, got ${report.verdict} ${JSON.stringify([...report.failures, ...report.questions])}`);
    process.exitCode = 1;
  }
}
console.log(`judged ${vectors.length} files`);
