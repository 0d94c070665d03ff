// Package all is the table of formats.
package all

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/format"
	"github.com/passport/passport/internal/format/a2a"
	"github.com/passport/passport/internal/format/ard"
	"github.com/passport/passport/internal/format/openapi"
	"github.com/passport/passport/internal/format/servercard"
	"github.com/passport/passport/internal/format/webmcp"
)

// Formats has each one. Where two could claim a document, the earlier does.
var Formats = []format.Format{openapi.Format{}, ard.Format{}, a2a.Format{}, servercard.Format{}, webmcp.Format{}}

// Find returns the first format whose traits match, or nil.
func Find(match func(format.Traits) bool) format.Format {
	if i := slices.IndexFunc(Formats, func(f format.Format) bool { return match(f.Traits()) }); i >= 0 {
		return Formats[i]
	}
	return nil
}

// Named returns the format of a protocol, or nil.
func Named(protocol string) format.Format {
	return Find(func(t format.Traits) bool { return t.Protocol == protocol })
}

// OfMediaType returns the format that a catalog means by a type, or nil.
func OfMediaType(mediaType string) format.Format {
	essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	return Find(func(t format.Traits) bool { return slices.Contains(t.MediaTypes, strings.TrimSpace(essence)) })
}
