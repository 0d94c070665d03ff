// The browser's verifier takes the passport of a server that was signed in to, and refuses the facts of
// OAuth where the Go verifier does.
//
//   node oauth-passport.js REGISTRY
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { openReceipt } from "../../templates/verify/receipt.js";
import { launch } from "./host.js";
import { Visitor } from "./visitor.js";

const [dir] = process.argv.slice(2);
const browser = await launch();
const visitor = await Visitor.arrive(browser, dir, "site");
await visitor.verify("notes", "valid", /was fully read/);
await browser.close();

const passport = JSON.parse(await readFile(`${dir}/site/e/notes/passport.json`, "utf8"));
const { payload, detached_jws } = passport.observations.at(-1).receipt;

/** @param {object} members */
function openWith(members) {
  return openReceipt({ detached_jws, payload: { ...payload, ...members } });
}

const observer = { authenticated: true, capabilities: {} };
const protocols = [{ protocol: "mcp", status: "valid", access: "open" }];
await openWith({ receipt_version: 1, observer, protocols });
await assert.rejects(openWith({ receipt_version: 1, observer }), /breaks the rules/);
await assert.rejects(openWith({ receipt_version: 1, protocols }), /breaks the rules/);
await assert.rejects(openWith({ observer: { ...payload.observer, authenticated: false } }), /breaks the rules/);
