// Times the front page of a site, and its search from a key press to the new list.
//
//   node search-speed.js SITE
import { host, launch } from "./host.js";

/** Runs in the page, and returns times in milliseconds. */
async function measure() {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("[name=q]"));
  const count = /** @type {HTMLElement} */ (document.querySelector("#count"));
  const [navigation] = performance.getEntriesByType("navigation");

  /** @type {Record<string, number>} */
  const times = { load: Math.round(navigation.duration) };
  for (const query of ["s", "su", "99", "nothing"]) {
    const start = performance.now();
    const shown = new Promise((resolve) => {
      const observer = new MutationObserver(() => requestAnimationFrame(resolve));
      observer.observe(count, { childList: true });
    });
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await shown;
    times[query] = Math.round(performance.now() - start);
  }
  return times;
}

const site = await host(process.argv[2], "/");
const browser = await launch();
const page = await browser.newPage();
await page.goto(site.url);
console.log(await page.evaluate(measure));
await browser.close();
