// Follows every link of a site in Chromium, under two prefixes. Each page must be free of
// console errors, fit a phone, pass axe in both themes, and say as much with scripts off.
//
//   node pages.js SITE
import assert from "node:assert/strict";
import { checkAccessible } from "./accessible.js";
import { host, launch, openMonitoredPage, openPage } from "./host.js";

/** @import { Page } from "playwright-core" */

const [dir] = process.argv.slice(2);
const browser = await launch();

// A feed or a badge with any other element has taken some subject's text for markup.
const xmlElements = [
  "feed", "entry", "id", "title", "subtitle", "updated", "author", "name", "link", "summary",
  "svg", "rect", "clipPath", "g", "text",
];

/**
 * Serves the site under a prefix, checks that every link leads somewhere, and returns the links.
 * @param {string} prefix
 * @param {(page: Page) => Promise<void>} [checkPage]
 */
async function crawl(prefix, checkPage) {
  const site = await host(dir, prefix);
  const { page, faults } = await openMonitoredPage(await browser.newContext(), site.url);
  const links = new Set([`${site.url}index.html`, `${site.url}404.html`]);
  const linkedFragments = new Set();
  const fragments = new Set();

  // The loop also visits the links that it adds.
  for (const link of links) {
    const missing = `${link} is linked to, and is not there`;
    if (!link.endsWith(".html")) {
      const response = await fetch(link);
      assert(response.ok, missing);
      continue;
    }
    const response = await page.goto(link);
    assert(response?.ok(), missing);

    for (const id of await page.$$eval("[id]", (elements) => elements.map((element) => element.id))) {
      fragments.add(`${link}#${id}`);
    }
    for (const target of await linksWithin(page, site.url)) {
      // A query only tells a script what to show, which past.js and search.js try.
      const withoutQuery = target.replace(/\?[^#]*/, "");
      links.add(withoutQuery.split("#")[0]);
      if (withoutQuery.includes("#")) {
        linkedFragments.add(withoutQuery);
      }
    }
    await checkPage?.(page);
  }
  assert.deepEqual([...linkedFragments].filter((link) => !fragments.has(link)), []);
  assert.deepEqual(faults, []);
  return [...links];
}

/**
 * Returns a page's links to its own origin, which must all stay under the site's prefix.
 * @param {Page} page
 * @param {string} siteURL
 */
async function linksWithin(page, siteURL) {
  const targets = await page.$$eval("a[href], link[href], img", (elements) => {
    return elements.map((element) => {
      return new URL(element.getAttribute("src") ?? element.getAttribute("href") ?? "", document.baseURI).href;
    });
  });
  const local = targets.filter((target) => target.startsWith(new URL(siteURL).origin));
  for (const target of local) {
    assert(target.startsWith(siteURL), `${page.url()} links outside its prefix, to ${target}`);
  }
  return local;
}

/** @param {Page} page */
function visibleHeadings(page) {
  return page.locator("h1, h2, h3, th, dt").filter({ visible: true }).allTextContents();
}

/**
 * Returns a string that is the same for pages that are built of the same parts.
 * @param {Page} page
 */
function kindOf(page) {
  return page.$$eval("*", (elements) => {
    const parts = new Set(elements.map((element) => element.tagName + element.getAttribute("class")));
    return [...parts].sort().join();
  });
}

/** @param {string[]} links */
async function checkXML(links) {
  const page = await browser.newPage();
  for (const link of links) {
    const response = await fetch(link);
    const names = await page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, "application/xml");
      return Array.from(parsed.querySelectorAll("*"), (element) => element.tagName);
    }, await response.text());
    assert.deepEqual(names.filter((name) => !xmlElements.includes(name)), [], link);
  }
}

// Only links can depend on the prefix, so the other checks are made under just one.
await crawl("/");

const pageWithoutScripts = await openPage(await browser.newContext({ javaScriptEnabled: false }));
const checkedKinds = new Set();
const allLinks = await crawl("/a/b/", async (page) => {
  await pageWithoutScripts.goto(page.url());
  const headings = await visibleHeadings(page);
  assert.deepEqual(await visibleHeadings(pageWithoutScripts), headings, `${page.url()} says less with scripts off`);

  const kind = await kindOf(page);
  if (!checkedKinds.has(kind)) {
    checkedKinds.add(kind);
    await checkAccessible(page);
    // The next page would otherwise open as on a phone, with its tools folded.
    await page.setViewportSize({ width: 1280, height: 720 });
  }
});
await checkXML(allLinks.filter((link) => link.endsWith("/feed.xml") || link.endsWith("/badge.svg")));

console.log(`followed ${allLinks.length} links, and ran axe on ${checkedKinds.size} kinds of page`);
await browser.close();
