package report

import (
	"cmp"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// An Entry is one change, or the same edit in several entities. A group shows the values of its first.
type Entry struct {
	change.Change
	// Others has the ids of the further entities of a group. It is nil for a single change.
	Others []string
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
	case change.EntityComponent, change.EntityEntry, change.EntityInterface, change.EntityExtension:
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

// ExampleOwner returns the tool or operation that the example is for, or "" if there is only one.
func (e Entry) ExampleOwner() string {
	switch {
	case e.Operations != nil:
		return e.Operations[0]
	case e.Others != nil:
		return e.EntityID
	}
	return ""
}
