// What the browser tests share: a static host, and Chromium.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { Browser, BrowserContext } from "playwright-core" */

/**
 * A test may change `dir` and `alter` between requests.
 * @typedef {object} Site
 * @property {string} url
 * @property {string} dir The folder that is served.
 * @property {(name: string, data: Buffer) => Buffer | string} alter It returns what to serve in place of a file.
 * @property {Record<string, string>} [added] These files are served whether or not the folder has them.
 */

/** @type {Record<string, string>} */
const contentTypes = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".xml": "application/xml",
};

/**
 * Serves a folder under a prefix. As GitHub Pages does, it pays no heed to the site's _headers.
 * @param {string} dir
 * @param {string} prefix
 */
export async function host(dir, prefix) {
  /** @type {Site} */
  const site = { url: "", dir, alter: (_name, data) => data };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname.replace(/\/$/, "/index.html");
    const name = path.slice(prefix.length);
    const stored = path.startsWith(prefix) ? await readFile(join(site.dir, name)).catch(() => undefined) : undefined;
    const data = site.added?.[name] ? Buffer.from(site.added[name]) : stored;
    if (!data) {
      response.writeHead(404, { "Content-Type": contentTypes[".html"] });
      response.end(await readFile(join(site.dir, "404.html")));
      return;
    }
    response.writeHead(200, { "Content-Type": contentTypes[extname(name)] ?? "application/octet-stream" });
    response.end(site.alter(name, data));
  });
  server.listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  site.url = `http://127.0.0.1:${port}${prefix}`;
  return site;
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: ["--no-sandbox"] });
}

/**
 * Opens a page that waits long enough for a busy machine. Only a test that fails waits so long.
 * @param {Browser | BrowserContext} parent
 */
export async function openPage(parent) {
  const page = await parent.newPage();
  page.setDefaultTimeout(3 * 60 * 1000);
  return page;
}

/**
 * Opens a page, and gathers its faults: console errors, dialogs, and requests that leave the site.
 * @param {BrowserContext} context
 * @param {string} siteURL
 */
export async function openMonitoredPage(context, siteURL) {
  const page = await openPage(context);
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) {
      faults.push(`${page.url()}: ${message.text()} ${message.location().url}`);
    }
  });
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
  page.on("dialog", (dialog) => {
    faults.push("a script ran");
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    if (!request.url().startsWith(siteURL)) {
      faults.push(`a request for ${request.url()}`);
    }
  });
  return { page, faults };
}
