// Runs axe on a page as it stands, at the widths of a desktop and of a phone, and in both themes.
import assert from "node:assert/strict";
import axe from "axe-core";

/** @import { Page } from "playwright-core" */

const screens = /** @type {const} */ ([
  { colorScheme: "light", width: 1200 },
  { colorScheme: "dark", width: 360 },
]);

/** @param {Page} page */
export async function checkAccessible(page) {
  await page.evaluate(axe.source);
  await page.$$eval("details", (elements) => {
    for (const details of elements) {
      details.open = true;
    }
  });
  for (const { colorScheme, width } of screens) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run({preload: false})"));
    const problems = violations.map(({ id, nodes }) => {
      return `${page.url()} ${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`;
    });
    assert.deepEqual(problems, []);

    const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
    assert(pageWidth <= width, `${page.url()} is wider than ${width}`);
  }
}
