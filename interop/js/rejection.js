// A report leads with a rejection just when the engine's page does.
//
//   node rejection.js DIR
//
// DIR has one built site for each deployment, as TestAReportLeadsWithANewerRejection makes them.
import assert from "node:assert/strict";
import { launch } from "./host.js";
import { Visitor } from "./visitor.js";

const [dir] = process.argv.slice(2);

// pageAnswer is what heads the page, and tiersRejectedSince counts the tiers earned before the rejection.
const deployments = [
  { name: "earned", pageAnswer: "SCHEMA_VERIFIED", lead: /^SCHEMA_VERIFIED as of/, tiersRejectedSince: 0 },
  {
    name: "rejected",
    pageAnswer: "REJECTED",
    lead: /^REJECTED as of \d{4}-.*\n.*\n+REJECTED on KR \(kr-v1\)/,
    tiersRejectedSince: 2,
  },
  {
    name: "passed-elsewhere",
    pageAnswer: "REJECTED",
    lead: /^REJECTED as of \d{4}-.*\n.*\n+REJECTED on KR \(kr-v1\)/,
    tiersRejectedSince: 1,
  },
  {
    name: "lifted",
    pageAnswer: "SCHEMA_VERIFIED",
    lead: /^SCHEMA_VERIFIED as of.*\n.*\n+SCHEMA_VERIFIED on KR \(kr-v0\)[^]*REJECTED on KR \(kr-v1\)/,
    tiersRejectedSince: 0,
  },
  {
    name: "rejected-elsewhere",
    pageAnswer: "REJECTED",
    lead: /^REJECTED as of \d{4}-.*\n.*\n+REJECTED on US \(us-v0\)/,
    tiersRejectedSince: 1,
  },
  {
    name: "stale",
    pageAnswer: "STALE",
    lead: /^STALE as of.*\n.*\n+STALE, under an earlier manifest: REJECTED on US/,
    tiersRejectedSince: 1,
  },
];

const browser = await launch();
const visitor = await Visitor.arrive(browser, dir, "earned");
for (const { name, pageAnswer, lead, tiersRejectedSince } of deployments) {
  visitor.serve(name);
  const text = await visitor.verify("korea", "valid", lead);
  assert.equal(await visitor.page.locator(".answer").first().innerText(), pageAnswer);
  assert.equal(text.match(/^.*SCHEMA_VERIFIED.*REJECTED after this exam/gm)?.length ?? 0, tiersRejectedSince, text);
  assert.equal(text.match(/ on KR \(kr-v0\)/g)?.length, 1, text);
  for (const file of ["passport.json", "bundle.json"]) {
    await visitor.drop(`${name}/e/korea/${file}`, "valid", lead);
  }
}

// A copy from before the rejection does not hide it, whether the reader saved it or a cache did.
const returning = await Visitor.arrive(browser, dir, "rejected");
await returning.drop("earned/e/korea/passport.json", "valid", /^REJECTED as of[^]*out of date.*\n+REJECTED on KR/);
const behindCache = await Visitor.arrive(browser, dir, "earned");
await behindCache.drop("rejected/e/korea/bundle.json", "unknown", /^REJECTED as of/);
await browser.close();
