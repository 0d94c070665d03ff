package gate

// A lockfile holds an observation as rows, one to a line, so that each line of a diff names its tool.
// A row is [kind, name, pointer, value]. The value is what the JSON Pointer leads to in the definition,
// without the members that have rows of their own. Nothing that can be derived is stored.

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

const (
	// partKind is the kind of the rows of a part itself. The rows of its capabilities follow them.
	partKind = "part"
	// observationKind is the kind of the first row, which says what was observed and by whom.
	observationKind = "observation"
	// factsPointer marks a row with what is known of a capability besides its definition.
	factsPointer = "facts"
)

type object = map[string]any

type row struct {
	kind, name, pointer string
	value               any
}

// ownRows has the paths that get a row of their own. A "*" is any name.
var ownRows = [][]string{
	{"description"}, {"requestBody"}, {"responses", "*"},
	{"inputSchema"}, {"inputSchema", "properties", "*"}, {"inputSchema", "$defs", "*"},
	{"outputSchema"}, {"outputSchema", "properties", "*"}, {"outputSchema", "$defs", "*"},
	{"server", "identity"}, {"server", "instructions"},
	{"document", "value", "components", "*", "*"}, {"document", "value", "paths", "*"},
}

// matchOwnRow reports whether a path gets a row of its own, and whether one below it does.
func matchOwnRow(path []string) (isRow, hasRows bool) {
	matches := func(pattern, token string) bool { return pattern == "*" || pattern == token }
	for _, pattern := range ownRows {
		if len(pattern) >= len(path) && slices.EqualFunc(pattern[:len(path)], path, matches) {
			isRow = isRow || len(pattern) == len(path)
			hasRows = hasRows || len(pattern) > len(path)
		}
	}
	return isRow, hasRows
}

// appendRows appends the rows of a value, which it takes apart.
func appendRows(rows []row, kind, name string, value any) []row {
	var takeApart func(value any, path []string)
	takeApart = func(value any, path []string) {
		members, _ := value.(object)
		for _, member := range slices.Sorted(maps.Keys(members)) {
			inner := members[member]
			at := slices.Concat(path, []string{member})
			isRow, hasRows := matchOwnRow(at)
			if isRow {
				rows = append(rows, row{kind: kind, name: name, pointer: schematree.Pointer(at...), value: inner})
				delete(members, member)
			}
			if hasRows {
				takeApart(inner, at)
			}
		}
	}
	rows = append(rows, row{kind: kind, name: name, value: value})
	takeApart(value, nil)
	return rows
}

// membersOf returns a value as JSON has it, without some members.
func membersOf(value any, omitted ...string) (object, error) {
	data, err := canon.FormatCompact(value)
	if err != nil {
		return nil, err
	}
	decoded, err := canon.Decode(data)
	members, _ := decoded.(object)
	maps.DeleteFunc(members, func(name string, _ any) bool { return slices.Contains(omitted, name) })
	return members, err
}

// rowsOf returns an observation as rows. They are the same in whatever order a server lists things.
func rowsOf(observation *surface.Observation) ([]row, error) {
	outline := *observation
	outline.Inventory = surface.Inventory{}
	head, err := membersOf(outline,
		"inspectedAt", "status", "reason", "conclusive", "protocols", "parts", "capabilities", "consistency", "fingerprints")
	if err != nil {
		return nil, err
	}
	rows := []row{{kind: observationKind, value: head}}

	for _, section := range observation.Sections() {
		part, err := membersOf(section.Part, "id", "digest")
		if err != nil {
			return nil, err
		}
		lists, _ := part["inventories"].([]any)
		for _, list := range lists {
			maps.DeleteFunc(list.(object), func(name string, _ any) bool {
				return name == "count" || name == "pages" || name == "evidence" || name == "complete"
			})
		}
		rows = appendRows(rows, partKind, section.ID, part)

		for _, capability := range section.Capabilities {
			rows, err = appendCapability(rows, capability, section.Name == surface.MCP)
			if err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

func appendCapability(rows []row, capability surface.Capability, isMCP bool) ([]row, error) {
	omitted := []string{"kind", "protocolKey", "part", "digest", "definition"}
	if capability.Evidence == surface.Declared {
		omitted = append(omitted, "evidence")
	}
	if capability.Inventory.TruncatedReason == "" {
		omitted = append(omitted, "inventory")
	}
	if isMCP {
		omitted = append(omitted, "app", "notes")
	}
	facts, err := membersOf(capability, omitted...)
	if err != nil {
		return nil, err
	}

	kind := string(capability.Kind)
	if capability.Definition != nil {
		rows = appendRows(rows, kind, capability.Key, capability.Normal())
	}
	if len(facts) > 0 {
		rows = append(rows, row{kind: kind, name: capability.Key, pointer: factsPointer, value: facts})
	}
	return rows, nil
}

func parseRow(data []byte) (row, error) {
	decoded, err := canon.Decode(data)
	if err != nil {
		return row{}, err
	}
	cells, _ := decoded.([]any)
	isText := func(cell any) bool { _, ok := cell.(string); return ok }
	if len(cells) != 4 || !isText(cells[0]) || !isText(cells[1]) || !isText(cells[2]) {
		return row{}, errors.New("want [kind, name, pointer, value]")
	}
	return row{kind: cells[0].(string), name: cells[1].(string), pointer: cells[2].(string), value: cells[3]}, nil
}

// An assembler puts an observation together from its rows.
type assembler struct {
	observation  object
	parts        []any
	capabilities []any
	// last is the row before, and holder is the part or capability that it belongs to.
	last   row
	holder object
}

func (a *assembler) add(r row) error {
	isNext := r.kind != a.last.kind || r.name != a.last.name
	a.last = r
	members, isObject := r.value.(object)
	switch {
	case a.observation == nil && r.kind == observationKind && isObject:
		a.observation = members
		return nil
	case a.observation == nil:
		return errors.New("want the observation first")
	case isNext && r.kind == partKind && isObject:
		members["id"] = r.name
		a.holder = members
		a.parts = append(a.parts, members)
		return nil
	case r.kind == partKind && !isNext:
		return put(a.holder, r.pointer, r.value)
	case len(a.parts) == 0:
		return errors.New("want a part first")
	case isNext:
		a.holder = object{
			"kind": r.kind, "protocolKey": r.name, "evidence": string(surface.Declared),
			"part": a.parts[len(a.parts)-1].(object)["id"],
		}
		a.capabilities = append(a.capabilities, a.holder)
	}
	if r.pointer == factsPointer {
		maps.Copy(a.holder, members)
		return nil
	}
	return put(a.holder, "/definition"+r.pointer, r.value)
}

// put sets a member that an object, or one within it, does not have yet.
func put(root object, pointer string, value any) error {
	at := jsontext.Pointer(pointer)
	parent, _ := schematree.AtPointer(root, string(at.Parent()))
	members, isObject := parent.(object)
	if _, isSet := members[at.LastToken()]; !at.IsValid() || !isObject || isSet {
		return errors.New("its pointer is not to a new member of an earlier row")
	}
	members[at.LastToken()] = value
	return nil
}

// observationOf undoes [rowsOf]. Its errors begin with the index of a row, or with ":".
func observationOf(rows []jsontext.Value) (*surface.Observation, error) {
	a := new(assembler)
	for i, data := range rows {
		r, err := parseRow(data)
		if err == nil {
			err = a.add(r)
		}
		if err != nil {
			return nil, fmt.Errorf("[%d]: %w", i, err)
		}
	}
	a.observation["parts"] = a.parts
	a.observation["capabilities"] = a.capabilities

	claimed := new(surface.Observation)
	if err := canon.Unmarshal(canon.Encode(a.observation), claimed); err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	observation, err := known.Protocols.Rederive(claimed)
	if err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	observation.Consistency = consistency.Of(observation)
	return observation, nil
}
