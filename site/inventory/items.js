// Derives what a page says of an inventory. It must agree with item.go and part.go in internal/site/pages.
import { anchorsOf } from "./anchor.js";
import { parametersOf } from "./parameters.js";
import { encode, isObject, joinNonEmpty, listAt, objectAt, sortedNames, textAt, valueAt } from "./values.js";

/** @import { JSONObject } from "../verify/formats.js" */
/** @import { Parameter } from "./parameters.js" */

/**
 * A tool, or another capability.
 * @typedef {object} Item
 * @property {JSONObject} capability
 * @property {string} anchor The id of its element.
 * @property {string} name
 * @property {string} title
 * @property {string} description
 * @property {string[]} hints
 * @property {Parameter[]} parameters
 * @property {boolean} isCut Whether it takes more than its parameters show.
 */

/** @param {JSONObject} inventory @returns {Item[]} */
export function itemsOf({ parts, capabilities }) {
  const documents = new Map(parts.map((/** @type {JSONObject} */ part) => [part.id, part.document?.value]));
  const anchors = anchorsOf(capabilities);
  return capabilities.map((/** @type {JSONObject} */ capability, /** @type {number} */ i) => {
    const { kind, protocolKey: name, definition } = capability;
    return {
      capability,
      anchor: anchors[i],
      name,
      title: titleOf(kind, definition),
      description: textAt(definition, "description"),
      hints: kind === "mcp.tool" && isObject(definition) ? hintsOf(definition.annotations) : [],
      ...parametersOf(capability, documents.get(capability.part)),
    };
  });
}

/** @param {string} kind @param {unknown} definition */
function titleOf(kind, definition) {
  if (kind === "a2a.skill") {
    return textAt(definition, "name");
  }
  return textAt(definition, "title") || textAt(definition, "annotations", "title") || textAt(definition, "summary");
}

/** @param {unknown} annotations */
function hintsOf(annotations) {
  const declared = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"].map((name) => {
    const value = valueAt(annotations, name);
    return typeof value === "boolean" ? value : undefined;
  });
  if (declared.every((value) => value === undefined)) {
    return [];
  }
  const [readOnly, destructive, idempotent, openWorld] = declared;
  const hints = readOnly ? ["read-only"] : [];
  if (destructive) {
    hints.push("destructive");
  } else if (!readOnly) {
    hints.push(destructive === false ? "not destructive" : "destructive by default");
  }
  if (idempotent) {
    hints.push("idempotent");
  }
  if (openWorld !== undefined) {
    hints.push(openWorld ? "open-world" : "closed-world");
  }
  return hints;
}

/** @param {JSONObject} part */
export function identityOf(part) {
  const identity = part.server?.identity?.value;
  return joinNonEmpty(" ", textAt(identity, "name"), textAt(identity, "version"));
}

// Each item of these lists gets a row, which shows two of its members.
const describedLists = [
  ["supportedInterfaces", "url", "protocolBinding"],
  ["additionalInterfaces", "url", "transport"],
  ["remotes", "url", "type"],
  ["servers", "url", "description"],
  ["entries", "identifier", "type"],
];

/**
 * Returns the values of the rows in which a part's document describes itself.
 * @param {JSONObject} part
 */
export function selfDescription(part) {
  const document = part.document?.value;
  // In YAML, a version without quotes is a number.
  const version = encode(valueAt(document, "info", "version") ?? null);
  const rows = [
    [textAt(document, "name"), textAt(document, "info", "title"), textAt(document, "host", "displayName")],
    [textAt(document, "version"), textAt(document, "info", "version"), /^[-\d]/.test(version) ? version : ""],
    [textAt(document, "description"), textAt(document, "info", "description")],
    [textAt(document, "url"), textAt(document, "preferredTransport")],
    ...describedLists.flatMap(([list, main, detail]) => {
      return listAt(document, list).map((item) => [textAt(item, main), textAt(item, detail)]);
    }),
    [sortedNames(objectAt(document, "securitySchemes")).join(", ")],
    [sortedNames(objectAt(document, "components", "securitySchemes")).join(", ")],
  ];
  return rows.map((values) => values.join(" ").trim()).filter((value) => value !== "");
}
