// Checks that a list names just the files that Chromium loads for some passports, before and after
// Verify is pressed. The test of the pages' weight adds up the files in that list.
//
//   node loads.js SITE LIST
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { host, launch } from "./host.js";

const [dir, listFile] = process.argv.slice(2);

/** @type {{page: string[], evidence: string[], verifier: string[], modulesBySubject: Record<string, string[]>}} */
const list = JSON.parse(readFileSync(listFile, "utf8"));
const [, treeSize] = readFileSync(`${dir}/log/checkpoint`, "utf8").split("\n");
const browser = await launch();

/**
 * @param {Set<string>} loaded
 * @param {string[]} names
 * @param {string} slug
 */
function assertLoaded(loaded, names, slug) {
  const expected = names.map((name) => name.replace("SLUG", slug).replace("SIZE", treeSize));
  assert.deepEqual([...loaded].sort(), expected.sort());
}

for (const [slug, modules] of Object.entries(list.modulesBySubject)) {
  const site = await host(dir, "/");
  /** @type {Set<string>} */
  const loaded = new Set();
  site.alter = (name, data) => {
    loaded.add(name);
    return data;
  };

  const page = await browser.newPage();
  await page.goto(`${site.url}e/${slug}/`);
  assertLoaded(loaded, list.page, slug);

  await page.locator("#verify").click();
  assert.equal(await page.locator("#verdict[data-verdict]").getAttribute("data-verdict"), "valid");
  assertLoaded(loaded, [...list.page, ...list.evidence, ...list.verifier, ...modules], slug);
}
await browser.close();
console.log("the list has what the pages load");
