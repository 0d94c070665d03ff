// Times the front page of a site, and its search from a key press to the new list.
//
//   node search-speed.js SITE
import { host, launch } from "./host.js";

const browser = await launch();
const page = await browser.newPage();
await page.goto((await host(process.argv[2], "/")).url);
console.log(await page.evaluate(async () => {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("[name=q]"));
  /** @type {Record<string, number>} */
  const times = { load: Math.round(performance.getEntriesByType("navigation")[0].duration) };
  for (const query of ["s", "su", "99", "nothing"]) {
    const start = performance.now();
    const shown = new Promise((done) => new MutationObserver(() => requestAnimationFrame(done)).observe(/** @type {Node} */ (document.querySelector("#count")), { childList: true }));
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await shown;
    times[query] = Math.round(performance.now() - start);
  }
  return times;
}));
await browser.close();
