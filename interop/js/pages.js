// Follows every link of a site in Chromium, under two prefixes. Each page must be free of
// console errors, fit a phone, pass axe in both themes, and say as much with scripts off.
//
//   node pages.js SITE
import assert from "node:assert/strict";
import axe from "axe-core";
import { host, launch, watched } from "./host.js";

const browser = await launch();

/** @param {import("playwright-core").Page} page */
async function checkAccessible(page) {
  await page.evaluate(axe.source);
  await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
  for (const [colorScheme, width] of /** @type {const} */ ([["light", 1200], ["dark", 360]])) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run({preload: false})"));
    assert.deepEqual(violations.map((v) => `${page.url()} ${colorScheme}: ${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`), []);
    assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${page.url()} is wider than ${width}`);
  }
}

for (const prefix of ["/", "/a/b/"]) {
  const site = await host(process.argv[2], prefix);
  const { page, faults } = await watched(await browser.newContext(), site.url);
  const plain = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  const links = new Set([`${site.url}index.html`, `${site.url}404.html`]);
  const places = new Set();
  const kinds = new Set();
  for (const link of links) {
    if (link.includes("#")) continue;
    if (!link.endsWith(".html")) {
      assert((await fetch(link)).ok, `${link} is linked to, and is not there`);
      continue;
    }
    assert((await page.goto(link))?.ok(), `${link} is linked to, and is not there`);
    for (const id of await page.$$eval("[id]", (all) => all.map((element) => element.id))) places.add(`${link}#${id}`);
    for (const href of await page.$$eval("a[href], link[href], img", (all) => all.map((/** @type {any} */ a) => a.href ?? a.src))) {
      assert(href.startsWith(site.url) || !href.startsWith(new URL(site.url).origin), `${link} links outside its prefix, to ${href}`);
      if (href.startsWith(site.url)) links.add(href).add(href.split("#")[0]);
    }
    if (prefix === "/") continue;
    await plain.goto(link);
    const headings = (/** @type {typeof page} */ p) => p.locator("h1, h2, h3, th, dt").filter({ visible: true }).allInnerTexts();
    assert.deepEqual(await headings(plain), await headings(page), `${link} says less with scripts off`);
    // Pages that are built of the same parts are checked once.
    const kind = await page.$$eval("*", (all) => [...new Set(all.map((element) => element.tagName + element.getAttribute("class")))].sort().join());
    if (!kinds.has(kind)) await checkAccessible(page);
    kinds.add(kind);
  }
  assert.deepEqual([...links].filter((link) => link.includes("#") && !places.has(link)), []);
  assert.deepEqual(faults, []);
  if (prefix === "/") continue;

  const blank = await browser.newPage();
  for (const link of [...links].filter((link) => link.endsWith("/feed.xml") || link.endsWith("/badge.svg"))) {
    const tags = await blank.evaluate(
      (text) => [...new DOMParser().parseFromString(text, "application/xml").querySelectorAll("*")].map((element) => element.tagName), await (await fetch(link)).text());
    assert.deepEqual(tags.filter((tag) => !/^(feed|entry|id|title|subtitle|updated|author|name|link|summary|svg|rect|path|g|text)$/.test(tag)), [], link);
  }
  console.log(`followed ${links.size} links, and ran axe on ${kinds.size} kinds of page`);
}
await browser.close();
