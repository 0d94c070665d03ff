// Runs the verifier for a page, and shows its report. Nothing leaves the browser.
import { decode, parse } from "./json.js";
import { Ring } from "./keys.js";
import { checkHistory } from "./memory.js";
import { Report } from "./report.js";
import { maxSize, verify } from "./verify.js";

const { issuer = "" } = document.body.dataset;

const store = {
  get(name) {
    try {
      return localStorage.getItem(`passport ${issuer} ${name}`);
    } catch {
      return null;
    }
  },
  set(name, value) {
    if (value === null) localStorage.removeItem(`passport ${issuer} ${name}`);
    else localStorage.setItem(`passport ${issuer} ${name}`, value);
  },
};

async function read(path) {
  const response = await fetch(new URL(`../${path}`, import.meta.url), { cache: "no-cache", signal: AbortSignal.timeout(120_000) });
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (!response.ok || /^\s*<(!doctype|html)/i.test(String.fromCharCode(...bytes.slice(0, 20)))) throw new Error(`The site did not serve ${path}.`);
  return bytes;
}

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), className && { className });
  const spell = (c) => `<U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
  element.append(...children.map((child) => (typeof child === "string" ? child.slice(0, 500).replace(/[\p{C}\p{Zl}\p{Zp}\p{DI}]/gu, spell) : child)));
  return element;
}

function show(out, report) {
  const rewritten = report.failures.some(({ code }) => code.endsWith("_LOG"));
  const heading = rewritten ? "This registry's log is not the one it was" : { valid: "Valid: the evidence is as it was signed", invalid: "Not valid", unknown: "Not all of it could be checked" }[report.verdict];
  const lines = report.verdict === "valid" ? report.claims : [[...report.failures, ...report.questions][0].message];
  const rows = report.rows.map(({ title, status, detail }) =>
    make("li", "", make("span", `status ${status.replace(" ", "-")}`, status), make("strong", "", title), make("span", "quiet", detail)));
  const keys = store.get("keys") ? "It was checked against the keys that you pinned." : "The keys came from this same site, so this shows only that the site agrees with itself.";
  const code = `This site served the code that checked it${store.get("root") ? "" : ", and any key of Rekor's"}. For a check that owes it nothing, use the passport command.`;
  out.dataset.verdict = report.verdict;
  out.replaceChildren(
    make("h2", "", heading), ...lines.map((line) => make("p", "", line)), make("ul", "checks", ...rows),
    ...report.warnings.filter(({ code }) => code === "KEY_RETIRED").map(({ message }) => make("p", "alert", message)),
    make("p", "quiet", `${keys} ${code} `,
      Object.assign(make("a", "", "Pin keys"), { href: new URL("index.html#pin", import.meta.url).href })));
}

async function run(out, check) {
  delete out.dataset.verdict;
  out.replaceChildren(make("p", "", "Checking…"));
  try {
    if (!crypto.subtle) throw new Error("A browser checks signatures only on pages that are served over HTTPS.");
    const jwks = store.get("keys") ?? decode(await read("jwks.json"));
    const root = parse(store.get("root") ?? decode(await read("verify/trusted_root.json")));
    const [report, readTile] = [new Report(), (path) => read(`log/${path}`)];
    await check({ issuer, jwks, root, readTile }, report);
    // The site's keys will do here. Whoever signed it, a head that contradicts the remembered one is the news.
    const live = report.heads.length && (await Promise.all([read("jwks.json"), read("log/checkpoint")])
      .then(async ([keys, note]) => (await (await Ring.parse(decode(keys))).openCheckpoint(decode(note), issuer)).head).catch(() => undefined));
    const keep = (memory) => void Promise.resolve().then(() => store.set("checkpoint", JSON.stringify(memory))).catch(() => {});
    if (live) await checkHistory(report, live, readTile, JSON.parse(store.get("checkpoint") ?? "null") ?? undefined, keep);
    else report.skip("history", "There is no signed checkpoint to compare.");
    show(out, report);
  } catch (error) {
    out.dataset.verdict = "unknown";
    out.replaceChildren(make("h2", "", "Nothing was checked"), make("p", "", error instanceof Error ? error.message : ""));
  }
}

export const verifySubject = (out, { subject, receipt, bundle }) =>
  run(out, async (trust, report) => {
    const passport = await read(`e/${subject}/passport.json`);
    await verify(passport, { ...trust, subject }, report);
    if (report.verdict === "valid" && parse(decode(passport)).log_order.at(-1) !== receipt) report.claims.push("This page and its passport.json are from different deployments. Go by these lines, or reload.");
    const saved = bundle === undefined ? undefined : await read(`e/${subject}/bundle.json`);
    if (saved) await verify(saved, { ...trust, subject }, report);
    else for (const check of (["commitments", "totals"])) report.skip(check, "This subject has no current snapshot.");
  });

export const verifyFile = (out, file) => run(out, async (trust, report) => verify(new Uint8Array(await file.slice(0, maxSize + 1).arrayBuffer()), trust, report));

export async function pin(file) {
  if (file === null) for (const name of ["keys", "root", "checkpoint"]) store.set(name, null);
  else if (file) {
    const text = decode(new Uint8Array(await file.slice(0, 1 << 20).arrayBuffer()));
    store.set(Array.isArray(parse(text)?.tlogs) ? "root" : (await Ring.parse(text), "keys"), text);
  }
  const keys = store.get("keys");
  const pinned = keys ? `Pinned: ${[...(await Ring.parse(keys)).keys.values()].map((key) => `${key.kid} (${key.status})`).join(", ")}.` : "No keys are pinned.";
  return store.get("root") ? `${pinned} A trusted root is pinned.` : pinned;
}

export const pinSiteKeys = async () => pin(new Blob([await read("jwks.json")]));
