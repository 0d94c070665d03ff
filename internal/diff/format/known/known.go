// Package known is the one table of protocols. To add a protocol, write a package that implements
// [format.Format], and give it a line in [Formats]. Package [format] walks through the steps.
package known

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/a2a"
	"github.com/passport/passport/internal/diff/format/ard"
	"github.com/passport/passport/internal/diff/format/openapi"
	"github.com/passport/passport/internal/diff/format/servercard"
	"github.com/passport/passport/internal/diff/format/webmcp"
	"github.com/passport/passport/internal/model/surface"
)

// Formats has every kind of document that is read. Where two could claim a document, the earlier
// one does.
var Formats = []format.Format{
	openapi.Format{},
	ard.Format{},
	a2a.Format{},
	servercard.Format{},
	webmcp.Format{},
}

// Protocols is MCP and the protocol of each format.
var Protocols = vocabularyOf(Formats)

func vocabularyOf(formats []format.Format) surface.Vocabulary {
	terms := surface.Vocabulary{surface.MCPTerm}
	for _, f := range formats {
		terms = append(terms, f.Traits().Term)
	}
	slices.SortFunc(terms, func(a, b surface.Term) int { return cmp.Compare(a.Protocol, b.Protocol) })
	return terms
}

// Types returns what a user may write after --type, as words for a message.
func Types() string {
	types := []string{string(surface.MCP)}
	for _, f := range Formats {
		types = append(types, f.Traits().Type)
	}
	last := len(types) - 1
	return strings.Join(types[:last], ", ") + " or " + types[last]
}

// OfType returns the protocol that a user means by a type. An empty type gives an empty protocol,
// which leaves the choice to the path of the URL or the content of the file.
func OfType(name string) (surface.ProtocolName, error) {
	if name == "" || name == string(surface.MCP) {
		return surface.ProtocolName(name), nil
	}
	f, ok := find(func(traits format.Traits) bool { return traits.Type == name })
	if !ok {
		return "", fmt.Errorf("want %s", Types())
	}
	return f.Traits().Protocol, nil
}

// Named returns the format of a protocol. It returns nil for MCP, and for a protocol that is not known.
func Named(protocol surface.ProtocolName) format.Format {
	f, _ := find(func(traits format.Traits) bool { return traits.Protocol == protocol })
	return f
}

// OfMediaType returns the format that a catalog means by a media type, whatever its parameters.
func OfMediaType(mediaType string) (format.Format, bool) {
	name, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	name = strings.TrimSpace(name)
	return find(func(traits format.Traits) bool { return slices.Contains(traits.MediaTypes, name) })
}

// OfPath returns the format that the lowercase path of a URL has by convention.
func OfPath(path string) (format.Format, bool) {
	return find(func(traits format.Traits) bool { return traits.Paths != nil && traits.Paths.MatchString(path) })
}

// OfDocument returns the format that has one of a document's members as a mark.
func OfDocument(document format.Object) (format.Format, bool) {
	isPresent := func(member string) bool { return document[member] != nil }
	return find(func(traits format.Traits) bool { return slices.ContainsFunc(traits.Marks, isPresent) })
}

// Declarers returns the protocols whose documents can lead to other parts, in the order of [Formats].
func Declarers() []surface.ProtocolName {
	var protocols []surface.ProtocolName
	for _, f := range Formats {
		traits := f.Traits()
		if len(traits.Declares) > 0 {
			protocols = append(protocols, traits.Protocol)
		}
	}
	return protocols
}

// MayDeclare reports whether a document of one protocol can lead to a part of another.
func MayDeclare(declarer, declared surface.ProtocolName) bool {
	f := Named(declarer)
	if f == nil {
		return false
	}
	declares := f.Traits().Declares
	return slices.Contains(declares, declared) || slices.Contains(declares, format.AnyProtocol)
}

// find returns the first format whose traits match.
func find(match func(format.Traits) bool) (format.Format, bool) {
	for _, f := range Formats {
		if match(f.Traits()) {
			return f, true
		}
	}
	return nil, false
}
