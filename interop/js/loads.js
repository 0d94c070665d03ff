// Checks that a list names just the files that Chromium loads for some passports, before and after
// Verify is pressed. The test of the pages' weight adds up the files in that list.
//
//   node loads.js SITE LIST
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { host, launch, openPage } from "./host.js";

const [dir, listFile] = process.argv.slice(2);

/**
 * The type loadList in internal/site/weight_test.go describes these members.
 * @typedef {object} LoadList
 * @property {string[]} everyPage
 * @property {string[]} frontPage
 * @property {string[]} statesPage
 * @property {string[]} verifyPage
 * @property {string[]} evidence
 * @property {string[]} verifier
 * @property {Record<string, string[]>} modulesBySubject
 */

/** @type {LoadList} */
const list = JSON.parse(readFileSync(listFile, "utf8"));
const [, treeSize] = readFileSync(`${dir}/log/checkpoint`, "utf8").split("\n");
const browser = await launch();

/**
 * Opens a page for the first time, and gathers the names of the files that the site serves for it.
 * @param {string} path
 */
async function open(path) {
  const site = await host(dir, "/");
  /** @type {Set<string>} */
  const loaded = new Set();
  site.alter = (name, data) => {
    loaded.add(name);
    return data;
  };
  const page = await openPage(browser);
  // The style sheet asks for the icon, and the page's load event need not wait for that.
  await Promise.all([page.waitForResponse("**/icon.svg"), page.goto(site.url + path)]);
  return { page, loaded };
}

/**
 * @param {Set<string>} loaded
 * @param {string[]} names
 */
function assertLoaded(loaded, names) {
  assert.deepEqual([...loaded].sort(), names.toSorted());
}

for (const [slug, modules] of Object.entries(list.modulesBySubject)) {
  const path = `e/${slug}/index.html`;
  const { page, loaded } = await open(path);
  const opened = [path, `e/${slug}/badge.svg`, ...list.everyPage];
  assertLoaded(loaded, opened);

  await page.locator("#verify").click();
  assert.equal(await page.locator("#verdict[data-verdict]").getAttribute("data-verdict"), "valid");
  const evidence = list.evidence.map((name) => name.replace("SLUG", slug).replace("SIZE", treeSize));
  assertLoaded(loaded, [...opened, ...evidence, ...list.verifier, ...modules]);
}

const verifyPage = await open("verify/index.html");
await verifyPage.page.getByText("No keys are pinned").waitFor();
assertLoaded(verifyPage.loaded, ["verify/index.html", ...list.everyPage, ...list.verifyPage]);

const frontPage = await open("index.html");
await frontPage.page.waitForLoadState("networkidle");
assertLoaded(frontPage.loaded, ["index.html", ...list.everyPage, ...list.frontPage]);

const statesPage = await open("e/example-notes/states.html");
await statesPage.page.locator("[name=from] option").first().waitFor({ state: "attached" });
assertLoaded(statesPage.loaded, ["e/example-notes/states.html", ...list.everyPage, ...list.statesPage]);

await browser.close();
console.log("the list has what the pages load");
