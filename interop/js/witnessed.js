// A visitor pins a witness policy, and meets a cosigned site and a fork of it.
//
//   node witnessed.js DIR
//
// DIR has the deployments and the policies that TestAVisitorRequiresWitnesses makes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { parsePolicy } from "../../templates/verify/policy.js";
import { launch } from "./host.js";
import { Visitor } from "./visitor.js";

const [dir] = process.argv.slice(2);
const browser = await launch();
after(() => browser.close());

/** @param {string} deployment */
async function arriveWithPolicy(deployment) {
  const visitor = await Visitor.arrive(browser, dir, deployment);
  await visitor.pin("policy.txt", "A witness policy is pinned.");
  return visitor;
}

test("a cosigned site passes", async () => {
  const visitor = await arriveWithPolicy("cosigned");
  assert.match(await visitor.verify("notes", "valid", /signatures hold/), /passed\s+Witnesses\s+.*cosigned by ash/);
  assert.match(await visitor.drop("cosigned/e/notes/bundle.json", "valid", /signatures hold/), /passed\s+Witnesses/);
  await visitor.page.goto(`${visitor.site.url}log/`);
  await visitor.page.getByText("signature lines in the names of ash.example.").waitFor();
});

test("a fork passes only without the policy", async () => {
  const visitor = await arriveWithPolicy("forked");
  await visitor.verify("notes", "unknown", /No cosignature was verified for ash/);
  await visitor.forget();
  assert.doesNotMatch(await visitor.verify("notes", "valid", /signatures hold/), /Witnesses/);
});

test("a site cannot serve a policy as its keys", async () => {
  const visitor = await Visitor.arrive(browser, dir, "forked");
  visitor.serve("forked", { "jwks.json": "quorum none\n" });
  await visitor.pin("faulty.txt", "Nothing changed. Line 1 of the witness policy");
  await visitor.page.locator("#pin-site").click();
  await visitor.page.getByText(/^Nothing changed\. (?!Line 1)/).waitFor();
});

test("the browser refuses the policies that the command does", async () => {
  for (const policy of JSON.parse(readFileSync(`${dir}/faulty.json`, "utf8"))) {
    await assert.rejects(parsePolicy(policy), /witness policy/, policy);
  }
});
