// A reader in Chromium, on a phone, meets files from different deployments, rewritten logs,
// a renamed issuer and a rotation.
//
//   node misled.js DIR [SCREENSHOTS]
//
// DIR has one built site for each deployment, as TestReadersAreNotMisled makes them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test, after } from "node:test";
import { host, launch } from "./host.js";

const [dir, screenshots] = process.argv.slice(2);
const browser = await launch();
after(() => browser.close());

const issuer = "https://registry.example";
/** @param {string} name */
const file = (name) => readFileSync(`${dir}/${name}`, "utf8");
const revocation = JSON.parse(file("revoked/e/alpha/passport.json")).lifecycle_receipts[0].receipt.payload;
const revoked = RegExp(`^REVOKED on ${revocation.platform_observed_at.slice(0, 10)}`);

/** Opens a browser that has never seen the site. @param {string} deployment */
async function reader(deployment) {
  const site = await host(`${dir}/${deployment}`, "/a/");
  const page = await (await browser.newContext({ viewport: { width: 360, height: 740 } })).newPage();
  page.setDefaultTimeout(20_000);
  /** Wants a verdict, and words above the list of checks. @param {string} verdict @param {RegExp} top */
  const expect = async (verdict, top) => {
    const out = page.locator("#verdict[data-verdict]");
    const text = await out.innerText();
    assert.equal(await out.getAttribute("data-verdict"), verdict, text);
    assert.match(text.split("Canonical form")[0], top);
    assert.doesNotMatch(text, /Signed and unchanged/);
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
    if (screenshots) await page.screenshot({ path: `${screenshots}/${verdict}-${top.source.replace(/\W+/g, "-").slice(0, 60)}.png` });
    return text;
  };
  return {
    site,
    page,
    /** Serves a deployment, with some files from others. @param {string} name @param {Record<string, string>} files */
    serve(name, files = {}) {
      site.dir = `${dir}/${name}`;
      site.alter = (path, data) => files[path] ?? data;
    },
    /** @param {string} slug @param {string} verdict @param {RegExp} top */
    async verify(slug, verdict, top) {
      await page.goto(`${site.url}e/${slug}/`);
      await page.locator("#verify").click();
      return expect(verdict, top);
    },
    /** @param {string} name @param {string} verdict @param {RegExp} top */
    async drop(name, verdict, top) {
      await page.goto(`${site.url}verify/`);
      await page.getByText(/Pinned|No keys are pinned/).waitFor();
      await page.locator("#file").setInputFiles(`${dir}/${name}`);
      return expect(verdict, top);
    },
    async pin() {
      await page.goto(`${site.url}verify/`);
      await page.locator("#pin-site").click();
      await page.getByText("Pinned:").waitFor();
    },
    /** Stores an entry as release 0.1.0 did. @param {string} name @param {string} value */
    async storeAsReleased(name, value) {
      await page.goto(site.url);
      await page.evaluate(([key, value]) => localStorage.setItem(key, value), [`passport ${issuer} ${name}`, value]);
    },
  };
}

test("a result leads with the lifecycle and its date", async () => {
  const r = await reader("revoked");
  await r.verify("alpha", "valid", revoked);
  for (const name of ["passport.json", "bundle.json", "passport.vc.jwt"]) {
    await r.drop(`revoked/e/alpha/${name}`, "valid", revoked);
    const text = await r.drop(`first/e/alpha/${name}`, "valid", RegExp(`${revoked.source}[^]*out of date`));
    assert.doesNotMatch(text, /^SCHEMA_VERIFIED/m);
  }
  r.serve("stale");
  await r.verify("beta", "valid", /^STALE as of \d{4}-/);
  await r.drop("stale/e/beta/passport.vc.jwt", "valid", /^STALE as of \d{4}-/);
  r.serve("withdrawn");
  await r.verify("alpha", "valid", /^WITHDRAWN on \d{4}-/);
  await r.drop("first/e/alpha/bundle.json", "valid", /^WITHDRAWN on \d{4}-/);
});

test("the files of a page are compared", async () => {
  const r = await reader("revoked");
  const old = Object.fromEntries(["passport.json", "bundle.json", "index.html"].map((name) => [`e/alpha/${name}`, file(`first/e/alpha/${name}`)]));
  for (const name of ["passport.json", "bundle.json"]) {
    r.serve("revoked", { [`e/alpha/${name}`]: old[`e/alpha/${name}`] });
    const text = await r.verify("alpha", "unknown", RegExp(`${revoked.source}[^]*${name} is older`));
    assert.doesNotMatch(text, /SCHEMA_VERIFIED/);
  }
  r.serve("revoked", old);
  await r.verify("alpha", "unknown", /older than its log/);
  const cut = JSON.parse(file("revoked/e/alpha/passport.json").replaceAll('"REVOKED"', '"CURRENT"'));
  cut.lifecycle_receipts = [];
  cut.log_order.pop();
  r.serve("revoked", { "e/alpha/passport.json": JSON.stringify(cut) });
  await r.verify("alpha", "invalid", RegExp(`${revoked.source}[^]*leaves out a receipt`));
  r.serve("revoked");
  await r.verify("notes", "valid", /^OBSERVED as of/);
  r.serve("revoked", { "e/notes/passport.json": file("first/e/notes/passport.json") });
  await r.verify("notes", "unknown", /older than its bundle/);
});

test("a shorter log never passes, and fails at once if it was rewritten", async () => {
  const r = await reader("revoked");
  await r.verify("beta", "valid", /^CURRENT as of/);
  r.serve("forked");
  await r.verify("beta", "invalid", /log was rewritten/);
  r.serve("first");
  await r.verify("beta", "unknown", /lacks the newest receipts/);
  r.serve("revoked", { "log/checkpoint": "" });
  await r.verify("beta", "unknown", /no checkpoint that a trusted key signed/);
  r.serve("stale");
  assert.match(await r.verify("notes", "valid", /^OBSERVED/), /only grown/);
});

test("a checkpoint that the release stored is read", async () => {
  const r = await reader("forked");
  const [, size, root] = file("revoked/log/checkpoint").split("\n");
  await r.storeAsReleased("checkpoint", JSON.stringify({ size: Number(size), root, seen: 0 }));
  await r.verify("beta", "unknown", /1970-01-01[^]*may have been rewritten/);
  r.serve("revoked");
  assert.match(await r.verify("beta", "valid", /^CURRENT/), /has not changed since/);
  r.serve("forked");
  await r.verify("beta", "invalid", /log was rewritten/);
});

test("pins apply whatever issuer the page names", async () => {
  for (const released of [false, true]) {
    const r = await reader("first");
    if (released) await r.storeAsReleased("keys", file("first/jwks.json"));
    else await r.pin();
    r.serve("impostor");
    await r.verify("alpha", "invalid", /names the issuer https:\/\/other.example[^]*not among the trusted keys/);
    await r.drop("impostor/e/alpha/passport.vc.jwt", "invalid", /not among the trusted keys/);
    r.serve("first");
    assert.match(await r.verify("alpha", "valid", /^CURRENT/), /keys that you pinned/);
    r.serve("impostor");
    await r.page.goto(`${r.site.url}verify/`);
    await r.page.locator("#forget").click();
    await r.page.getByText("No keys are pinned").waitFor();
    await r.verify("alpha", "valid", /^CURRENT/);
  }
});

test("a pinned reader follows a rotation", async () => {
  const r = await reader("first");
  await r.pin();
  r.serve("rotated");
  for (const name of ["rotated/e/alpha/passport.vc.jwt", "rotated/e/alpha/bundle.json", "first/e/alpha/passport.vc.jwt", "first/e/alpha/bundle.json", "first/e/alpha/passport.json"]) {
    await r.drop(name, "valid", /^CURRENT as of/);
  }
  const cached = await reader("first");
  await cached.pin();
  await cached.drop("rotated/e/alpha/passport.vc.jwt", "unknown", /cannot show that it is their successor/);
});
