package ard

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// Compare implements [format.Format]. It speaks only of the entries, since each resource that they
// lead to is a part with rules of its own.
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	oldCatalog := format.As[format.Object](old.Document.Decoded())
	currentCatalog := format.As[format.Object](current.Document.Decoded())
	d.Members(nil, oldCatalog, currentCatalog, "entries")

	oldEntries := entriesByIdentifier(oldCatalog)
	currentEntries := entriesByIdentifier(currentCatalog)
	for _, id := range change.Names(oldEntries, currentEntries) {
		compareEntry(d.Entity(change.EntityEntry, id), oldEntries[id], currentEntries[id])
	}
}

// compareEntry compares the two sides of an entry, either of which may be nil.
func compareEntry(d format.Diff, old, current format.Object) {
	const reason = change.ReasonDeclarationChanged
	if old == nil {
		d.Add(change.CodeARDEntryAdded, change.Informational, reason, "it is newly in the catalog")
		return
	}
	if current == nil {
		d.Add(change.CodeARDEntryRemoved, change.Indeterminate, reason, "it is no longer in the catalog")
		return
	}

	destination := []string{"url", "type"}
	d.Members(nil, old, current, destination...)
	for _, name := range destination {
		before := change.Member(old, name)
		after := change.Member(current, name)
		if !before.Equal(after) {
			d.Add(change.CodeARDEntryChanged, change.Indeterminate, reason, "it now leads elsewhere").At(name).Show(before, after)
		}
	}
}

// entriesByIdentifier tells an entry by its hash if it has no identifier, or one that is taken.
func entriesByIdentifier(catalog format.Object) map[string]format.Object {
	entries := map[string]format.Object{}
	for _, item := range format.As[[]any](catalog["entries"]) {
		entry, isObject := item.(format.Object)
		if !isObject {
			entry = format.Object{}
		}
		id := format.As[string](entry["identifier"])
		if id == "" || entries[id] != nil {
			id += "#" + canon.Hash(canon.Encode(item))[:12]
		}
		entries[id] = entry
	}
	return entries
}
