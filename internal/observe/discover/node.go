package discover

import (
	"net/url"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// Two locations have a meaning of their own. See [surface.Part] for the others.
const (
	namedByUser = ""
	rootPage    = "/"
)

// A node is a part on its way to being read. Its status is empty until then.
type node struct {
	surface.Section

	// url is where the part is fetched. For an inline document it is the URL of the catalog, against
	// which the document's links are resolved.
	url *url.URL
	// inline is the document itself, if it was found decoded inside another.
	inline format.Object
	// inlineHash is the hash of inline as it was found, since reading may change it.
	inlineHash string
	// catalogDepth is the number of catalogs through which the part was reached.
	catalogDepth int
	// reply is held from when the part is fetched until it is read.
	reply reply
}

// hasContent reports whether the node's document is at hand, so that it needs no request.
func (n *node) hasContent() bool {
	return n.inline != nil || n.reply.body != nil
}

// skip records that a declared part is not contacted, and why.
func (n *node) skip(reason error) {
	n.Status = surface.NotFetched
	if n.Name == surface.MCP {
		n.Status = surface.NotProbed
	}
	n.Reason = reason.Error()
}

// setResult gives a node what was read. The node keeps the members that say which part it is.
func (n *node) setResult(section surface.Section) {
	section.ID = n.ID
	section.Name = n.Name
	section.Location = n.Location
	section.DeclaredBy = n.DeclaredBy
	section.DeclaredAs = n.DeclaredAs
	n.Section = section
}

func (n *node) setFailure(failure *surface.Protocol) {
	n.setResult(surface.Section{Part: surface.Part{Protocol: *failure}})
}
