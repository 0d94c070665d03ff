// A visitor meets an upgrade, rounds, a move, a bound, a later release, and a page too large for its definitions.
//
//   node format2.js DIR
//
// DIR has one built site for each deployment, as TestReadersOfFormat2 makes them.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch } from "./host.js";
import { Visitor } from "./visitor.js";

const [dir] = process.argv.slice(2);
const browser = await launch();
after(() => browser.close());

/** @param {string} name */
function read(name) {
  return readFileSync(`${dir}/${name}`, "utf8");
}

test("keys that were pinned before an upgrade lead to heads", async () => {
  const visitor = await Visitor.arrive(browser, dir, "format-1");
  await visitor.pinSiteKeys();
  await visitor.verify("engine", "valid", /^SCHEMA_VERIFIED as of its own receipts[^]*not proven complete/);

  visitor.serve("upgraded");
  const text = await visitor.verify("engine", "valid", /^SCHEMA_VERIFIED as of \d{4}-/);
  assert.match(text, /only grown[^]*keys that you pinned/);
  assert.doesNotMatch(text, /not proven complete/);
  await visitor.drop("format-1/e/engine/passport.json", "valid", /^SCHEMA_VERIFIED as of its own receipts/);
});

test("keys that were pinned after an upgrade require heads, whatever the site says later", async () => {
  const visitor = await Visitor.arrive(browser, dir, "upgraded");
  await visitor.pinSiteKeys();
  const downgraded = JSON.parse(read("upgraded/e/engine/passport.json"));
  delete downgraded.head;
  downgraded.passport_version = 1;
  downgraded.key_events.pop();
  visitor.serve("upgraded", {
    "e/engine/passport.json": JSON.stringify(downgraded),
    "jwks.json": read("format-1/jwks.json"),
  });
  await visitor.verify("engine", "invalid", /lacks the signed head/);
});

test("a result is as of the newest round, which must be the page's", async () => {
  const visitor = await Visitor.arrive(browser, dir, "confirmed");
  await visitor.verify("steady", "valid", /^Fully read as of 2026-01-02[^]*No change is shown up to that day/);

  visitor.serve("unsealed");
  await visitor.verify("steady", "valid",
    /^Fully read as of its own receipts, up to 2026-01-03[^]*own receipts show no/);
  visitor.serve("unsealed", { "e/steady/passport.json": read("confirmed/e/steady/passport.json") });
  await visitor.verify("steady", "unknown", /different deployments/);
});

test("a result says that a service moved, or was bounded", async () => {
  const visitor = await Visitor.arrive(browser, dir, "bounded");
  await visitor.verify("moving", "valid", /from its move up to that day[^]*address changed on 2026-01-02/);
  for (const name of ["passport.json", "bundle.json"]) {
    await visitor.drop(`upgraded/e/moving/${name}`, "valid", /out of date[^]*address changed on 2026-01-02/);
  }
  await visitor.verify("bounded", "valid", /newest inventory was not kept. The passport shows the older one/);
});

test("a later release's passport is not checked, unless a proof fails", async () => {
  const visitor = await Visitor.arrive(browser, dir, "confirmed");
  const later = { ...JSON.parse(read("confirmed/e/steady/passport.json")), passport_version: 3, more: true };
  writeFileSync(`${dir}/later.json`, JSON.stringify(later));
  await visitor.drop("later.json", "unknown", /^Not all of it could be checked[^]*newer than this page/);

  later.rounds[0].list_inclusion.index += 1;
  writeFileSync(`${dir}/later.json`, JSON.stringify(later));
  await visitor.drop("later.json", "invalid", /not proven to list/);
});

test("a large service's definitions load when they are opened", async () => {
  const visitor = await Visitor.arrive(browser, dir, "upgraded");
  const { page, site } = visitor;
  // On a phone, each tool would have to be unfolded first.
  await page.setViewportSize({ width: 1200, height: 800 });
  let requests = 0;
  page.on("request", (request) => {
    requests += request.url().endsWith("passport.json") ? 1 : 0;
  });

  /** @param {number} index @param {string | RegExp} text */
  async function open(index, text) {
    const details = page.locator(".item details").nth(index);
    await details.getByText("Full definition").click();
    await details.getByText(text).waitFor();
  }

  await page.goto(`${site.url}e/large/`);
  assert.equal(requests, 0);
  await open(1, '"description": "<b>Bold</b>\\u202e reversed"');
  await open(0, '"name": "tool_000"');
  assert.equal(requests, 1);

  const withNumber = read("upgraded/e/large/passport.json")
    .replace(/(?<="name": ?)"tool_000"/, "12345678901234567890");
  visitor.serve("upgraded", { "e/large/passport.json": withNumber });
  await page.reload();
  await open(0, '"name": 12345678901234567890');

  visitor.serve("upgraded", { "e/large/passport.json": "<html>" });
  await page.reload();
  await open(0, /passport.json did not load/);
  visitor.serve("upgraded", { "e/large/passport.json": read("confirmed/e/large/passport.json") });
  await open(1, /not in passport.json/);
});
