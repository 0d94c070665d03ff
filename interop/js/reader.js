// A reader in Chromium, under two prefixes: searches, verifies, meets tampering, comes
// back to a log that has grown, to a stale cache and to a fork, and pins keys.
//
//   node reader.js FIRST LATER FORKED VECTORS
//
// The steps share one browser's storage, so their order matters.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { host, launch, openMonitoredPage } from "./host.js";

/** @import { Page } from "playwright-core" */
/** @import { Site } from "./host.js" */

/** @typedef {{site: Site, page: Page, faults: string[]}} Session */

const [first, later, forked, vectors] = process.argv.slice(2);

/**
 * Presses Verify on a subject's page, with the keyboard.
 * @param {Session} session
 * @param {string} slug
 */
async function verify({ site, page }, slug) {
  await page.goto(`${site.url}e/${slug}/`);
  await page.locator("#verify").press("Enter");
}

/**
 * Waits for a report, which must also pass axe.
 * @param {Session} session
 * @param {string} verdict
 * @param {Record<string, RegExp>} rowsByTitle
 * @param {RegExp} words
 */
async function expectReport({ page }, verdict, rowsByTitle = {}, words = /./) {
  const report = page.locator("#verdict[data-verdict]");
  const text = await report.innerText();
  assert.equal(await report.getAttribute("data-verdict"), verdict, text);
  assert.match(text, words);
  for (const [title, pattern] of Object.entries(rowsByTitle)) {
    const row = report.locator("li", { has: page.getByText(title, { exact: true }) });
    assert.match(await row.innerText(), pattern);
  }
  await page.evaluate(axe.source);
  const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run('#verdict', {preload: false})"));
  assert.deepEqual(violations, []);
}

/**
 * Makes the site serve one file with a replacement in it, and every other file as it is.
 * @param {Session} session
 * @param {string} file
 * @param {string | RegExp} from
 * @param {string} to
 */
function alterFile({ site }, file, from, to) {
  site.alter = (name, data) => (name === file ? String(data).replace(from, to) : data);
}

/** @param {Session} session */
function stopAltering({ site }) {
  site.alter = (_name, data) => data;
}

/** @param {Session} session */
async function searchAndCopy({ site, page }) {
  await page.goto(site.url);
  await page.getByRole("searchbox").fill("NOTES server");
  await page.getByText("1 of 4 match").waitFor();
  await page.getByLabel("Kind").selectOption("engine");
  await page.getByText("0 of 4 match").waitFor();
  await page.goto(`${site.url}?kind=service`);
  await page.getByText("1 of 4 match").waitFor();

  await page.locator("#subjects").getByRole("link", { name: "notes" }).click();
  await page.locator(".hash + .copy").first().click();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^[0-9a-f]{64}$/);
}

/** @param {Session} session */
async function verifyEachKind(session) {
  await verify(session, "example-value");
  await expectReport(session, "valid", { "Log history": /^not checked[^]*first check/ },
    /SCHEMA_VERIFIED on US[^]*only that the site agrees with itself/);

  for (const slug of ["notes", "reviewer", "example-value"]) {
    await verify(session, slug);
    await expectReport(session, "valid");
    const report = session.page.locator("#verdict");
    assert.equal(await report.locator(".passed").count(), 15, await report.innerText());
  }

  await verify(session, "gone");
  await expectReport(session, "valid", { "Snapshot commitments": /^not checked/ }, /Withdrawn/);
}

/** @param {Session} session */
async function meetTampering(session) {
  const engine = { slug: "example-value", file: "passport.json" };
  const service = { slug: "notes", file: "passport.json" };
  const cases = [
    { ...engine, from: /"tickers": ?10/g, to: '"tickers": 11', row: "Signatures" },
    { ...engine, from: /"tier": ?"SCHEMA_VERIFIED"/, to: '"tier": "SCHEMA_ONLY"', row: "The file's summary" },
    { ...service, from: "Saves a note", to: "Keeps a note", row: "The file's summary" },
    { ...service, from: /"integratedTime": ?"1/, to: '"integratedTime": "2', row: "Rekor signed time" },
    { slug: "notes", file: "bundle.json", from: /"score": ?10/, to: '"score": 90', row: "Signatures" },
  ];
  for (const { slug, file, from, to, row } of cases) {
    alterFile(session, `e/${slug}/${file}`, from, to);
    await verify(session, slug);
    await expectReport(session, "invalid", { [row]: /^failed/ }, /Not valid/);
  }
}

/**
 * A fault in the keys or in the trusted root is no fault of the passport's.
 * @param {Session} session
 */
async function meetUnusableTrust(session) {
  alterFile(session, "jwks.json", /^[^]*$/, '{"keys": []}');
  await verify(session, "notes");
  await expectReport(session, "unknown", {}, /Nothing was checked[^]*jwks.json/);

  const { publicKey } = generateKeyPairSync("ec", { namedCurve: "P-384" });
  const p384 = publicKey.export({ type: "spki", format: "der" }).toString("base64");
  alterFile(session, "verify/trusted_root.json", /(?<="rawBytes": ?")[^"]+/g, p384);
  await verify(session, "notes");
  await expectReport(session, "unknown", { Signatures: /^passed/ }, /neither P-256 nor Ed25519/);

  alterFile(session, "verify/trusted_root.json", "{", "");
  await verify(session, "notes");
  await expectReport(session, "unknown", { Signatures: /^passed/ }, /trusted root could not be read/);

  stopAltering(session);
  assert.deepEqual(session.faults, []);
}

/**
 * A request that fails is no fault of the passport's, and hides none.
 * @param {Session} session
 */
async function meetFailedRequests(session) {
  const { page, faults } = session;
  await page.route("**/bundle.json", (route) => route.abort());
  alterFile(session, "e/notes/passport.json", "Saves a note", "Keeps a note");
  await verify(session, "notes");
  await expectReport(session, "invalid", { "Snapshot commitments": /^not checked[^]*could not be read/ });
  stopAltering(session);
  await verify(session, "notes");
  await expectReport(session, "unknown", { Signatures: /^passed/ }, /did not serve bundle.json/);
  await page.unrouteAll();

  const modulesLoadedOnDemand = [
    { module: "rekor.js", slug: "notes", row: "Rekor entry and proof" },
    { module: "outcomes.js", slug: "notes", row: "Merkle inclusion" },
    { module: "service.js", slug: "notes", row: "The file's summary" },
    { module: "engine.js", slug: "example-value", row: "The file's summary" },
  ];
  for (const { module, slug, row } of modulesLoadedOnDemand) {
    await page.route(`**/verify/${module}`, (route) => route.abort());
    await verify(session, slug);
    await expectReport(session, "unknown", { [row]: /^not checked[^]*did not load/ });
    await page.unrouteAll();
  }

  await page.route("**/verify/drop.js", (route) => route.abort());
  await openVerifyPage(session);
  await page.locator("#file").setInputFiles(`${first}/e/notes/bundle.json`);
  await expectReport(session, "unknown", {}, /Nothing was checked.*did not load/);
  await page.unrouteAll();

  // The requests that failed left errors in the console.
  faults.length = 0;
}

/** @param {Session} session */
async function meetGrowthAndFork(session) {
  const { site, faults } = session;
  site.dir = later;
  await verify(session, "notes");
  await expectReport(session, "valid", { "Log history": /^passed[^]*only grown/ });
  assert.deepEqual(faults, []);

  site.dir = forked;
  await verify(session, "notes");
  await expectReport(session, "invalid", { "Log history": /^failed[^]*rewritten/, Signatures: /^passed/ },
    /log was rewritten or cut short/);
  // The fork lacks the remembered log's tiles, which left errors in the console.
  faults.length = 0;

  site.dir = later;
  await verify(session, "notes");
  await expectReport(session, "valid", { "Log history": /^passed[^]*not changed/ });
}

/** @param {Session} session */
async function openVerifyPage({ site, page }) {
  await page.goto(`${site.url}verify/`);
  await page.getByText(/Pinned|No keys are pinned/).waitFor();
}

/**
 * Drops a bundle that was saved with a byte order mark and CRLF.
 * @param {Session} session
 */
async function dropSavedBundle(session) {
  const { page } = session;
  await openVerifyPage(session);
  const bundle = readFileSync(`${first}/e/notes/bundle.json`, "utf8");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "bundle.json"));
    return transfer;
  }, `\uFEFF${bundle.replaceAll("\n", "\r\n")}`);
  await page.dispatchEvent(".drop", "drop", { dataTransfer });
  await expectReport(session, "valid", { Scores: /^passed/ }, /score of 10/);
}

/**
 * Pins another registry's keys, and then the right ones.
 * @param {Session} session
 */
async function pinKeys(session) {
  const { page } = session;
  await page.locator("#keys").setInputFiles(`${vectors}/registry/keys/jwks.json`);
  await page.getByText("(revoked)").waitFor();
  assert.equal(await page.locator("#keys").inputValue(), "", "the same file could not be chosen again");
  await verify(session, "notes");
  await expectReport(session, "invalid", { "Key status": /^failed[^]*not among the trusted keys/ });

  await openVerifyPage(session);
  await page.locator("#keys").setInputFiles(`${first}/jwks.json`);
  await page.getByRole("button", { name: "Replace the pin" }).click();
  await page.getByText(/^Pinned: \w+ \(active\)\.$/).waitFor();
  await page.locator("#file").setInputFiles(`${first}/e/notes/proofs/1.json`);
  await expectReport(session, "unknown", { "Merkle inclusion": /^passed/ }, /bare proof/);
  await verify(session, "notes");
  await expectReport(session, "valid", {}, /keys that you pinned/);
  assert.deepEqual(session.faults, []);
}

/**
 * An old deployment lacks the newer tiles, so this step leaves errors in the console.
 * @param {Session} session
 */
async function meetShorterLog(session) {
  const { site, page } = session;
  site.dir = first;
  await verify(session, "notes");
  await expectReport(session, "unknown", { "Log history": /^not checked[^]*lacks the newest receipts/ });

  const tenDays = 10 * 24 * 60 * 60 * 1000;
  await page.clock.install({ time: Date.now() + tenDays });
  await verify(session, "notes");
  await expectReport(session, "invalid", { "Log history": /^failed[^]*cut short/ });
  assert.match(await page.locator(".old").innerText(), /10 days ago/);
}

const browser = await launch();
for (const prefix of ["/", "/a/b/"]) {
  const site = await host(first, prefix);
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const session = { site, ...(await openMonitoredPage(context, site.url)) };
  await searchAndCopy(session);
  await verifyEachKind(session);
  await meetTampering(session);
  await meetUnusableTrust(session);
  await meetFailedRequests(session);
  await meetGrowthAndFork(session);
  await dropSavedBundle(session);
  await pinKeys(session);
  await meetShorterLog(session);
}
await browser.close();
console.log("the reader was never misled");
