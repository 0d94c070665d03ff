// Package known is the one table of protocols. To add a protocol, write a package that
// implements [format.Format], and give it a line in [Formats].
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

// Formats has each one. Where two could claim a document, the earlier does.
var Formats = []format.Format{
	openapi.Format{},
	ard.Format{},
	a2a.Format{},
	servercard.Format{},
	webmcp.Format{},
}

// Protocols is MCP and the protocol of each format.
var Protocols = vocabulary()

func vocabulary() surface.Vocabulary {
	terms := surface.Vocabulary{surface.MCPTerm}
	for _, f := range Formats {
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

// OfType returns the protocol that a user means by a type. No type gives no protocol,
// and the path of the URL then decides.
func OfType(name string) (surface.ProtocolName, error) {
	if name == "" || name == string(surface.MCP) {
		return surface.ProtocolName(name), nil
	}
	f := Find(func(t format.Traits) bool { return t.Type == name })
	if f == nil {
		return "", fmt.Errorf("want %s", Types())
	}
	return f.Traits().Protocol, nil
}

// Find returns the first format whose traits match, or nil.
func Find(match func(format.Traits) bool) format.Format {
	if i := slices.IndexFunc(Formats, func(f format.Format) bool { return match(f.Traits()) }); i >= 0 {
		return Formats[i]
	}
	return nil
}

// Named returns the format of a protocol, or nil.
func Named(protocol surface.ProtocolName) format.Format {
	return Find(func(t format.Traits) bool { return t.Protocol == protocol })
}

// OfMediaType returns the format that a catalog means by a type, or nil.
func OfMediaType(mediaType string) format.Format {
	essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	return Find(func(t format.Traits) bool { return slices.Contains(t.MediaTypes, strings.TrimSpace(essence)) })
}
