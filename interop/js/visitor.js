// A visitor in Chromium, on a phone, to a site that has several deployments.
import assert from "node:assert/strict";
import { host, openPage } from "./host.js";

/** @import { Browser, Page } from "playwright-core" */
/** @import { Site } from "./host.js" */

const viewport = { width: 360, height: 740 };

export class Visitor {
  /**
   * @param {Site} site
   * @param {Page} page
   * @param {string} dir
   */
  constructor(site, page, dir) {
    this.site = site;
    this.page = page;
    this.dir = dir;
  }

  /**
   * Returns a visitor who has never seen the site.
   * @param {Browser} browser
   * @param {string} dir It has one built site for each deployment.
   * @param {string} deployment
   */
  static async arrive(browser, dir, deployment) {
    const site = await host(`${dir}/${deployment}`, "/a/");
    const page = await openPage(await browser.newContext({ viewport }));
    return new Visitor(site, page, dir);
  }

  /**
   * Makes the site serve a deployment, with other contents for some of its files.
   * @param {string} deployment
   * @param {Record<string, string>} replacements
   */
  serve(deployment, replacements = {}) {
    this.site.dir = `${this.dir}/${deployment}`;
    this.site.alter = (name, data) => replacements[name] ?? data;
  }

  /**
   * Presses Verify on a subject's page, and returns the report's text.
   * @param {string} slug
   * @param {string} verdict
   * @param {RegExp} lead
   */
  async verify(slug, verdict, lead) {
    await this.page.goto(`${this.site.url}e/${slug}/`);
    await this.page.locator("#verify").click();
    const text = await this.#expectReport(verdict, lead);
    assert.equal(await this.page.locator("#verdict .subject").innerText(), slug);
    return text;
  }

  /**
   * Gives a file of any deployment to the Verify page, and returns the report's text.
   * @param {string} file
   * @param {string} verdict
   * @param {RegExp} lead
   */
  async drop(file, verdict, lead) {
    await this.#openVerifyPage();
    await this.page.locator("#file").setInputFiles(`${this.dir}/${file}`);
    return this.#expectReport(verdict, lead);
  }

  async pinSiteKeys() {
    await this.#openVerifyPage();
    await this.page.locator("#pin-site").click();
    await this.page.getByText("Pinned:").waitFor();
  }

  /**
   * Pins a file of any deployment, and waits for the page to say something.
   * @param {string} file
   * @param {string} words
   */
  async pin(file, words) {
    await this.#openVerifyPage();
    await this.page.locator("#keys").setInputFiles(`${this.dir}/${file}`);
    await this.page.getByText(words).waitFor();
  }

  async forget() {
    await this.#openVerifyPage();
    await this.page.locator("#forget").click();
    await this.page.getByText("No keys are pinned").waitFor();
  }

  /**
   * Stores an entry as release 0.1.0 did.
   * @param {string} issuer
   * @param {string} name
   * @param {string} value
   */
  async storeAsReleased(issuer, name, value) {
    await this.page.goto(this.site.url);
    const entry = { key: `passport ${issuer} ${name}`, value };
    await this.page.evaluate((stored) => localStorage.setItem(stored.key, stored.value), entry);
  }

  async #openVerifyPage() {
    await this.page.goto(`${this.site.url}verify/`);
    await this.page.getByText(/Pinned|No keys are pinned/).waitFor();
  }

  /**
   * Waits for a report that fits the phone. If PASSPORT_SCREENSHOTS names a folder, it saves a picture there.
   * @param {string} verdict
   * @param {RegExp} lead It must match the words between the subject and the list of checks.
   */
  async #expectReport(verdict, lead) {
    const report = this.page.locator("#verdict[data-verdict]");
    const whole = await report.innerText();
    const [subject = ""] = await report.locator(".subject").allInnerTexts();
    const text = whole.slice(subject.length).trimStart();
    assert.equal(await report.getAttribute("data-verdict"), verdict, text);
    assert.match(text.split("Canonical form")[0], lead);
    assert.doesNotMatch(text, /Signed and unchanged/);

    const pageWidth = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert(pageWidth <= viewport.width);

    const screenshots = process.env.PASSPORT_SCREENSHOTS;
    if (screenshots) {
      const name = lead.source.replace(/\W+/g, "-").slice(0, 60);
      await this.page.screenshot({ path: `${screenshots}/${verdict}-${name}.png` });
    }
    return text;
  }
}
