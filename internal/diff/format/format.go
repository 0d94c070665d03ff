// Package format defines how a kind of document is found, read and compared, and holds the rules
// that several kinds share. Each subpackage is one format, and package known has the table of them.
// No format touches the network by itself.
//
// # Adding a protocol
//
// A new protocol is one package and one line.
//
//  1. Make a package beside servercard, which is the smallest, with a type that implements [Format].
//     Declare the protocol's [surface.ProtocolName] and its kinds of capability in that package.
//  2. Have Traits say what people call the protocol, and how its documents are found: by a
//     well-known path, by a media type in a catalog, by the path of a URL, or by a member of a file.
//     If its documents link to other parts, say in [Traits.Declares] which.
//  3. Have Read decode the document with [Document.JSON] and check it with [Require]. Sort each list
//     whose order means nothing, or a reordering will count as a change. Make a capability of each
//     thing on offer with [surface.Define], add them with [surface.Section.Add], and give the rest
//     of the document to [Reading.Keep].
//  4. Have Compare call [Diff.Members] for the document and [Diff.List] for each kind of capability.
//     Those two report every difference, with "needs review" for any that they do not know. Add a
//     rule with [Diff.Add] wherever the protocol lets you say more. A new code or reason for such a
//     rule belongs in package change, with the others.
//  5. Add the type to known.Formats.
//
// Discovery, the --type flag, saved observations, comparisons, reports and pages all read that table.
// The test in known/newformat_test.go follows these steps for a toy protocol, and package formattest
// helps to test a real one.
package format

import (
	"fmt"
	"regexp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// A Format is one kind of document.
type Format interface {
	// Traits returns the facts about the format, which never change.
	Traits() Traits
	// Read fails for a document that is invalid, too large ([text.ErrTooLarge]) or of a version that
	// is not read ([ErrVersion]). The error is published, so it names a place in the document and
	// repeats none of its values.
	Read(*Document) (*Reading, error)
	// Compare records what changed between two documents that were read. The sections may come from
	// a saved file, so Compare must trust nothing about their shape.
	Compare(d Diff, old, current *surface.Section)
}

// Traits say what a format is called, and how its documents are found and told from others.
type Traits struct {
	surface.Term
	// Type is what a user writes after --type for such a document.
	Type string
	// WellKnown are the paths that the format's specification reserves. No other path is tried.
	WellKnown []string
	// Paths matches the lowercase path of a URL that is such a document by convention. It may be nil.
	Paths *regexp.Regexp
	// MediaTypes are the types under which a catalog declares such a document, in lowercase.
	MediaTypes []string
	// VersionHeader asks a server for the newest version of the document that the format reads. Its
	// names are in canonical form. It may be nil.
	VersionHeader map[string][]string
	// Marks are members at the top of a document. A local file that has any of them is of this format.
	Marks []string
	// MaxSize bounds a document, in bytes. It is a whole number of MiB.
	MaxSize int

	// Declares has the protocols of the parts that such a document can lead to, or [AnyProtocol]. While
	// the document cannot be read, no part of those protocols is called removed.
	Declares []surface.ProtocolName
	// IsIndex means that such a document only points at other parts, so that one can stand in for another.
	IsIndex bool
}

// AnyProtocol stands for every protocol in [Traits.Declares].
const AnyProtocol surface.ProtocolName = "*"

// A Reading is what a document holds, and what it declares to be elsewhere.
type Reading struct {
	surface.Section
	Links []Link
}

// A Link is a document's declaration of another part. It has either a protocol or a media type,
// and either a URL or an inline document.
type Link struct {
	Protocol  surface.ProtocolName
	MediaType string
	URL       string // as it was written
	Inline    Object
	ID        string // the identifier of the catalog entry, if there is one
}

// Keep sets the document's revision, and what the document holds besides its capabilities.
func (r *Reading) Keep(revision string, document Object) {
	r.Revision = revision
	r.Document = surface.Fact{Evidence: surface.Declared, Value: canon.Encode(document)}
}

// maxNotes is about as many notes as a person would read.
const maxNotes = 50

// Notef adds a note. Past a limit, one last note says that there are more.
func (r *Reading) Notef(format string, args ...any) {
	switch {
	case len(r.Notes) < maxNotes:
		r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
	case len(r.Notes) == maxNotes:
		r.Notes = append(r.Notes, "there is more that is not listed")
	}
}
