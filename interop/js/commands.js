// Prints the commands that a page gives, as a shell script, with the site's address replaced.
//
//   node commands.js PAGE FROM TO
import { pathToFileURL } from "node:url";
import { launch, openPage } from "./host.js";

const [file, from, to] = process.argv.slice(2);
const browser = await launch();
const page = await openPage(await browser.newContext({ javaScriptEnabled: false }));
await page.goto(pathToFileURL(file).href);
const blocks = await page.locator("pre.commands").allTextContents();

// One block is the Markdown of a badge, and not a command.
const commands = blocks.filter((block) => !block.startsWith("[!["));

// Where the address names the issuer, it stays. A host on loopback takes --allow-private.
const script = commands.join("\n")
  .replaceAll(`curl -gfsSLO ${from}`, `curl -gfsSLO ${to}`)
  .replace(RegExp(`(audit|reproduce) ${from}`, "g"), `$1 ${to} --allow-private`);
console.log(script);
await browser.close();
