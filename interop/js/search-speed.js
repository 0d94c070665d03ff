// Times the front page of a site, and its search from a key press to the frame that shows the result.
//
//   node search-speed.js SITE [SUBJECTS TOOLS]
//
// With two numbers, the site's own subjects and tools are repeated until the search has that many.
import { readFileSync } from "node:fs";
import { host, launch, openPage } from "./host.js";

/** @import { Entry, Row } from "../../templates/search/match.js" */

const [dir, subjectCount, toolCount] = process.argv.slice(2);
const queries = ["e", "de", "delete", "read file", "create issue comment", "breaking", "zebra"];
const runs = 9;

/** @param {string} name */
function readJSON(name) {
  return JSON.parse(readFileSync(`${dir}/${name}`, "utf8"));
}

/**
 * Returns the files of a search with so many subjects and tools, by name.
 * @param {number} subjects @param {number} tools
 */
function enlarge(subjects, tools) {
  /** @type {Row[]} */
  const ownRows = readJSON("search.json");
  /** @type {Entry[]} */
  const ownEntries = readJSON("search/index.json").flatMap(readJSON);
  const ownItems = ownEntries.flatMap(({ items }) => items);
  const each = Math.ceil(tools / subjects);

  const rows = Array.from({ length: subjects }, (_, i) => ({ ...ownRows[i % ownRows.length], slug: `subject-${i}` }));
  const entries = rows.map(({ slug }, i) => {
    const items = Array.from({ length: each }, (_, j) => ownItems[(i * each + j) % ownItems.length]);
    return { slug, names: slug, items };
  });
  /** @type {Record<string, Entry[]>} */
  const files = {};
  for (let i = 0; i < entries.length; i += 100) {
    files[`search/${i / 100 + 1}.json`] = entries.slice(i, i + 100);
  }
  return { "search.json": rows, "search/index.json": Object.keys(files), ...files };
}

/**
 * Runs in the page, and returns the median time in milliseconds.
 * @param {{query: string, count: number}} work
 */
async function measure({ query, count }) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("[name=q]"));
  /** @param {string} value */
  async function type(value) {
    const start = performance.now();
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
    });
    return performance.now() - start;
  }
  const times = [];
  for (let i = 0; i < count; i++) {
    await type("");
    times.push(await type(query));
  }
  return Math.round(times.sort((a, b) => a - b)[Math.floor(count / 2)]);
}

const site = await host(dir, "/");
const browser = await launch();
const page = await openPage(browser);
if (toolCount) {
  const files = Object.entries(enlarge(Number(subjectCount), Number(toolCount)));
  site.added = Object.fromEntries(files.map(([name, value]) => [name, JSON.stringify(value)]));
  console.log(`index: ${Math.round(Object.values(site.added).join("").length / 1e6)} MB`);
}

await page.goto(site.url);
const pageTime = await page.evaluate(() => performance.getEntriesByType("navigation")[0].duration);
console.log(`front page: ${Math.round(pageTime)} ms`);

const start = performance.now();
await page.getByRole("searchbox").fill("a");
await page.locator("#tool-count:not(.loading):not(:empty)").waitFor();
console.log(`loading the index: ${Math.round(performance.now() - start)} ms`);

for (const query of queries) {
  const time = await page.evaluate(measure, { query, count: runs });
  console.log(`${query}: ${time} ms; ${await page.locator("#tool-count").innerText()}`);
}
await browser.close();
