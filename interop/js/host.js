// A static host that sends no headers of its own, as GitHub Pages does, and a browser.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

/** @type {Record<string, string>} */
const types = { ".html": "text/html; charset=utf-8", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".xml": "application/xml" };

/** Serves a folder under a prefix. The caller may change `dir`, and set `alter`. @param {string} dir @param {string} prefix */
export async function host(dir, prefix) {
  const site = { dir, url: "", alter: (/** @type {string} */ _name, /** @type {Buffer} */ data) => /** @type {Buffer | string} */ (data) };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname.replace(/\/$/, "/index.html");
    const name = path.startsWith(prefix) ? path.slice(prefix.length) : "absent";
    const data = await readFile(join(site.dir, name)).catch(() => undefined);
    response.writeHead(data ? 200 : 404, { "Content-Type": types[data ? extname(name) : ".html"] ?? "application/octet-stream" });
    response.end(data ? site.alter(name, data) : await readFile(join(site.dir, "404.html")));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  site.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${prefix}`;
  return site;
}

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: ["--no-sandbox"] });

/**
 * Opens a page, and gathers each console error and each request that leaves the site.
 * @param {import("playwright-core").BrowserContext} context @param {string} url of the site
 */
export async function watched(context, url) {
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(`${page.url()}: ${message.text()} ${message.location().url}`));
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
  page.on("dialog", (dialog) => (faults.push("a script ran"), dialog.dismiss()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`a request for ${request.url()}`));
  return { page, faults };
}
