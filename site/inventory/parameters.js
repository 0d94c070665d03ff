// Lists what a capability takes. It must agree with internal/site/pages/parameter.go.
import { limitsOf, mergeKeywords, schemaOf, SchemaReader, withoutNull } from "./schema.js";
import { cut, joinNonEmpty, listAt, objectAt, sortedNames, textAt, valueAt } from "./values.js";

/** @import { JSONObject } from "../verify/formats.js" */
/** @import { Schema } from "./schema.js" */

/** @typedef {{name: string, type: string, description: string, required: boolean, limits: string}} Parameter */

/**
 * Where in a capability's input some rows belong.
 * @typedef {object} Place
 * @property {string} path The name of the parent, or "".
 * @property {string} note It says which alternative has the rows, or is "".
 * @property {number} depth How many more levels of properties are listed.
 * @property {number} nesting Of arrays and alternatives since the parent's row.
 */

const maxToolDepth = 5;
const maxOperationDepth = 2;
const maxParameters = 300;
const maxParentNameLength = 100;

/** @param {JSONObject} capability @param {unknown} document It is that of the capability's part. */
export function parametersOf({ kind, protocolKey, definition }, document) {
  const isOperation = kind === "openapi.operation" || kind === "openapi.webhook";
  const table = new ParameterTable(isOperation ? document : valueAt(definition, "inputSchema"));
  if (isOperation) {
    const path = protocolKey.slice(protocolKey.indexOf(" ") + 1);
    table.addOperation(definition, valueAt(document, kind === "openapi.webhook" ? "webhooks" : "paths", path));
  } else if (kind === "mcp.prompt") {
    table.addArguments(definition);
  } else {
    table.addMembers(table.read(table.root, ["#"], 0), placeOf("", maxToolDepth));
  }
  return { parameters: table.rows, isCut: table.isCut || table.isExhausted };
}

/** @param {string} path @param {number} depth @returns {Place} */
function placeOf(path, depth) {
  return { path, note: "", depth, nesting: 0 };
}

/** @param {Place} place @param {string} name */
function childOf({ path }, name) {
  return path === "" ? name : `${path}.${name}`;
}

class ParameterTable extends SchemaReader {
  /** @type {Parameter[]} */
  rows = [];
  /** Whether the capability takes more than the rows show. */
  isCut = false;

  hasRoom() {
    const isFull = this.rows.length >= maxParameters || this.isExhausted;
    this.isCut ||= isFull;
    return !isFull;
  }

  /** @param {Omit<Parameter, "type">} row @param {Schema} schema @param {Place} members */
  addRow(row, schema, members) {
    if (!this.hasRoom()) {
      return;
    }
    const options = withoutNull(this.alternatives(schema, 0));
    const keywords = options.length === 1 ? mergeKeywords(options[0].keywords, schema.keywords) : schema.keywords;
    this.rows.push({
      ...row,
      type: this.typeOf(schema, 0),
      description: row.description || textAt(keywords, "description"),
      limits: joinNonEmpty(", ", row.limits, limitsOf(keywords)),
    });
    this.addMembers(schema, members);
  }

  /** @param {Schema} schema @param {Place} at */
  addMembers(schema, at) {
    this.addOwnMembers(schema, at);
    const options = withoutNull(this.alternatives(schema, at.nesting));
    for (const [i, option] of options.entries()) {
      const label = option.name || textAt(option.keywords, "title") || `option ${i + 1}`;
      const note = options.length > 1 ? joinNonEmpty(", ", at.note, `only in ${cut(label)}`) : at.note;
      this.addOwnMembers(option, { ...at, note, nesting: at.nesting + 1 });
    }
  }

  /** @param {Schema} schema @param {Place} at */
  addOwnMembers(schema, at) {
    this.addProperties(schema, at);
    const nesting = at.nesting + 1;
    const items = objectAt(schema.keywords, "items");
    if (items) {
      this.addMembers(this.read(items, schema.trail, nesting), { ...at, nesting, path: `${at.path}[]` });
    }
    const values = objectAt(schema.keywords, "additionalProperties");
    if (values) {
      this.addMembers(this.read(values, schema.trail, nesting), { ...at, nesting, path: childOf(at, "*") });
    }
  }

  /** @param {Schema} schema @param {Place} at */
  addProperties({ keywords, trail }, at) {
    const properties = objectAt(keywords, "properties") ?? {};
    const names = sortedNames(properties);
    if (at.depth === 0) {
      this.isCut ||= names.length > 0;
      return;
    }
    const requiredNames = new Set(listAt(keywords, "required"));
    for (const required of [true, false]) {
      for (const name of names) {
        if (requiredNames.has(name) === required && this.hasRoom()) {
          const row = { name: childOf(at, name), description: "", required, limits: at.note };
          const members = placeOf(childOf(at, cut(name, maxParentNameLength)), at.depth - 1);
          this.addRow(row, this.read(properties[name], trail, 0), members);
        }
      }
    }
  }

  /** @param {unknown} definition */
  addArguments(definition) {
    for (const argument of listAt(definition, "arguments")) {
      const row = declaredRow(textAt(argument, "name"), "", argument);
      this.addRow(row, schemaOf({ keywords: { type: "string" } }), placeOf("", 0));
    }
  }

  /** @param {unknown} definition @param {unknown} pathItem */
  addOperation(definition, pathItem) {
    /** @type {Map<string, JSONObject>} An operation's parameter replaces the path's, and keeps its place. */
    const byKey = new Map();
    for (const item of [...listAt(pathItem, "parameters"), ...listAt(definition, "parameters")]) {
      const declared = this.read(item, [], 0).keywords;
      if (textAt(declared, "name") === "") {
        this.isCut = true;
      } else {
        byKey.set(JSON.stringify([declared.name, textAt(declared, "in")]), declared);
      }
    }
    for (const declared of byKey.values()) {
      this.addInput(declared.name, `in ${cut(textAt(declared, "in"))}`, declared);
    }
    const body = valueAt(definition, "requestBody") ?? undefined;
    if (body !== undefined) {
      this.addInput("body", "", this.read(body, [], 0).keywords);
    }
  }

  /** @param {string} name @param {string} location @param {JSONObject} declared */
  addInput(name, location, declared) {
    let { schema } = declared;
    let note = location;
    const mediaTypes = sortedNames(objectAt(declared, "content"));
    if (mediaTypes.length > 0) {
      const hasJSON = (declared.content["application/json"] ?? undefined) !== undefined;
      const mediaType = hasJSON ? "application/json" : mediaTypes[0];
      schema = valueAt(declared, "content", mediaType, "schema");
      note = joinNonEmpty(", ", note, `as ${cut(mediaType)}`);
      this.isCut ||= mediaTypes.length > 1;
    }
    const members = placeOf(cut(name, maxParentNameLength), maxOperationDepth);
    this.addRow(declaredRow(name, note, declared), this.read(schema, [], 0), members);
  }
}

/** @param {string} name @param {string} limits @param {unknown} declared */
function declaredRow(name, limits, declared) {
  const required = valueAt(declared, "required") === true;
  return { name, limits, required, description: textAt(declared, "description") };
}
