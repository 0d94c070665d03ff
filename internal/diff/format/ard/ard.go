// Package ard reads the catalogs of Agentic Resource Discovery, v0.9 and v0.91.
package ard

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

const maxEntries = 2000

// Format is the [format.Format].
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
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// Earlier drafts had "urn:ai:".
var identifier = regexp.MustCompile(`^urn:air?:[a-zA-Z0-9.-]+(:[a-zA-Z0-9._-]+)+$`)

// Read judges each entry alone. One that says what and where its resource is gets
// followed even if it lacks something else.
func (Format) Read(doc *format.Document) (*format.Reading, error) {
	catalog, err := doc.Object(false)
	entries := format.As[[]any](catalog["entries"])
	if err = cmp.Or(err, format.Need(catalog, nil, "entries[]"), format.TooMany(len(entries), maxEntries, "entries")); err != nil {
		return nil, err
	}
	r := new(format.Reading)
	for i, item := range entries {
		entry, at := format.As[format.Object](item), []string{"entries", strconv.Itoa(i)}
		for _, unordered := range []string{"tags", "capabilities", "representativeQueries"} {
			schematree.Sort(entry[unordered])
		}
		link := format.Link{MediaType: format.As[string](entry["type"]), URL: format.As[string](entry["url"]), ID: format.As[string](entry["identifier"])}
		link.Inline = format.As[format.Object](schematree.Clone(entry["data"]))
		err := format.Need(item, at, "type")
		if err == nil && (link.URL == "") == (link.Inline == nil) {
			err = errors.New(canon.Path(at...) + `: want either "url" or "data"`)
		}
		if err != nil {
			r.Skipped = append(r.Skipped, canon.Hash(canon.Encode(item)))
			r.Notef("an entry is invalid, and was not followed: %v", err)
			continue
		}
		// A document that is read becomes a part of its own, in the form that its format keeps.
		if r.Links = append(r.Links, link); link.Inline != nil && doc.Reads(link.MediaType) {
			delete(entry, "data")
		}
		if err := format.Need(item, at, "identifier", "displayName"); err != nil {
			r.Notef("an entry is invalid: %v", err)
		} else if !identifier.MatchString(link.ID) {
			r.Notef("an entry is invalid: %s: want urn:air:DOMAIN:NAME", canon.Path(append(at, "identifier")...))
		}
	}
	schematree.Sort(entries)
	if r.Keep("0.91", catalog); catalog["specVersion"] == "1.0" {
		r.Revision = "0.9"
	}
	return r, nil
}

// Compare speaks of the entries. What they lead to has rules of its own.
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	before, after := format.As[format.Object](old.Document.Decoded()), format.As[format.Object](current.Document.Decoded())
	d.Members(nil, before, after, "entries")
	a, b := byIdentifier(before), byIdentifier(after)
	for _, id := range change.Names(a, b) {
		switch about := d.Entity(change.EntityEntry, id); {
		case a[id] == nil:
			about.Add(change.CodeARDEntryAdded, change.Informational, change.ReasonDeclarationChanged, "it is newly in the catalog")
		case b[id] == nil:
			about.Add(change.CodeARDEntryRemoved, change.Indeterminate, change.ReasonDeclarationChanged, "it is no longer in the catalog")
		default:
			about.Members(nil, a[id], b[id], "url", "type")
			for _, name := range []string{"url", "type"} {
				if x, y := change.Member(a[id], name), change.Member(b[id], name); !x.Equal(y) {
					about.Add(change.CodeARDEntryChanged, change.Indeterminate, change.ReasonDeclarationChanged, "it now leads elsewhere").At(name).Show(x, y)
				}
			}
		}
	}
}

func byIdentifier(catalog format.Object) map[string]format.Object {
	all := map[string]format.Object{}
	for _, item := range format.As[[]any](catalog["entries"]) {
		entry, isObject := item.(format.Object)
		id := format.As[string](entry["identifier"])
		if id == "" || all[id] != nil {
			id += "#" + canon.Hash(canon.Encode(item))[:12]
		}
		if all[id] = entry; !isObject {
			all[id] = format.Object{}
		}
	}
	return all
}
