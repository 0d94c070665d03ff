// A visitor meets files from different deployments, rewritten logs, a renamed issuer and a rotation.
//
//   node misled.js DIR
//
// DIR has one built site for each deployment, as TestReadersAreNotMisled makes them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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

const issuer = "https://registry.example";
const revocation = JSON.parse(read("revoked/e/alpha/passport.json")).lifecycle_receipts[0].receipt.payload;

/**
 * Matches a report that leads with alpha's revocation and its date, and then has some words.
 * @param {string} words
 */
function revokedAnd(words = "") {
  return RegExp(`^REVOKED on ${revocation.platform_observed_at.slice(0, 10)}[^]*${words}`);
}

test("a result leads with the lifecycle and its date", async () => {
  const visitor = await Visitor.arrive(browser, dir, "revoked");
  await visitor.verify("alpha", "valid", revokedAnd());
  for (const name of ["passport.json", "bundle.json", "passport.vc.jwt"]) {
    await visitor.drop(`revoked/e/alpha/${name}`, "valid", revokedAnd());
    const text = await visitor.drop(`first/e/alpha/${name}`, "valid", revokedAnd("out of date"));
    assert.doesNotMatch(text, /^SCHEMA_VERIFIED/m);
  }

  visitor.serve("stale");
  await visitor.verify("beta", "valid", /^STALE as of \d{4}-/);
  await visitor.drop("stale/e/beta/passport.vc.jwt", "valid", /^STALE as of \d{4}-/);

  visitor.serve("withdrawn");
  await visitor.verify("alpha", "valid", /^Withdrawn on \d{4}-/);
  await visitor.drop("first/e/alpha/bundle.json", "valid", /^Withdrawn on \d{4}-/);
});

test("the files of a page are compared", async () => {
  const visitor = await Visitor.arrive(browser, dir, "revoked");
  for (const name of ["passport.json", "bundle.json"]) {
    visitor.serve("revoked", { [`e/alpha/${name}`]: read(`first/e/alpha/${name}`) });
    const text = await visitor.verify("alpha", "unknown", revokedAnd(`${name} is older`));
    assert.doesNotMatch(text, /SCHEMA_VERIFIED/);
  }

  visitor.serve("revoked", {
    "e/alpha/passport.json": read("first/e/alpha/passport.json"),
    "e/alpha/bundle.json": read("first/e/alpha/bundle.json"),
    "e/alpha/index.html": read("first/e/alpha/index.html"),
  });
  await visitor.verify("alpha", "unknown", /older than its log/);

  const withoutRevocation = JSON.parse(read("revoked/e/alpha/passport.json").replaceAll('"REVOKED"', '"CURRENT"'));
  withoutRevocation.lifecycle_receipts = [];
  withoutRevocation.log_order.pop();
  visitor.serve("revoked", { "e/alpha/passport.json": JSON.stringify(withoutRevocation) });
  await visitor.verify("alpha", "invalid", revokedAnd("leaves out a receipt"));

  delete withoutRevocation.head;
  withoutRevocation.passport_version = 1;
  visitor.serve("revoked", { "e/alpha/passport.json": JSON.stringify(withoutRevocation) });
  await visitor.verify("alpha", "invalid", revokedAnd("lacks the signed head"));

  visitor.serve("revoked");
  await visitor.verify("notes", "valid", /^Fully read as of/);
  visitor.serve("revoked", { "e/notes/passport.json": read("first/e/notes/passport.json") });
  await visitor.verify("notes", "unknown", /older than its bundle/);
});

test("a shorter log never passes, and fails at once if it was rewritten", async () => {
  const visitor = await Visitor.arrive(browser, dir, "revoked");
  await visitor.verify("beta", "valid", /^SCHEMA_VERIFIED as of/);
  visitor.serve("forked");
  await visitor.verify("beta", "invalid", /log was rewritten/);
  visitor.serve("first");
  await visitor.verify("beta", "unknown", /lacks the newest receipts/);
  visitor.serve("revoked", { "log/checkpoint": "" });
  await visitor.verify("beta", "unknown", /no checkpoint that a trusted key signed/);
  visitor.serve("stale");
  assert.match(await visitor.verify("notes", "valid", /^Fully read/), /only grown/);
});

test("a checkpoint that the release stored is read", async () => {
  const visitor = await Visitor.arrive(browser, dir, "forked");
  const [, size, root] = read("revoked/log/checkpoint").split("\n");
  await visitor.storeAsReleased(issuer, "checkpoint", JSON.stringify({ size: Number(size), root, seen: 0 }));
  await visitor.verify("beta", "unknown", /1970-01-01[^]*may have been rewritten/);
  visitor.serve("revoked");
  assert.match(await visitor.verify("beta", "valid", /^SCHEMA_VERIFIED/), /has not changed since/);
  visitor.serve("forked");
  await visitor.verify("beta", "invalid", /log was rewritten/);
});

test("pins apply whatever issuer the page names", async () => {
  for (const isStoredByRelease of [false, true]) {
    const visitor = await Visitor.arrive(browser, dir, "first");
    if (isStoredByRelease) {
      await visitor.storeAsReleased(issuer, "keys", read("first/jwks.json"));
    } else {
      await visitor.pinSiteKeys();
    }

    visitor.serve("impostor");
    await visitor.verify("alpha", "invalid", /names the issuer https:\/\/other.example[^]*not among the trusted keys/);
    await visitor.drop("impostor/e/alpha/passport.vc.jwt", "invalid", /not among the trusted keys/);

    visitor.serve("first");
    assert.match(await visitor.verify("alpha", "valid", /^SCHEMA_VERIFIED/), /keys that you pinned/);

    visitor.serve("impostor");
    await visitor.forget();
    await visitor.verify("alpha", "valid", /^SCHEMA_VERIFIED/);
  }
});

test("a pinned reader follows a rotation", async () => {
  const visitor = await Visitor.arrive(browser, dir, "first");
  await visitor.pinSiteKeys();
  visitor.serve("rotated");
  const files = [
    "rotated/e/alpha/passport.vc.jwt",
    "rotated/e/alpha/bundle.json",
    "first/e/alpha/passport.vc.jwt",
    "first/e/alpha/bundle.json",
    "first/e/alpha/passport.json",
  ];
  for (const file of files) {
    await visitor.drop(file, "valid", /^SCHEMA_VERIFIED as of/);
  }

  // A cache still serves this visitor the site as it was before the rotation.
  const behindCache = await Visitor.arrive(browser, dir, "first");
  await behindCache.pinSiteKeys();
  await behindCache.drop("rotated/e/alpha/passport.vc.jwt", "unknown", /cannot show that it is their successor/);
});
