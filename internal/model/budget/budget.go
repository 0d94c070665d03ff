// Package budget bounds what one observation may add to a site: ten times what the
// service sent, and about a megabyte more for a small one. A log never forgets, so
// without a bound one server could fill a registry's host for good.
//
// The inventory is served twice, as an object and in the passport. What is left is
// shared equally between the service's page and the change. A change is served three
// times: as an object, as a JSON file and as a page.
package budget

import "github.com/passport/passport/internal/model/surface"

const (
	// smallReply is the size that any smaller reply counts as.
	smallReply = 128 << 10
	// factor is one short of ten, which leaves room for receipts and a page's own text.
	factor = 9
	// leastSpare is what a page and a change get however large the inventory is.
	leastSpare = 256 << 10
	// maxExpansion is how much a document may grow as its references and aliases are followed.
	maxExpansion = 2

	// These are how many times a site serves an inventory, and a change.
	inventoryCopies = 2
	changeCopies    = 3
)

// SmallFile is the size up to which a file may be laid out for people, whatever it holds.
const SmallFile = 128 << 10

// A Budget is how many bytes each file that follows from an inventory may take.
type Budget struct {
	Page       int
	Comparison int
}

// Of returns the budget of an inventory whose object has storedSize bytes. It follows
// from the log alone, so every build finds the same.
func Of(inventory *surface.Inventory, storedSize int) Budget {
	// The log does not say how large a document was, so it is taken to have expanded fully.
	sent := 0
	for _, section := range inventory.Sections() {
		if section.Name == surface.MCP {
			sent += declaredSize(section)
		} else {
			sent += declaredSize(section) / maxExpansion
		}
	}
	spare := max(factor*max(sent, smallReply)-inventoryCopies*storedSize, leastSpare)
	half := spare / 2
	return Budget{Page: half, Comparison: half / changeCopies}
}

// Fits reports whether an inventory whose object has storedSize bytes may be published.
func Fits(inventory *surface.Inventory, storedSize int) bool {
	declared := 0
	received := 0
	for _, section := range inventory.Sections() {
		size := declaredSize(section)
		declared += size
		if section.Received > 0 {
			received += section.Received
		} else {
			received += size
		}
	}
	if declared > maxExpansion*max(received, smallReply) {
		return false
	}
	return inventoryCopies*storedSize <= factor*max(min(declared, received), smallReply)
}

// declaredSize returns how much of a section is the service's own words.
func declaredSize(section *surface.Section) int {
	server := section.Server
	size := len(section.Document.Value)
	size += len(server.Identity.Value) + len(server.Capabilities.Value) + len(server.Instructions.Value)
	for _, capability := range section.Capabilities {
		size += len(capability.Definition)
		// A definition without a canonical form is kept as escaped bytes, each of which can take four.
		size += len(capability.DefinitionText) / 4
	}
	return size
}
