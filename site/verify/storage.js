// What this browser keeps for a registry: pinned keys, a pinned root and a checkpoint.
//
// Entries are named "passport ISSUER NAME". A page can name any issuer, so the entry
// "passport-site URL" ties the site's address to the issuer that the reader knows there.

export const siteURL = new URL("..", import.meta.url).href.replace(/\/$/, "");
export const namedIssuer = document.body.dataset.issuer ?? "";
const binding = `passport-site ${siteURL}`;

/** Storage that is refused holds nothing. @returns {Record<string, string | undefined>} */
function entries() {
  try {
    return { ...localStorage };
  } catch {
    return {};
  }
}

/** Returns the issuer that the reader expects at this address. */
export function knownIssuer() {
  const stored = entries();
  const bound = stored[binding];
  if (bound) return bound;
  // An issuer that is tied to no address may be this site's, unless it names a neighbour.
  const names = Object.keys(stored);
  const neighbours = names.filter((name) => name.startsWith("passport-site ")).map((name) => stored[name]);
  /** @param {string} issuer */
  const isNeighbour = (issuer) => neighbours.includes(issuer) || `${issuer}/`.startsWith(`${location.origin}/`);
  /** @param {RegExp} pattern */
  const issuersWith = (pattern) => names.flatMap((name) => pattern.exec(name)?.[1] ?? []);
  const all = issuersWith(/^passport (\S+) \w+$/);
  if (all.includes(siteURL)) return siteURL;
  for (const issuers of [issuersWith(/^passport (\S+) (?:keys|root)$/), all]) {
    if (issuers.includes(namedIssuer)) return namedIssuer;
    const other = issuers.find((issuer) => !isNeighbour(issuer));
    if (other) return other;
  }
  return namedIssuer;
}

/** @param {string} name */
export const load = (name) => entries()[`passport ${knownIssuer()} ${name}`];

/** Throws if storage is refused or full. @param {string} name @param {string} value */
export function save(name, value) {
  const issuer = knownIssuer();
  localStorage.setItem(`passport ${issuer} ${name}`, value);
  localStorage.setItem(binding, issuer);
}

export function forget() {
  const issuer = knownIssuer();
  for (const name of ["keys", "root", "checkpoint"]) localStorage.removeItem(`passport ${issuer} ${name}`);
  localStorage.removeItem(binding);
}
