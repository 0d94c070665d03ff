// A reader searches the front page.
//
//   node search.js SITE
//
// SITE has the history that the Go package story tells.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checkAccessible } from "./accessible.js";
import { host, launch, openPage } from "./host.js";

const site = await host(process.argv[2], "/a/");
const browser = await launch();
after(() => browser.close());
const page = await openPage(await browser.newContext());

/**
 * Follows a link to a search, and returns the subjects and the tools that it finds.
 * @param {string} query
 */
async function find(query) {
  await page.goto(`${site.url}?${query}`);
  await page.locator("#tool-count:not(.loading):not(:empty)").waitFor({ state: "attached" });
  return {
    subjects: await page.locator("#subjects a").allInnerTexts(),
    tools: await page.locator("#tools a").allInnerTexts(),
  };
}

test("search covers tools, descriptions, packages and servers' own names", async () => {
  assert.deepEqual(await find("q=read_file"), { subjects: [], tools: ["read_file"] });
  assert.deepEqual(await find("q=VOLUNTEER+calls"), { subjects: [], tools: ["adopt"] });
  assert.deepEqual((await find("q=@example/files")).subjects, ["files"]);
  assert.deepEqual((await find("q=paws+claws")).subjects, ["shelter"]);
  assert.deepEqual((await find("q=shelter+animal")).tools, ["feed"]);
  assert.deepEqual((await find("q=destructive")).tools, ["adopt", "feed"]);
});

test("a question finds what its telling words find, whatever their endings", async () => {
  for (const query of ["adopting", "who+can+adopt+things%3F", "adoptions"]) {
    assert.deepEqual((await find(`q=${query}`)).tools, ["adopt"], query);
  }
  assert.deepEqual((await find("q=volunteers+calling")).tools, ["adopt"]);
  assert.deepEqual((await find("q=adoring")).tools, []);
});

test("a tool that is found is text, and leads to its place on the passport", async () => {
  await find("q=bold");
  assert.match(await page.locator("#tools p").innerText(), /<b>bold<\/b>U\+202E and all/);
  assert(await page.locator("#news").isHidden());
  await checkAccessible(page);

  // The page is now as narrow as a phone, where tools are folded.
  await page.locator("#tools a").click();
  await page.getByText("How far down to go.", { exact: true }).waitFor();
  assert(await page.locator("#tool-read_file .description").isHidden());
  assert(await page.locator("#tool-read_file .hint").isVisible());
});

test("a break is found after a harmless change, and a harmless change is no break", async () => {
  assert.deepEqual((await find("q=breaking")).subjects, ["files", "shelter"]);
  assert.deepEqual((await find("state=Changed:+breaking")).subjects, ["files", "shelter"]);
  assert.deepEqual((await find("q=non-breaking")).subjects, ["files", "orders", "shelter"]);
});

test("a saved filter that matches nothing shows nothing", async () => {
  for (const query of ["state=Could+not+be+reached", "kind=robot"]) {
    assert.deepEqual(await find(query), { subjects: [], tools: [] });
    assert.match(await page.locator("#count").innerText(), /^0 of \d+ match/);
  }
});

test("search says that it is loading, and that a file did not load", async () => {
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => {
    page.route("**/search/1.json", resolve);
  });
  await page.goto(site.url);
  await page.getByRole("searchbox").fill("adopt");
  await page.locator(".loading", { hasText: "Loading the tools" }).waitFor();
  const route = await held;
  await route.abort();
  await page.getByText("Not every tool could be searched").waitFor();

  await page.unrouteAll();
  await page.getByRole("searchbox").fill("adop");
  await page.getByText("1 tool matches.").waitFor();
});
