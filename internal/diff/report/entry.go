package report

import (
	"cmp"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// minGroupSize is the least number of like changes that are shown as one entry.
const minGroupSize = 6

// An Entry is one change, or many that differ only in the entity that they happened to.
type Entry struct {
	change.Change
	// Others has the ids of the further entities of a group. It is nil for a single change.
	Others []string
}

// A groupKey is all that the changes of one group have in common.
type groupKey struct {
	code       change.Code
	class      change.Class
	reason     change.Reason
	entityKind change.EntityKind
	kind       surface.CapabilityKind

	part, path, renamedTo  string
	before, after, example string
}

func groupKeyOf(c change.Change) groupKey {
	return groupKey{
		code:       c.Code,
		class:      c.Class,
		reason:     c.Reason,
		entityKind: c.EntityKind,
		kind:       c.Kind,
		part:       c.Part,
		path:       c.Path,
		renamedTo:  c.RenamedTo,
		before:     string(c.Before),
		after:      string(c.After),
		example:    string(c.Example),
	}
}

// Group gathers like changes, as when a release removes a hundred resources. A group stands where
// its first change stood.
func Group(changes []change.Change) []Entry {
	sizes := map[groupKey]int{}
	for _, c := range changes {
		sizes[groupKeyOf(c)]++
	}

	var entries []Entry
	groupIndexes := map[groupKey]int{}
	for _, c := range changes {
		key := groupKeyOf(c)
		if i, ok := groupIndexes[key]; ok {
			entries[i].Others = append(entries[i].Others, c.EntityID)
			continue
		}
		if sizes[key] >= minGroupSize {
			groupIndexes[key] = len(entries)
		}
		entries = append(entries, Entry{Change: c})
	}
	return entries
}

// Noun says what kind of thing changed, as in "tool", or for a group how many, as in "7 tools".
func (e Entry) Noun() string {
	noun := e.singularNoun()
	if e.Others == nil {
		return noun
	}
	counted := text.Count(len(e.Others)+1, noun)
	return strings.Replace(counted, "entrys", "entries", 1)
}

func (e Entry) singularNoun() string {
	switch {
	case e.Kind != "":
		return known.Protocols.CapabilityNoun(e.Kind)
	case e.isItemOfDocument(), e.EntityKind == change.EntityService:
		return string(e.EntityKind)
	case e.EntityKind == change.EntityConsistency:
		return "finding"
	case e.EntityKind == change.EntityInventory:
		return "list"
	}

	// What changed is a part, whose id begins with the name of its protocol.
	name, _, _ := strings.Cut(cmp.Or(e.Part, e.EntityID), " ")
	protocol := surface.ProtocolName(name)
	if protocol == surface.MCP || e.EntityKind == change.EntityEndpoint {
		return "server"
	}
	return known.Protocols.PartNoun(protocol)
}

// isItemOfDocument reports whether what changed is one of several things that a document names,
// other than a capability.
func (e Entry) isItemOfDocument() bool {
	switch e.EntityKind {
	case change.EntityEntry, change.EntityInterface, change.EntityExtension:
		return true
	default:
		return false
	}
}

// Name says which one changed. It is "" if the noun says enough.
func (e Entry) Name() string {
	switch {
	case e.Others != nil:
		return ""
	case e.Kind != "", e.isItemOfDocument():
		return e.EntityID
	case e.Part == e.EntityID:
		_, location, _ := strings.Cut(e.Part, " ")
		return location
	default:
		return ""
	}
}

// Within returns the id of the part that holds what changed, or "" if that needs no saying.
func (e Entry) Within() string {
	if e.Part == e.EntityID {
		return ""
	}
	return e.Part
}

// ExampleMeaning says which side accepts the example, as the rest of a sentence about it.
func (e Entry) ExampleMeaning() string {
	if e.Direction == change.Output {
		return "may now be returned, and was not valid before"
	}
	return "was accepted, and is now refused"
}
