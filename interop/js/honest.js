// Presses Verify on every passport of a site. A build and the browser each derive a page's facts, and
// this fails if the two disagree.
//
//   node honest.js SITE
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { host, launch, openPage } from "./host.js";

const [dir] = process.argv.slice(2);
const site = await host(dir, "/");
const browser = await launch();
const page = await openPage(browser);

const slugs = readdirSync(`${dir}/e`);
const faults = [];
for (const slug of slugs) {
  await page.goto(`${site.url}e/${slug}/`);
  await page.locator("#verify").click();
  const text = await page.locator("#verdict[data-verdict]").innerText();
  const isAbridged = await page.locator("[data-abridged]").count() > 0;
  if (isAbridged && /The signatures hold[^]*(abridged, and lacks|passed\s+This page's facts)/.test(text)) {
    continue;
  }
  // Nothing under a revoked key counts, so there is nothing to compare such a page with.
  if (!/passed\s+This page's facts|rests on the revoked key/.test(text)) {
    faults.push(text.split("Canonical form")[0]);
  }
}
await browser.close();
assert.deepEqual(faults, []);
console.log(`the pages of ${slugs.length} passports are as signed`);
