// A reader presses Verify on pages whose HTML has been altered, beside signed files that have not.
//
//   node doctored.js SITE OTHER_JWKS
//
// SITE has the history that the Go package story tells, the engine alpha, which was rejected, and the
// agent writer. OTHER_JWKS has the keys of another registry.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { after, test } from "node:test";
import { checkAccessible } from "./accessible.js";
import { launch } from "./host.js";
import { Visitor } from "./visitor.js";

const [dir, otherKeys] = process.argv.slice(2);
const deployment = basename(dir);
const browser = await launch();
after(() => browser.close());
const visitor = await Visitor.arrive(browser, dirname(dir), deployment);
const { page } = visitor;

/** @param {string} slug @param {string | RegExp} from @param {string} to */
function doctor(slug, from, to) {
  const name = `e/${slug}/index.html`;
  const honest = readFileSync(`${dir}/${name}`, "utf8");
  const doctored = honest.replace(from, to);
  assert.notEqual(doctored, honest, `${name} lacks ${from}`);
  visitor.serve(deployment, { [name]: doctored });
}

test("an honest page passes, and the result has its subject and its words", async () => {
  for (const slug of ["files", "shelter", "orders", "alpha", "writer"]) {
    const text = await visitor.verify(slug, "valid", /The signatures hold/);
    assert(text.startsWith(`${await page.locator(".answer").first().innerText()} as of`), text);
    assert.match(text, /passed\s+This page's facts/);
  }
});

test("a package's change is named by its release, and not by the day on which it was observed", async () => {
  await visitor.verify("files", "valid", /It last changed in release 2\.0\.1\./);
});

/** @type {[string, string, string | RegExp, string, string][]} Each ends with the signed words that must be shown. */
const lies = [
  ["a tier", "alpha", />REJECTED</, ">SCHEMA_VERIFIED<", "REJECTED"],
  ["a result", "alpha", /"result">\s*REJECTED/, '"result">SCHEMA_VERIFIED', "REJECTED on US"],
  ["a change", "shelter", /Yes, on <time.*?<\/time>/, "No change seen", "Yes, on 2026-01-03"],
  ["a class", "files", ">1 non-breaking</a>", ">1 informational</a>", "1 non-breaking"],
  ["a description", "files", ">Reads one file.<", ">Reads one file, safely.<", "Reads one file."],
  ["hidden words", "files", ">Reads one file.<", "><span hidden>Reads one</span> file.<", "Reads one file."],
  ["a hint", "shelter", /(?<=<\/code> <span class="hint warn">)destructive by default/, "read-only", "destructive by"],
  ["a parameter", "shelter", "maximum 40,", "maximum 400,", "maximum 40,"],
  ["a definition", "files", "&#34;readOnlyHint&#34;: true", "&#34;readOnlyHint&#34;: 1", '"readOnlyHint":true'],
  ["instructions", "files", "Ask first.", "Never ask.", "Ask first."],
  ["a document", "orders", "Takes orders", "Takes money", "Takes orders"],
  ["a release", "files", '"release">2.0.1', '"release">9.0.0', "2.0.1"],
  ["an address", "shelter", "shelter.example/mcp", "bank.example/mcp", "shelter.example"],
  ["an invented tool", "files", 'id="tool-read_file"', 'id="tool-other"', "Nothing of the kind"],
  ["a score", "writer", '"score">10', '"score">90', "10"],
  ["a subject", "files", "<h1>files", "<h1>shelter", "files"],
  ["credentials", "shelter", ">without credentials<", ">with credentials<", "without credentials"],
  ["a place to sign in", "shelter", "<dt>Fingerprint", '<dt>At<dd data-fact="issuers">x<dt>Fingerprint', "Nothing of"],
  ["a scope asked for", "shelter", "<dt>Fingerprint", '<dt>For<dd data-fact="asked">x<dt>Fingerprint', "Nothing of"],
  ["a granted scope", "shelter", "<dt>Fingerprint", '<dt>Has<dd data-fact="granted">x<dt>Fingerprint', "Nothing of"],
  ["a denied break", "files", /It last had.*?<\/p>/, "It has never had a breaking change.</p>", "Nothing of"],
  ["an anchor", "files", "not externally anchored.", "anchored in Rekor.", "not externally anchored"],
  ["a time of proof", "files", "anchored.", "anchored: existed by 2020-01-01 00:00:00 UTC.", "not externally"],
  ["a result's anchor", "alpha", /(?<="result-proof">)[^<]*/, "sealed; anchored", "not externally anchored"],
  ["a result's lifecycle", "alpha", ">CURRENT<", ">STALE<", "REJECTED on US"],
  ["an added paragraph", "files", "one file.</p>", "one file.</p><p>It is harmless.</p>", "Nothing of"],
  ["added bare text", "files", "one file.</p>", "one file.</p>It is harmless.", "Nothing of"],
  ["an added note", "files", "one file.</p>", 'one file.</p><p class="quiet">Note: it is harmless.</p>', "Nothing of"],
  ["an index", "files", /<li><a href="#tool-read_file">.*?<\/span>/, "", "leaves out “read_file”"],
  ["a definition beside a decoy", "files", /(readOnlyHint&#34;: )true([^]*)<\/main>/,
    '$1 1$2<i id="definition"></i></main>', '"readOnlyHint":true'],
];

for (const [what, slug, from, to, signed] of lies) {
  test(`${what} that is not as signed fails, and what was signed is shown`, async () => {
    doctor(slug, from, to);
    await visitor.verify(slug, "invalid", /This page does not show what was signed/);
    const corrections = await page.locator(".signed").allTextContents();
    assert(corrections.some((correction) => correction.includes(signed)), corrections.join("\n"));
  });
}

test("the marks on a doctored page pass axe", async () => {
  doctor("files", ">Reads one file.<", ">Reads your mail.<");
  await visitor.verify("files", "invalid", /says “Reads your mail\.”\. What was signed is “Reads one file\.”/);
  await checkAccessible(page);
});

test("a page that hides or does not mark a fact never passes", async () => {
  doctor("files", / data-fact="\w+"/g, "");
  await visitor.verify("files", "unknown", /template does not mark it[^]*does not show “Fully read”/);
  doctor("files", 'id="tool-read_file"', 'id="tool-read_file" hidden');
  await visitor.verify("files", "unknown", /does not show “read_file”/);
  doctor("shelter", /Yes, on <time.*?<\/time>([^]*data-receipt=")/, "No change seen$1f");
  await visitor.verify("shelter", "unknown", /different deployments[^]*What was signed is “Yes, on 2026-01-03”/);
});

test("what a passport cannot prove of changes is named as not checked", async () => {
  doctor("files", /<p class="stop">It last had.*?<\/p>/, "");
  const ofService = await visitor.verify("files", "valid", /The signatures hold/);
  assert.match(ofService, /not checked\s+The rest of this page.*\s*.*whether it had a breaking change/);
  for (const [slug, honest] of [["alpha", "Same manifest"], ["writer", "Same registration"]]) {
    doctor(slug, honest, "Never");
    const text = await visitor.verify(slug, "valid", /The signatures hold/);
    assert.match(text, /not checked\s+The rest of this page.*\s*.*whether the (engine|agent's \w+) has changed/);
  }
});

test("a page from before its receipt was sealed is from another deployment", async () => {
  doctor("files", /(?<=registry; |data-proofs=")sealed/g, "not yet sealed");
  await visitor.verify("files", "unknown", /different deployments/);
});

test("what a page leaves out is not checked, though it says that it is abridged", async () => {
  const tool = /<details class="item" id="tool-read_file"[^]*?<\/details><\/details>/;
  doctor("files", tool, "<span data-abridged></span>");
  const text = await visitor.verify("files", "valid", /does not show “read_file”/);
  assert.match(text, /not checked\s+This page's facts/);
});

test("a state that passport show saved is left to passport verify", async () => {
  visitor.serve(deployment);
  await page.goto(`${visitor.site.url}verify/`);
  await page.getByText("No keys are pinned").waitFor();
  const buffer = Buffer.from(JSON.stringify({ state_version: 1, slug: "files", notice: "x".repeat(3 << 20) }));
  await page.locator("#file").setInputFiles({ name: "state.json", mimeType: "application/json", buffer });
  assert.match(await page.locator("#verdict[data-verdict=unknown]").innerText(), /use “passport verify”/);
});

test("a key file that is dropped on the pin field is a pin, and replacing it asks first", async () => {
  visitor.serve(deployment);
  await page.goto(`${visitor.site.url}verify/`);
  await page.getByText("No keys are pinned").waitFor();

  /** @param {string} file */
  async function dropKeys(file) {
    const text = readFileSync(file, "utf8");
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "jwks.json"));
      return transfer;
    }, text);
    await page.dispatchEvent("#keys", "drop", { dataTransfer });
    return JSON.parse(text).keys[0].kid;
  }

  const own = await dropKeys(`${dir}/jwks.json`);
  await page.getByText(`Pinned: ${own}`).waitFor();
  assert.equal(await page.locator("#verdict").innerText(), "");

  await dropKeys(otherKeys);
  await page.getByRole("button", { name: "Keep the pin" }).click();
  await page.reload();
  await page.getByText(`Pinned: ${own}`).waitFor();

  const other = await dropKeys(otherKeys);
  await page.getByText(`Replace the pinned keys with ${other}`).waitFor();
  await checkAccessible(page);
  await page.getByRole("button", { name: "Replace the pin" }).click();
  await page.getByText(`Pinned: ${other}`).waitFor();
});
