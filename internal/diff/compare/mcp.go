package compare

import (
	"fmt"
	"reflect"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// compareServer compares what an MCP server lists, and what it says of itself.
func (c *comparer) compareServer(d format.Diff, old, current *surface.Section) {
	changesBefore := len(c.changes)
	for _, list := range surface.MCPLists {
		d.List(format.List{Kind: list.Name, Both: compareCapability, Parameters: parameterNames}, old, current)
	}
	if len(c.changes) > changesBefore && current.Status == surface.Valid {
		c.noteUnchangedVersion(old, current)
	}

	compareInstructions(d, old.Server, current.Server)
	compareIdentity(d, old.Server, current.Server)
	d.Features(old.Server.Capabilities.Decoded(), current.Server.Capabilities.Decoded())
}

// noteUnchangedVersion adds a note if a server whose lists changed declares the same version.
func (c *comparer) noteUnchangedVersion(old, current *surface.Section) {
	before, declared := schematree.At(old.Server.Identity.Decoded(), "version")
	after, _ := schematree.At(current.Server.Identity.Decoded(), "version")
	if !declared || !reflect.DeepEqual(before, after) {
		return
	}
	subject := "the interface"
	if current.Location != "" {
		subject += " of the " + known.Protocols.Title(current.Part)
	}
	message := fmt.Sprintf("%s changed, and its declared version is still %.200s", subject, canon.Encode(after))
	c.addNote(change.NoteVersionUnchanged, message)
}

func compareInstructions(d format.Diff, old, current surface.Server) {
	before := factValue(old.Instructions)
	after := factValue(current.Instructions)
	if before.Equal(after) {
		return
	}
	added := d.Add(change.CodeServerInstructionsChanged, change.Indeterminate, change.ReasonInstructionsChanged,
		"its instructions to models changed")
	added.At("instructions").Show(before, after)
}

// factValue returns a fact as one side of a change. A fact with no value is absent.
func factValue(fact surface.Fact) change.Value {
	value := fact.Decoded()
	return change.Value{V: value, Present: value != nil}
}

// compareIdentity compares the members of "serverInfo".
func compareIdentity(d format.Diff, old, current surface.Server) {
	report := func(path []string, before, after change.Value) {
		class := change.Informational
		if path[len(path)-1] == "description" {
			class = change.Indeterminate // A model may read it.
		}
		added := d.Add(change.CodeIdentityAssertionChanged, class, change.ReasonDeclaredIdentityChanged,
			"what it declares of itself changed")
		added.At(path...).Show(before, after)
	}
	change.EachMember(old.Identity.Decoded(), current.Identity.Decoded(), []string{"serverInfo"}, 1, report)
}
