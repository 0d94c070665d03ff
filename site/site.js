// What scripts add to pages that read in full without them.
"use strict";

/** @param {string} selector @returns {any} */
const one = (selector) => document.querySelector(selector);
/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));
const root = new URL(".", one("script[src]").src);

/** @typedef {typeof import("./verify/ui.js")} UI */
/** @returns {Promise<UI>} */
const verifier = () => import(new URL("verify/ui.js", root).href);

/** @param {(ui: UI, out: HTMLElement) => unknown} use */
const withVerifier = (use) =>
  verifier().then((ui) => use(ui, one("#verdict")), () => (one("#verdict").textContent = "The verifier did not load. It needs a web server, such as “passport serve”."));

function copyButtons() {
  const said = document.body.appendChild(Object.assign(document.createElement("p"), { className: "unseen", role: "status" }));
  for (const source of navigator.clipboard ? all(".hash, pre.commands") : []) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: "Copy" });
    button.ariaLabel = source.matches("pre") ? "Copy these commands" : `Copy ${source.textContent?.slice(0, 12)} in full`;
    button.onclick = async () => {
      said.textContent = button.textContent = await navigator.clipboard.writeText(source.textContent ?? "").then(() => "Copied", () => "Not copied");
      setTimeout(() => (button.textContent = "Copy"), 1500);
    };
    (source.closest("a") ?? source).after(button);
  }
}

// A page is built without a clock, so only the browser can say how old it is.
function ages() {
  for (const time of /** @type {HTMLTimeElement[]} */ (all("time"))) {
    const days = Math.floor((Date.now() - Date.parse(time.dateTime)) / 86_400_000);
    time.title = new Date(time.dateTime).toString();
    if (time.matches(".age") && days > 1) time.after(Object.assign(document.createElement("span"), { className: days > 7 ? "old" : "", textContent: ` (${days} days ago)` }));
  }
}

/** @param {HTMLFormElement} form */
function search(form) {
  const [list, count, pager] = [one("#subjects"), one("#count"), one("#pager")];
  const [first, firstCount, row] = [[...list.children], count.textContent, one("#row").content];
  /** @type {Promise<Record<string, string>[]> | undefined} */
  let rows;
  const apply = async () => {
    rows ??= fetch(new URL("search.json", root)).then((response) => response.json()).then((rows) =>
      rows.map((/** @type {any} */ r) => ({ ...r, text: `${r.slug} ${r.kind} ${r.about} ${r.state} ${r.change} ${r.detail}`.normalize("NFKC").toLowerCase() })));
    const known = await rows.catch(() => (rows = undefined));
    const asked = [...new FormData(form)].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
    const { q = "", kind, state } = Object.fromEntries(asked);
    if (!known) return void (count.textContent = "The list could not be searched: search.json did not load.");
    history.replaceState(null, "", asked.length ? `?${new URLSearchParams(asked)}` : location.pathname);
    if (pager) pager.hidden = asked.length > 0;
    if (!asked.length) return list.replaceChildren(...first), void (count.textContent = firstCount);
    const words = q.normalize("NFKC").toLowerCase().split(/\s+/);
    const found = known.filter((r) => (!kind || r.kind === kind) && (!state || r.state === state || r.change === state) && words.every((/** @type {string} */ word) => r.text.includes(word)));
    count.textContent = `${found.length} of ${known.length} match${found.length > 100 ? "; here are the first 100" : ""}.`;
    list.replaceChildren(...found.slice(0, 100).map((r) => {
      const item = row.cloneNode(true);
      for (const slot of item.querySelectorAll("[data-slot]")) slot.textContent = r[slot.dataset.slot];
      item.querySelector("a").href = new URL(`e/${r.slug}/index.html`, root);
      item.querySelector("[data-slot=state]").className = `state ${r.tone}`;
      item.querySelector("[data-slot=change]").className = r.changeTone;
      return item;
    }));
  };
  form.oninput = apply;
  form.onsubmit = (event) => event.preventDefault();
  const given = [...new URLSearchParams(location.search)].filter(([name]) => ["q", "kind", "state"].includes(name));
  for (const [name, value] of given) form[name].value = value;
  if (given.length) apply();
}

/** @param {HTMLInputElement} input @param {(file?: File) => unknown} use */
const onChoice = (input, use) => (input.onchange = () => (use(input.files?.[0]), (input.value = "")));

function verifyPage() {
  /** @param {File} [file] */
  const check = (file) => file && withVerifier((ui, out) => ui.verifyFile(out, file));
  onChoice(one("#file"), check);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => (event.preventDefault(), check(event.dataTransfer?.files[0]));
  /** @param {(ui: UI) => Promise<string>} change */
  const pins = (change) => withVerifier(async (ui, out) => {
    delete out.dataset.verdict; // it was reached under other keys
    out.replaceChildren();
    one("#pinned").textContent = await change(ui).catch((error) => `Nothing changed. ${error.message}`);
  });
  onChoice(one("#keys"), (file) => pins((ui) => ui.pin(file)));
  one("#pin-site").onclick = () => pins((ui) => ui.pinSiteKeys());
  one("#forget").onclick = () => pins((ui) => ui.pin(null));
  pins((ui) => ui.pin());
}

for (const element of all("[data-scripted]")) element.hidden = false;
copyButtons();
ages();
if (one("#search")) search(one("#search"));
if (one("#file")) verifyPage();
one("#verify")?.addEventListener("click", () => withVerifier((ui, out) => ui.verifySubject(out, one("#verify").dataset)));
addEventListener("beforeprint", () => all("details:not(.raw)").forEach((details) => details.setAttribute("open", "")));
