// What this browser keeps for a registry: pinned keys, a pinned trusted root, a pinned
// witness policy and a checkpoint.
//
// Entries are named "passport ISSUER NAME". A page could escape its pins by naming another issuer,
// so the entry "passport-site URL" ties the site's address to the issuer that the reader knows there.

/** @typedef {"keys" | "root" | "witnesses" | "checkpoint"} EntryName */

export const siteURL = new URL("..", import.meta.url).href.replace(/\/$/, "");
export const namedIssuer = document.body.dataset.issuer ?? "";
const siteEntry = `passport-site ${siteURL}`;

/**
 * Returns all that is stored, which is nothing if the browser refuses storage.
 * @returns {Record<string, string | undefined>}
 */
function readEntries() {
  try {
    return { ...localStorage };
  } catch {
    return {};
  }
}

/** Returns the issuer that the reader expects at this address. */
export function knownIssuer() {
  const entries = readEntries();
  const tiedIssuer = entries[siteEntry];
  if (tiedIssuer) {
    return tiedIssuer;
  }

  // Release 0.1.0 tied no issuer to an address. Such an issuer may be this site's, unless it
  // belongs to a neighbour: another registry on the same origin. One with pins comes first.
  const names = Object.keys(entries);
  const allIssuers = names.flatMap((name) => /^passport (\S+) \w+$/.exec(name)?.[1] ?? []);
  const pinnedIssuers = names.flatMap((name) => /^passport (\S+) (?:keys|root)$/.exec(name)?.[1] ?? []);
  const tiedElsewhere = names.filter((name) => name.startsWith("passport-site ")).map((name) => entries[name]);
  /** @param {string} issuer */
  const isNeighbour = (issuer) => tiedElsewhere.includes(issuer) || `${issuer}/`.startsWith(`${location.origin}/`);

  if (allIssuers.includes(siteURL)) {
    return siteURL;
  }
  for (const issuers of [pinnedIssuers, allIssuers]) {
    if (issuers.includes(namedIssuer)) {
      return namedIssuer;
    }
    const untied = issuers.find((issuer) => !isNeighbour(issuer));
    if (untied) {
      return untied;
    }
  }
  return namedIssuer;
}

/** @param {EntryName} name */
export function load(name) {
  return readEntries()[`passport ${knownIssuer()} ${name}`];
}

/**
 * Stores an entry. It throws if storage is refused or full.
 * @param {EntryName} name @param {string} value
 */
export function save(name, value) {
  const issuer = knownIssuer();
  localStorage.setItem(`passport ${issuer} ${name}`, value);
  localStorage.setItem(siteEntry, issuer);
}

export function forget() {
  const issuer = knownIssuer();
  for (const name of ["keys", "root", "witnesses", "checkpoint"]) {
    localStorage.removeItem(`passport ${issuer} ${name}`);
  }
  localStorage.removeItem(siteEntry);
}
