// A report never says that no change is shown, of a time in which changes are not known.
//
//   node unknown.js DIR
//
// DIR has one built site for each deployment, as TestAReportSaysWhatIsNotKnown makes them.
import assert from "node:assert/strict";
import { launch } from "./host.js";
import { Visitor } from "./visitor.js";

const [dir] = process.argv.slice(2);
const browser = await launch();

const visitor = await Visitor.arrive(browser, dir, "before");
await visitor.verify("steady", "valid", /was fully read\. No change is shown/);
await visitor.verify("notes", "valid", /It last changed on/);
await visitor.verify("silent", "valid", /could not be read.* Whether it has changed is not known\./);

// The key that saw notes change has been revoked, and the new key has observed it twice.
visitor.serve("revoked");
const notKnown = /Whether it has changed is not known from this file.* revoked key/;
assert.doesNotMatch(await visitor.verify("notes", "valid", notKnown), /No change/);
assert.equal(await visitor.page.locator(".answer").nth(1).innerText(), "Not known");
assert.doesNotMatch(await visitor.drop("revoked/e/notes/passport.json", "valid", notKnown), /No change/);

// A good key saw this one change, before the term of the revoked key.
await visitor.verify("early", "valid", /It changed on .* Whether it has changed since is not known/);

// This passport has its subject's whole history, so the revoked key can have signed nothing about it.
await visitor.verify("newcomer", "valid", /No change is shown/);

// A change after the revoked key's term is known to be the last.
visitor.serve("changed");
assert.doesNotMatch(await visitor.verify("notes", "valid", /It last changed on/), /not known/);

// The folder of newcomer has been deleted. Its receipts are still valid, but say nothing of the time since.
visitor.serve("deleted");
await visitor.verify("newcomer", "valid", /No change is shown up to that day[^]*no longer observed/);
assert.deepEqual(await visitor.page.locator(".answer").allInnerTexts(), ["No longer observed", "Not known"]);
assert.doesNotMatch(await visitor.verify("notes", "valid", /^Fully read/), /no longer observed/);
await visitor.page.goto(`${visitor.site.url}?q=newcomer`);
await visitor.page.getByText(/^1 of \d+ match/).waitFor();
assert.equal(await visitor.page.locator("#subjects .state").innerText(), "No longer observed");

await browser.close();
