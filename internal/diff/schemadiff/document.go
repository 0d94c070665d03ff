package schemadiff

import (
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// A Document holds schemas of JSON Schema 2020-12 that may refer to each other.
type Document struct {
	Root any
	// Resolve returns what a $ref leads to, and its path in the document. The target is nil if the
	// reference leads out of the document, or to nothing.
	Resolve func(ref string) (target any, path []string)
	// IsOpenAPI gives "nullable" its meaning, and makes a keyword that begins with "x-" metadata.
	IsOpenAPI bool
	// Dialect is the URL of the dialect that the document names for its schemas, or "".
	Dialect string

	// unreadable says why no schema of the document can be understood, if that is so.
	unreadable change.Reason
	// formatIsOptional means that the dialect lets a validator ignore "format".
	formatIsOptional bool

	expansions map[nodeID]*expansion
}

// A node is a schema at its path in a document.
type node struct {
	schema any
	path   []string
}

// A nodeID tells one schema object from an equal one elsewhere. It is never ordered or shown.
type nodeID uintptr

func idOf(schema object) nodeID {
	return nodeID(reflect.ValueOf(schema).Pointer())
}

// keywords returns the node's keywords, or nil if the node is no object.
func (n node) keywords() object {
	return as[object](n.schema)
}

func (n node) child(tokens ...string) node {
	schema, _ := schematree.At(n.schema, tokens...)
	return node{schema: schema, path: slices.Concat(n.path, tokens)}
}

// follow returns the target of a node's $ref, if it has one that resolves.
func (d *Document) follow(n node) (node, bool) {
	ref, ok := n.keywords()["$ref"].(string)
	if !ok {
		return node{}, false
	}
	target, path := d.Resolve(ref)
	return node{schema: target, path: path}, target != nil
}

// isText reports whether a keyword is one that a model reads and a validator ignores: an
// annotation, or a keyword that no dialect defines.
func (d *Document) isText(keyword string) bool {
	if d.IsOpenAPI && keyword == "nullable" {
		return false
	}
	return isText(keyword)
}

func isText(keyword string) bool {
	role := schematree.RoleOf(keyword)
	return role == schematree.Annotation || role == schematree.Unknown
}

// isStructural reports whether a keyword only says where schemas are or how they are to be read.
func isStructural(keyword string) bool {
	switch keyword {
	case "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$defs", "definitions":
		return true
	}
	return false
}
