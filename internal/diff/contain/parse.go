package contain

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// MaxSize bounds a schema's file, in bytes.
const MaxSize = 16 << 20

// interfaceMembers are members that mark a file as a whole interface. Read as a schema, such a
// file would accept everything, and any two would be called compatible.
var interfaceMembers = []string{"tools", "inputSchema", "schemaVersion", "openapi"}

// Parse reads a schema's file.
func Parse(data []byte) (any, error) {
	if err := canon.CheckDepth(data, canon.MaxDepth); err != nil {
		return nil, err
	}
	doc, err := canon.Decode(data)
	if err != nil {
		return nil, err
	}
	if typeOf(doc) == booleanType {
		return doc, nil
	}
	members, ok := doc.(map[string]any)
	if !ok {
		return nil, errors.New("a schema is an object, true or false")
	}

	for keyword := range members {
		if isConstraint(keyword) {
			return doc, nil
		}
	}
	for _, name := range interfaceMembers {
		if members[name] != nil {
			return nil, fmt.Errorf("it has %q and no keyword, so it is not a bare schema; "+
				"leave out --schema to compare whole interfaces", name)
		}
	}
	return doc, nil
}

// isConstraint reports whether a keyword means anything to a validator.
func isConstraint(keyword string) bool {
	role := schematree.RoleOf(keyword)
	return role != schematree.Unknown && role != schematree.Annotation
}
