// Package ard reads the catalogs of Agentic Resource Discovery, v0.9 and v0.91.
//
// A catalog is a list of entries. Each has an identifier and a media type, and either the URL of a
// resource or the resource itself as "data". A catalog has no capabilities of its own: each resource
// of a known format becomes a part of the service.
package ard

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

const maxEntries = 2000

// validIdentifier also takes "urn:ai:", which earlier drafts had.
var validIdentifier = regexp.MustCompile(`^urn:air?:[a-zA-Z0-9.-]+(:[a-zA-Z0-9._-]+)+$`)

// unorderedMembers are the lists of an entry whose order means nothing.
var unorderedMembers = []string{"tags", "capabilities", "representativeQueries"}

// Format is the [format.Format] of catalogs.
type Format struct{}

var traits = format.Traits{
	Term: surface.Term{
		Protocol: surface.ARD,
		Noun:     "ARD catalog",
	},
	Type:       "ard",
	WellKnown:  []string{"/.well-known/ard.json", "/.well-known/ai-catalog.json"},
	Paths:      regexp.MustCompile(`/(ard|ai-catalog)\.json$`),
	MediaTypes: []string{"application/ai-catalog+json", "application/ard+json"},
	Marks:      []string{"entries"},
	MaxSize:    4 << 20,
	Declares:   []surface.ProtocolName{format.AnyProtocol},
	IsIndex:    true,
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// Read implements [format.Format]. It judges each entry alone, so a faulty entry voids no other.
func (Format) Read(document *format.Document) (*format.Reading, error) {
	catalog, err := document.JSON()
	if err != nil {
		return nil, err
	}
	if err := format.Require(catalog, nil, format.ListMember("entries")); err != nil {
		return nil, err
	}
	entries := format.As[[]any](catalog["entries"])
	if err := format.CheckCount(len(entries), maxEntries, "entries"); err != nil {
		return nil, err
	}

	reading := new(format.Reading)
	for i, item := range entries {
		readEntry(reading, document, item, []string{"entries", strconv.Itoa(i)})
	}
	schematree.Sort(entries)
	reading.Keep(revisionOf(catalog), catalog)
	return reading, nil
}

// revisionOf tells the two versions apart. A catalog of v0.9 gives its "specVersion" as 1.0.
func revisionOf(catalog format.Object) string {
	if catalog["specVersion"] == "1.0" {
		return "0.9"
	}
	return "0.91"
}

// readEntry adds an entry's link to a reading. An entry that says what and where its resource is
// gets followed even if it lacks something else.
func readEntry(reading *format.Reading, document *format.Document, item any, path []string) {
	entry := format.As[format.Object](item)
	for _, name := range unorderedMembers {
		schematree.Sort(entry[name])
	}

	link, err := linkOf(item, path)
	if err != nil {
		reading.Skipped = append(reading.Skipped, canon.Hash(canon.Encode(item)))
		reading.Notef("an entry is invalid, and was not followed: %v", err)
		return
	}
	reading.Links = append(reading.Links, link)

	// An inline document that is read becomes a part of its own, in the form that its format keeps.
	if link.Inline != nil && document.Reads(link.MediaType) {
		delete(entry, "data")
	}
	if err := checkNames(entry, path); err != nil {
		reading.Notef("an entry is invalid: %v", err)
	}
}

func linkOf(item any, path []string) (format.Link, error) {
	if err := format.Require(item, path, format.StringMember("type")); err != nil {
		return format.Link{}, err
	}
	entry := format.As[format.Object](item)
	link := format.Link{
		MediaType: format.As[string](entry["type"]),
		URL:       format.As[string](entry["url"]),
		Inline:    format.As[format.Object](schematree.Clone(entry["data"])),
		ID:        format.As[string](entry["identifier"]),
	}
	hasURL := link.URL != ""
	hasData := link.Inline != nil
	if hasURL == hasData {
		return format.Link{}, fmt.Errorf(`%s: want either "url" or "data"`, canon.Path(path...))
	}
	return link, nil
}

func checkNames(entry format.Object, path []string) error {
	if err := format.Require(entry, path, format.StringMember("identifier"), format.StringMember("displayName")); err != nil {
		return err
	}
	if !validIdentifier.MatchString(format.As[string](entry["identifier"])) {
		return fmt.Errorf("%s: want urn:air:DOMAIN:NAME", canon.Path(format.Extend(path, "identifier")...))
	}
	return nil
}
