// A reader in Chromium, under two prefixes: searches, verifies, meets tampering, comes
// back to a log that has grown, to a stale cache and to a fork, and pins keys.
//
//   node reader.js FIRST LATER FORKED VECTORS
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { host, launch, watched } from "./host.js";

const [first, later, forked, vectors] = process.argv.slice(2);
const browser = await launch();
const p384 = generateKeyPairSync("ec", { namedCurve: "P-384" }).publicKey.export({ type: "spki", format: "der" }).toString("base64");

for (const prefix of ["/", "/a/b/"]) {
  const site = await host(first, prefix);
  const { page, faults } = await watched(await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] }), site.url);

  /** @param {string} verdict @param {Record<string, RegExp>} rows by title @param {RegExp} says */
  const expect = async (verdict, rows, says = /./) => {
    const out = page.locator("#verdict[data-verdict]");
    const text = await out.innerText();
    assert.equal(await out.getAttribute("data-verdict"), verdict, text);
    assert.match(text, says);
    for (const [title, want] of Object.entries(rows)) assert.match(await out.locator("li", { has: page.getByText(title, { exact: true }) }).innerText(), want);
    await page.evaluate(axe.source);
    assert.deepEqual(/** @type {axe.AxeResults} */ (await page.evaluate("axe.run('#verdict', {preload: false})")).violations, []);
  };
  /** @param {string} slug */
  const verify = async (slug) => {
    await page.goto(`${site.url}e/${slug}/`);
    await page.locator("#verify").press("Enter");
  };

  await page.goto(site.url);
  await page.getByLabel("Search").fill("NOTES server");
  await page.getByText("1 of 4 match").waitFor();
  await page.getByLabel("Kind").selectOption("engine");
  await page.getByText("0 of 4 match").waitFor();
  await page.goto(`${site.url}?kind=service`);
  await page.getByText("1 of 4 match").waitFor();
  await page.getByRole("link", { name: "notes" }).click();
  await page.locator(".hash + .copy").first().click();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^[0-9a-f]{64}$/);

  await verify("example-value");
  await expect("valid", { "Log history": /^not checked[^]*first check/ }, /SCHEMA_VERIFIED on US[^]*only that the site agrees with itself/);
  for (const slug of ["notes", "reviewer", "example-value"]) {
    await verify(slug);
    await expect("valid", {});
    assert.equal(await page.locator("#verdict .passed").count(), 13, await page.locator("#verdict").innerText());
  }
  await verify("gone");
  await expect("valid", { "Snapshot commitments": /^not checked/ }, /WITHDRAWN/);

  for (const [file, from, to, row] of [
    ["example-value/passport.json", '"tickers": 10', '"tickers": 11', "Signatures"],
    ["example-value/passport.json", '"tier": "SCHEMA_VERIFIED"', '"tier": "SCHEMA_ONLY"', "The file's summary"],
    ["notes/passport.json", "Saves a note", "Keeps a note", "The file's summary"],
    ["notes/passport.json", '"integratedTime": "1', '"integratedTime": "2', "Rekor signed time"],
    ["notes/bundle.json", '"score": 10', '"score": 90', "Signatures"],
  ]) {
    site.alter = (name, data) => (name === `e/${file}` ? String(data).replaceAll(from, (match, at, all) => (all.indexOf(from) === at || from.includes("tickers") ? to : match)) : data);
    await verify(file.split("/")[0]);
    await expect("invalid", { [row]: /^failed/ }, /Not valid/);
  }

  // What the page lacks in order to judge is no fault of the passport's, and hides none.
  site.alter = (name, data) => (name === "jwks.json" ? '{"keys": []}' : data);
  await verify("notes");
  await expect("unknown", {}, /Nothing was checked[^]*jwks.json/);
  site.alter = (name, data) => (name === "verify/trusted_root.json" ? String(data).replace(/(?<="rawBytes": ?")[^"]+/, p384) : data);
  await verify("notes");
  await expect("unknown", { Signatures: /^passed/ }, /neither P-256 nor Ed25519/);
  assert.deepEqual(faults, []);
  await page.route("**/bundle.json", (route) => route.abort());
  site.alter = (name, data) => (name === "e/notes/passport.json" ? String(data).replace("Saves a note", "Keeps a note") : data);
  await verify("notes");
  await expect("invalid", { "Snapshot commitments": /^not checked[^]*could not be read/ });
  site.alter = (_, data) => data;
  await verify("notes");
  await expect("unknown", { Signatures: /^passed/ }, /did not serve bundle.json/);
  await page.unrouteAll();
  faults.length = 0; // the requests that failed

  site.dir = later;
  await verify("notes");
  await expect("valid", { "Log history": /^passed[^]*only grown/ });
  assert.deepEqual(faults, []);
  site.dir = forked;
  await verify("notes");
  await expect("invalid", { "Log history": /^failed[^]*rewritten/, Signatures: /^passed/ }, /log is not the one it was/);
  faults.length = 0; // the fork lacks the remembered log's tiles
  site.dir = later;
  await verify("notes");
  await expect("valid", { "Log history": /^passed[^]*not changed/ });

  await page.goto(`${site.url}verify/`);
  const transfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([`\uFEFF${text.replaceAll("\n", "\r\n")}`], "bundle.json"));
    return data;
  }, readFileSync(`${first}/e/notes/bundle.json`, "utf8"));
  await page.dispatchEvent(".drop", "drop", { dataTransfer: transfer });
  await expect("valid", { Scores: /^passed/ }, /score of 10/);
  await page.locator("#keys").setInputFiles(`${vectors}/registry/keys/jwks.json`);
  await page.getByText("(revoked)").waitFor();
  assert.equal(await page.locator("#keys").inputValue(), "", "the same file could not be chosen again");
  await verify("notes");
  await expect("invalid", { "Key status": /^failed[^]*not among the trusted keys/ });
  await page.goto(`${site.url}verify/`);
  await page.locator("#keys").setInputFiles(`${first}/jwks.json`);
  await page.getByText(/^Pinned: \w+ \(active\)\.$/).waitFor();
  await page.locator("#file").setInputFiles(`${first}/e/notes/proofs/1.json`);
  await expect("unknown", { "Merkle inclusion": /^passed/ }, /bare proof/);
  await verify("notes");
  await expect("valid", {}, /keys that you pinned/);
  assert.deepEqual(faults, []);

  // An old deployment lacks the newer tiles, so these do leave errors in the console.
  site.dir = first;
  await verify("notes");
  await expect("unknown", { "Log history": /^not checked[^]*lacks the newest receipts/ });
  await page.clock.install({ time: Date.now() + 10 * 86_400_000 });
  await verify("notes");
  await expect("invalid", { "Log history": /^failed[^]*cut short/ });
  assert.match(await page.locator(".old").innerText(), /10 days ago/);
}
await browser.close();
console.log("the reader was never misled");
