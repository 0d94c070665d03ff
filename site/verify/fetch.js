// Reads the files of the site that served this script.
import { siteURL } from "./storage.js";

const fetchTimeout = 2 * 60 * 1000;

/** @param {string} path It is relative to the top of the site. */
export async function fetchFile(path) {
  const response = await fetch(`${siteURL}/${path}`, { cache: "no-cache", signal: AbortSignal.timeout(fetchTimeout) });
  const bytes = new Uint8Array(await response.arrayBuffer());
  // Some hosts answer for a missing file with a web page, and call that a success.
  const isWebPage = /^\s*<(!doctype|html)/i.test(String.fromCharCode(...bytes.slice(0, 20)));
  if (!response.ok || isWebPage) {
    throw new Error(`The site did not serve ${path}.`);
  }
  return bytes;
}
