// Puts a JSON Schema into a few words. A build derives the same words in internal/site/pages/schema.go,
// and Verify compares the two, so they must agree.
import { cut, isObject, listAt, objectAt, showValue, valueAt } from "./values.js";

/** @import { JSONObject } from "../verify/formats.js" */

/**
 * A JSON Schema whose $ref and allOf have been merged into it.
 * @typedef {object} Schema
 * @property {JSONObject} keywords
 * @property {string} name The last segment of the reference that led here, or "".
 * @property {string[]} trail The references that led here, from the capability down.
 * @property {boolean} isOpaque A reference was not followed, because it is remote, broken or recursive.
 */

const maxSteps = 5000;
const maxNesting = 8;
const maxTypeOptions = 24;

const limitKeywords = [
  "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
  "minLength", "maxLength", "minItems", "maxItems",
  "format", "pattern", "default",
];

/** @param {Partial<Schema>} members @returns {Schema} */
export function schemaOf(members) {
  return { keywords: {}, name: "", trail: [], isOpaque: false, ...members };
}

/** A SchemaReader reads the schemas of one capability. */
export class SchemaReader {
  steps = 0;

  /** @param {unknown} root It is what references point into. */
  constructor(root) {
    this.root = root;
  }

  get isExhausted() {
    return this.steps > maxSteps;
  }

  /**
   * Merges what a schema refers to with its own keywords, which take precedence.
   * @param {unknown} value @param {string[]} trail @param {number} nesting
   * @returns {Schema}
   */
  read(value, trail, nesting) {
    const own = objectAt(value) ?? {};
    this.steps++;
    if (this.isExhausted || nesting > maxNesting) {
      return schemaOf({ isOpaque: true });
    }
    let allOf = listAt(own, "allOf");
    const hasRef = typeof own.$ref === "string";
    if (!hasRef && allOf.length === 0) {
      return schemaOf({ keywords: own, trail });
    }

    let merged = schemaOf({ trail });
    if (hasRef) {
      merged = this.follow(own.$ref, trail, nesting);
    } else if (allOf.length === 1) {
      merged = this.read(allOf[0], trail, nesting + 1);
      allOf = [];
    }
    for (const member of allOf) {
      if (this.isExhausted) {
        break;
      }
      merged.keywords = mergeKeywords(merged.keywords, this.read(member, trail, nesting + 1).keywords);
    }
    merged.keywords = mergeKeywords(merged.keywords, own);
    return merged;
  }

  /** @param {string} ref @param {string[]} trail @param {number} nesting */
  follow(ref, trail, nesting) {
    const name = ref.slice(ref.lastIndexOf("/") + 1);
    const target = lookUp(this.root, ref);
    if (target === undefined) {
      return schemaOf({ isOpaque: true });
    }
    if (trail.includes(ref)) {
      return schemaOf({ name, isOpaque: true });
    }
    return { ...this.read(target, [...trail, ref], nesting + 1), name };
  }

  /**
   * Returns the options of a schema's anyOf or oneOf, with nested ones in their place.
   * @param {Schema} schema @param {number} nesting
   * @returns {Schema[]}
   */
  alternatives({ keywords, trail }, nesting) {
    const anyOf = listAt(keywords, "anyOf");
    const all = [];
    for (const option of anyOf.length > 0 ? anyOf : listAt(keywords, "oneOf")) {
      const read = this.read(option, trail, nesting + 1);
      const nested = this.alternatives(read, nesting + 1);
      all.push(...(nested.length > 0 ? nested : [read]));
      if (this.isExhausted) {
        break;
      }
    }
    return all;
  }

  /** @param {Schema} schema @param {number} nesting */
  typeOf(schema, nesting) {
    const options = new Set(this.typeOptions(schema, nesting));
    if (schema.keywords.nullable === true) {
      options.add("null");
    }
    const shown = [...options].slice(0, maxTypeOptions);
    if (options.size > maxTypeOptions) {
      shown.push(`… and ${options.size - maxTypeOptions} more`);
    }
    return shown.join(" | ");
  }

  /** @param {Schema} schema @param {number} nesting @returns {string[]} */
  typeOptions(schema, nesting) {
    if (schema.keywords.const !== undefined) {
      return [showValue(schema.keywords.const)];
    }
    const values = listAt(schema.keywords, "enum");
    if (values.length > 0) {
      return values.map(showValue);
    }
    const own = this.declaredTypes(schema, nesting);
    const options = this.alternatives(schema, nesting)
      .flatMap((alternative) => this.typeOptions(alternative, nesting + 1))
      .flatMap((option) => (option === "any" ? own : option));
    return options.length > 0 ? options : own;
  }

  /** @param {Schema} schema @param {number} nesting @returns {string[]} */
  declaredTypes({ keywords, name, trail, isOpaque }, nesting) {
    const items = objectAt(keywords, "items");
    const hasProperties = keywords.properties !== undefined && keywords.properties !== null;
    const types = [];
    for (const value of Array.isArray(keywords.type) ? keywords.type : [keywords.type]) {
      const type = typeof value === "string" ? value : "";
      if (type === "array" && items) {
        const itemType = this.typeOf(this.read(items, trail, nesting + 1), nesting + 1);
        types.push(itemType.includes(" | ") ? `array of (${itemType})` : `array of ${itemType}`);
      } else if (type === "object" || (type === "" && hasProperties)) {
        types.push(cut(name || "object"));
      } else if (type !== "") {
        types.push(cut(type));
      }
    }
    if (types.length > 0) {
      return types;
    }
    return [isOpaque ? cut(name || "see the definition") : "any"];
  }
}

/**
 * Returns what a reference within a document points to, or undefined.
 * @param {unknown} root @param {string} ref
 */
function lookUp(root, ref) {
  if (!ref.startsWith("#")) {
    return undefined;
  }
  try {
    const [start, ...tokens] = decodeURIComponent(ref.slice(1)).split("/");
    const path = tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
    return start === "" ? valueAt(root, ...path) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Joins the properties of two schemas, and their required names. Of any other keyword, it keeps the later.
 * @param {JSONObject} earlier @param {JSONObject} later
 */
export function mergeKeywords(earlier, later) {
  const merged = { ...earlier, ...later };
  if (isObject(earlier.properties) && isObject(later.properties)) {
    merged.properties = { ...earlier.properties, ...later.properties };
  }
  // In a parameter or a request body of OpenAPI, this keyword is a boolean and not a list.
  const required = [...listAt(earlier, "required"), ...listAt(later, "required")];
  if (required.length > 0) {
    merged.required = required;
  }
  return merged;
}

/** @param {Schema[]} options */
export function withoutNull(options) {
  return options.filter(({ keywords }) => keywords.type !== "null");
}

/** @param {JSONObject} keywords */
export function limitsOf(keywords) {
  const stated = limitKeywords.filter((keyword) => keywords[keyword] !== undefined);
  const limits = stated.map((keyword) => `${keyword} ${showValue(keywords[keyword])}`);
  if (keywords.deprecated === true) {
    limits.push("deprecated");
  }
  return limits.join(", ");
}
