// Derives the id of a tool's element. It must agree with internal/site/pages/item.go.

/** @import { JSONObject } from "../verify/formats.js" */

const maxAnchorLength = 80;

/** @param {string} start It is "tool" for the kind "mcp.tool". @param {string} name */
export function plainAnchor(start, name) {
  return `${start}-${name}`.replace(/[^\w.-]+/g, "-").slice(0, maxAnchorLength);
}

/**
 * Returns the anchor of each capability of an inventory. Where two would be the same, the later is numbered.
 * @param {JSONObject[]} capabilities
 */
export function anchorsOf(capabilities) {
  /** @type {Map<string, number>} */
  const countOf = new Map();
  return capabilities.map(({ kind, protocolKey }) => {
    const anchor = plainAnchor(kind.slice(kind.indexOf(".") + 1), protocolKey);
    const count = (countOf.get(anchor) ?? 0) + 1;
    countOf.set(anchor, count);
    return count > 1 ? `${anchor}~${count}` : anchor;
  });
}
