// Derives what a service's passport shows from its observations, and puts that in words.
import { sha256Hex } from "./crypto.js";
import { commonMembers, needMembers, ofType } from "./display.js";
import { allowMembers, canonicalWithRawNumbers, sameJSON } from "./json.js";
import { need } from "./report.js";
import { dayOf } from "./standing.js";

/** @import { Confirmation, DisplayEvidence, JSONObject, Receipt } from "./formats.js" */
/** @import { KeyRing } from "./keys.js" */

/**
 * The observations that a passport must carry. All are of the service's present target.
 * @typedef {object} ServiceState
 * @property {Receipt} latest
 * @property {Receipt} [listing] The newest with a stored inventory, so that an outage does not hide that.
 * @property {Receipt} [unstored] The newest that was bounded since the listing.
 * @property {Receipt} [change] The newest that conclusively saw a change.
 * @property {Receipt} [move] The first of the present target, if there was another before.
 * @property {Receipt} [status] The newest word since the latest on the status of a package's release.
 */

const noChanges = { breaking: 0, nonBreaking: 0, informational: 0, indeterminate: 0 };

/** @param {JSONObject} passport @param {DisplayEvidence} evidence */
export async function checkService(passport, evidence) {
  const state = stateOf(evidence.receipts);
  const { latestRound, listingRound } = chooseRounds(passport, state, evidence.rounds);
  const { listing, unstored, change, move, status } = state;
  const latest = state.latest.payload;
  const listedRelease = listing?.payload.package?.version;

  // A round saw the same as the observation that it confirms, and so it saw no change.
  const { ruleVersion } = latest.comparison;
  const unchanged = { state: "unchanged", ruleVersion, counts: noChanges, highestClassification: null };
  // A bounded observation has the newest fingerprint, though its inventory was not stored.
  const fingerprinted = (unstored ?? listing ?? state.latest).payload;
  const derived = {
    inspectedAt: lastSeen(state.latest, latestRound),
    status: latest.status,
    reason: latest.reason,
    conclusive: latest.conclusive,
    observer: latest.observer,
    protocols: latest.protocols,
    comparison: latestRound ? unchanged : latest.comparison,
    subject: { ...latest.target, slug: latest.subject },
    signedByRevokedKey: false,
    schemaVersion: "0.5.0",
    fingerprints: { passport: fingerprinted.fingerprint },
    inventoryObservedAt: listing ? lastSeen(listing, listingRound) : null,
    lastChange: change ? lastChangeOf(change) : null,
    lastMove: move ? { inspectedAt: move.payload.platform_observed_at, from: move.payload.moved_from } : undefined,
    bounded: unstored?.payload.bounded,
    package: status ? { ...latest.package, status: status.payload.status } : latest.package,
    inventoryRelease: listedRelease === latest.package?.version ? undefined : listedRelease,
  };
  const { parts, capabilities, consistency } = passport;
  const inventory = { parts, capabilities, consistency };
  const ownMembers = [...Object.keys(derived), ...Object.keys(inventory), "observations", "rounds"];
  allowMembers(passport, [...commonMembers, ...ownMembers]);
  needMembers(passport, derived);

  if (listing) {
    const hash = await sha256Hex(canonicalWithRawNumbers(inventory));
    need(hash === listing.payload.inventory_hash, "DISPLAY_MISMATCH",
      "The inventory is not the one whose hash was signed.");
  } else {
    needMembers(passport, emptyInventory(latest));
  }
  return describeService(passport, state, evidence);
}

/**
 * Chooses the observations that count, and refuses a passport that carries any other receipt.
 * @param {Receipt[]} receipts
 */
function stateOf(receipts) {
  const observations = ofType(receipts, "interface_observation")
    .filter(({ payload }) => !payload.release || payload.release.current);
  need(observations.length > 0, "DISPLAY_MISMATCH", "It carries no observation of the current release.");
  /** @type {ServiceState} */
  const state = { latest: observations[observations.length - 1] };
  const last = receipts[receipts.length - 1];
  if (last.type === "release_status" && last.payload.purl === state.latest.payload.package?.purl) {
    state.status = last;
  }
  for (const receipt of observations) {
    const { payload } = receipt;
    // A clone that has not seen a move signs the old target again, and names no move back.
    if (payload.receipt_version >= 2) {
      state.listing = ifSameTarget(state.listing, receipt);
      state.unstored = ifSameTarget(state.unstored, receipt);
      state.change = ifSameTarget(state.change, receipt);
      state.move = ifSameTarget(state.move, receipt);
    }
    if (payload.moved_from) {
      state.move = receipt;
      state.listing = undefined;
      state.unstored = undefined;
      state.change = undefined;
    }
    if (payload.inventory_hash) {
      state.listing = receipt;
      state.unstored = undefined;
    }
    if (payload.bounded) {
      state.unstored = receipt;
    }
    if (payload.changes_hash && payload.conclusive) {
      state.change = receipt;
    }
  }
  const required = Object.values(state);
  need(receipts.every((receipt) => required.includes(receipt)),
    "DISPLAY_MISMATCH", "It carries a receipt that the service's state does not rest on.");
  return state;
}

/** @param {Receipt | undefined} earlier @param {Receipt} next */
function ifSameTarget(earlier, next) {
  const ours = earlier?.payload.target;
  const theirs = next.payload.target;
  return ours && sameJSON(identityOf(ours), identityOf(theirs)) ? earlier : undefined;
}

/**
 * Returns the members that tell a target from another. One that is empty is the same as one that is absent.
 * @param {JSONObject} target
 */
function identityOf({ inputUrl = "", command = [], bin = "", args = [], env = {}, network = false }) {
  return { inputUrl, command, bin, args, env, network };
}

/**
 * Returns the rounds of the newest observation and of the listing, and refuses any other round.
 * @param {JSONObject} passport @param {ServiceState} state @param {DisplayEvidence["rounds"]} rounds
 */
function chooseRounds(passport, { latest, listing }, rounds) {
  /** @param {Receipt | undefined} observation */
  function roundOf(observation) {
    return rounds.find(({ evidence }) => /** @type {Confirmation} */ (evidence).confirms === observation?.id);
  }
  const latestRound = roundOf(latest);
  const listingRound = roundOf(listing);

  const message = "Its rounds are not those that the service's state rests on.";
  // Confirming a listing after a newer observation has superseded it does not make it current.
  if (listingRound && listing !== latest) {
    need(listingRound.receipt.payload.first_observed_at <= latest.payload.platform_observed_at,
      "DISPLAY_MISMATCH", message);
  }
  const chosen = [...new Set([listingRound, latestRound])].filter((round) => round !== undefined);
  const expected = chosen.length > 0 ? chosen.map(({ evidence }) => evidence) : undefined;
  need(sameJSON(passport.rounds, expected), "DISPLAY_MISMATCH", message);
  return { latestRound: latestRound?.receipt, listingRound: listingRound?.receipt };
}

/** @param {Receipt} observation @param {Receipt | undefined} round */
function lastSeen(observation, round) {
  return round ? round.payload.first_observed_at : observation.payload.platform_observed_at;
}

/** @param {Receipt} change */
function lastChangeOf({ id, payload }) {
  const inspectedAt = payload.platform_observed_at;
  return {
    inspectedAt,
    comparison: payload.comparison,
    path: `changes/${dayOf(inspectedAt)}-${id.slice(0, 16)}.json`,
    ...(payload.package && { release: payload.package.version }),
  };
}

/**
 * Returns the inventory of a service that has never listed anything. Its one part repeats the
 * outline. If several protocols were looked for, that part stands for the web page.
 * @param {JSONObject} observation
 */
function emptyInventory({ protocols, status, reason }) {
  const part = protocols.length === 1 ? protocols[0] : { protocol: "webmcp", status, evidence: "", reason };
  return {
    parts: [{ id: part.protocol, ...part, digest: "" }],
    capabilities: [],
    consistency: { checks: 0, matches: 0, mismatches: 0, indeterminate: 0, notApplicable: 0, findings: [] },
  };
}

/**
 * Puts a passport in words, once all that it shows has been checked.
 * @param {JSONObject} passport @param {ServiceState} state @param {DisplayEvidence} evidence
 */
function describeService(passport, { latest, listing, unstored }, { receipts, ring, isComplete }) {
  const { inspectedAt, inventoryObservedAt, lastChange, lastMove, bounded } = passport;
  const isListed = latest === listing || latest === unstored;
  const changedAt = lastChange?.inspectedAt;
  const changes = describeChanges({
    changedWhen: changedAt && (lastChange.release ? `in release ${lastChange.release}` : `on ${dayOf(changedAt)}`),
    isListed,
    isComplete,
    hasMoved: lastMove !== undefined,
    hasGap: hasRevokedTime(receipts, ring, changedAt),
  });
  const lines = [`On ${dayOf(inspectedAt)} its interface ${describeReading(latest.payload, isListed)}. ${changes}`];
  if (passport.package) {
    lines.push(describeRelease(passport));
  }
  if (lastMove) {
    const what = passport.package ? "package or settings" : "address";
    lines.push(`Its ${what} changed on ${dayOf(lastMove.inspectedAt)}. ` +
      "The two were not compared, and may be different services.");
  }
  if (bounded) {
    const shown = inventoryObservedAt ? `the older one of ${dayOf(inventoryObservedAt)}` : "none";
    lines.push("It has used up its share of the registry's storage, so its newest inventory was not kept. " +
      `The passport shows ${shown}.`);
  }
  return lines;
}

/** @param {JSONObject} passport */
function describeRelease({ package: { version, status }, inventoryRelease }) {
  const statusWords = status === "listed" ? "" : `, which is ${status}`;
  const inventoryWords = inventoryRelease ? ` The inventory is that of release ${inventoryRelease}.` : "";
  return `Its current release is ${version}${statusWords}.${inventoryWords}`;
}

/** @param {JSONObject} observation @param {boolean} isListed */
function describeReading({ status, fingerprint }, isListed) {
  if (!isListed) {
    return `could not be read (${status.replaceAll("_", " ")})`;
  }
  return status === "valid" && fingerprint.complete ? "was fully read" : "was partly read";
}

/**
 * Says whether a revoked key may have signed observations since the last change that is shown.
 * A passport leaves those out, and any change that they saw, without a trace. So this is ruled
 * out only if no revoked key was in use then, or if the passport has the subject's whole history.
 * @param {Receipt[]} receipts @param {KeyRing} ring @param {string} [changedAt]
 */
function hasRevokedTime(receipts, ring, changedAt) {
  const isWholeHistory = receipts.every(({ payload }, i) => payload.previous === (receipts[i - 1]?.id ?? null));
  if (isWholeHistory) {
    return false;
  }
  const latestAt = receipts[receipts.length - 1].payload.platform_observed_at;
  return ring.keys.some(({ status, createdAt, retiredAt }) => {
    const beganAfter = createdAt && createdAt > latestAt;
    const endedBefore = changedAt && retiredAt && retiredAt < changedAt;
    return status === "revoked" && !beganAfter && !endedBefore;
  });
}

/**
 * Says when a service changed. What is not known must never read as "no change".
 * @param {{changedWhen?: string, isListed: boolean, isComplete: boolean, hasMoved: boolean, hasGap: boolean}} facts
 */
function describeChanges({ changedWhen, isListed, isComplete, hasMoved, hasGap }) {
  const gap = "is not known from this file, which leaves out anything that a revoked key signed.";
  if (changedWhen && hasGap) {
    return `It changed ${changedWhen}. Whether it has changed since ${gap}`;
  }
  if (changedWhen) {
    const words = isComplete ? "It last changed" : "The last change in its own receipts was";
    return `${words} ${changedWhen}.`;
  }
  if (hasGap) {
    return `Whether it has changed ${gap}`;
  }
  if (!isListed) {
    return "Whether it has changed is not known.";
  }
  const words = isComplete ? "No change is shown" : "Its own receipts show no change";
  return `${words} ${hasMoved ? "from its move " : ""}up to that day.`;
}
