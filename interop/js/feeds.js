// Reads every feed of a site with rss-parser, and prints the titles of the registry's own.
//
//   node feeds.js SITE
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import Parser from "rss-parser";

const [dir] = process.argv.slice(2);
const { base_url: baseURL } = JSON.parse(readFileSync(`${dir}/index.json`, "utf8"));

for (const folder of ["", ...readdirSync(`${dir}/e`).map((slug) => `e/${slug}/`)]) {
  const feed = await new Parser().parseString(readFileSync(`${dir}/${folder}feed.xml`, "utf8"));
  assert.equal(feed.feedUrl, `${baseURL}/${folder}feed.xml`);
  assert(feed.title && feed.items.length > 0, `${folder}feed.xml is empty`);
  assert.equal(new Set(feed.items.map(({ id }) => id)).size, feed.items.length, `${folder}feed.xml repeats an id`);

  for (const { title, summary, isoDate, link = "" } of feed.items) {
    assert(title && summary && isoDate, `an entry of ${folder}feed.xml is incomplete`);
    assert(existsSync(link.replace(baseURL, dir)), `${link} is not in the site`);
    if (folder === "") {
      console.log(title);
    }
  }
}
