// A reader opens earlier states of a service, and compares them.
//
//   node past.js SITE
//
// SITE has the history that the Go package story tells.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checkAccessible } from "./accessible.js";
import { host, launch, openMonitoredPage } from "./host.js";

const site = await host(process.argv[2], "/a/");
const browser = await launch();
after(() => browser.close());
const { page, faults } = await openMonitoredPage(await browser.newContext(), site.url);

/** @param {string} slug @param {string} label */
async function open(slug, label) {
  await page.goto(`${site.url}e/${slug}/`);
  await page.locator(".states tr", { has: page.locator("strong", { hasText: label }) }).getByText("Open").click();
  await page.locator("#past h2, #progress.alert").waitFor();
}

/** @param {string} from @param {string} to */
async function compare(from, to) {
  await page.getByLabel("From").selectOption({ label: from });
  await page.getByLabel(/^To/).selectOption({ label: to });
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("heading", { name: `From ${from} to ${to}` }).waitFor();
  return page.locator("#past").innerText();
}

test("every release opens, whether it is stored whole or as edits", async () => {
  const toolsByRelease = {
    "1.0.0": ["read_file", "shredFile"],
    "1.2.0": ["read_file", "shredFile"],
    "1.10.0": ["list_directory_with_sizes_and_owners", "read_file", "shredFile"],
    "2.0.0": ["list_directory_with_sizes_and_owners", "read_file"],
  };
  for (const [release, tools] of Object.entries(toolsByRelease)) {
    await open("files", release);
    assert.deepEqual(await page.locator("#past .item > summary code").allInnerTexts(), tools);
  }
  await open("shelter", "2026-01-03");
  assert.match(await page.locator("tr:target").getAttribute("data-objects") ?? "", / /, "it is not stored as edits");
  assert.match(await page.locator("#past").textContent() ?? "", /maximum 40[^]*12345678901234567890123/);
  await checkAccessible(page);
  assert.deepEqual(faults, []);
});

test("any two states compare, unsigned and with no class", async () => {
  await page.goto(`${site.url}e/files/states.html`);
  const text = await compare("1.0.0", "2.0.1");
  assert.match(text, /not signed[^]*passport diff files@\w{12} files@\w{12}/);
  assert.match(text, /only in 1\.0\.0 shredFile[^]*only in 2\.0\.1 list_directory[^]*changed read_file/);
  assert.match(text, /inputSchema\.properties\.lines\s+Before\s+absent\s+After\s+\{"type":"integer"\}/);
  assert.doesNotMatch(text, /breaking|needs review|informational/);
  await checkAccessible(page);
  assert.match(await page.locator("#past").innerText(), /<b>bold<\/b>U\+202E/);

  await compare("2.0.0", "1.2.0");
  await page.goBack();
  await page.getByRole("heading", { name: "From 1.0.0 to 2.0.1" }).waitFor();
  await page.reload();
  await page.getByRole("heading", { name: "From 1.0.0 to 2.0.1" }).waitFor();
  assert.deepEqual(faults, []);
});

test("a changed description shows its words", async () => {
  await page.goto(`${site.url}e/shelter/states.html`);
  await compare("2026-01-01", "2026-01-03");
  assert.deepEqual(await page.locator("#past :is(del, ins)").allTextContents(), ["an ", "every "]);
});

test("a mark on a timeline leads to its change", async () => {
  await page.goto(`${site.url}e/files/`);
  await page.getByRole("link", { name: /^2\.0\.0, published/ }).click();
  await page.getByRole("heading", { name: "files 2.0.0" }).waitFor();
});

test("altered data and an unknown state show nothing", async () => {
  site.alter = (name, data) => (name.startsWith("objects/") ? String(data).replace("Reads one", "Eats one") : data);
  await open("files", "1.0.0");
  assert.match(await page.locator("#progress").innerText(), /do not make the inventory that its receipt names/);
  assert.equal(await page.locator("#past").innerText(), "");

  await page.goto(`${site.url}e/files/states.html?at=000000000000`);
  await page.getByText("lists no such state").waitFor();
});
