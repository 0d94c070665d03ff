package format

import (
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Diff records the changes to one entity, such as a document or one of its operations. A Diff is
// passed by value, and all its copies append to one list.
type Diff struct {
	*schemadiff.Judge
	Protocols surface.Vocabulary
	Changes   *[]change.Change
	// About names the entity and the part that holds it. Each recorded change starts as a copy of it.
	About change.Change
}

// Entity returns a Diff for another entity in the same part.
func (d Diff) Entity(kind change.EntityKind, id string) Diff {
	d.About = change.Change{EntityKind: kind, EntityID: id, Part: d.About.Part}
	return d
}

// Capability returns a Diff for a capability in the same part.
func (d Diff) Capability(kind surface.CapabilityKind, key string) Diff {
	d = d.Entity(change.EntityCapability, key)
	d.About.Kind = kind
	return d
}

// Add records a change. The caller may fill in the result, but only until the next change is
// recorded, because the list may then move in memory.
func (d Diff) Add(code change.Code, class change.Class, reason change.Reason, message string) *change.Change {
	c := d.About
	c.Code = code
	c.Class = class
	c.Reason = reason
	c.Message = message
	*d.Changes = append(*d.Changes, c)
	return &(*d.Changes)[len(*d.Changes)-1]
}

// Schema records what the judge found in the schema at some path of the entity.
func (d Diff) Schema(code change.Code, path []string, found []change.Change) {
	for _, c := range found {
		c.Code = code
		c.Path = canon.Path(path...) + strings.TrimPrefix(c.Path, "$")
		c.EntityKind = d.About.EntityKind
		c.EntityID = d.About.EntityID
		c.Kind = d.About.Kind
		c.Part = d.About.Part
		*d.Changes = append(*d.Changes, c)
	}
}
