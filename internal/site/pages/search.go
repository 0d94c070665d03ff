package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

const (
	searchIndexFile = "search/index.json"
	// fullSearchFile is the size at which a file of the index is closed. A browser searches each file as
	// soon as it has come.
	fullSearchFile = 1 << 20

	// A description is searched up to maxSearchedDescription characters. The descriptions of one service
	// share maxSearchedText, so that no service can make every reader's search slow.
	maxSearchedDescription = 2000
	maxSearchedText        = 128 << 10
	maxSearchedName        = 200
	maxSearchedItems       = 5000
)

// A searchEntry is what the front page can find of one service, beyond its row in search.json.
type searchEntry struct {
	Slug string `json:"slug"`
	// Names are what the service calls itself.
	Names string `json:"names"`
	// Items has each capability's place, name, first hint and description. The place is "#" and the anchor,
	// or only the anchor's start, such as "tool", if the rest follows from the name.
	Items [][4]string `json:"items"`
}

// A searchIndex gathers the entries as the subjects' pages are written, so that each inventory is read once.
type searchIndex struct {
	mu      sync.Mutex
	entries []encodedSearchEntry
}

type encodedSearchEntry struct {
	slug string
	data []byte
}

func (index *searchIndex) add(slug string, parts []partView) error {
	var names []string
	var items []itemView
	for _, part := range parts {
		names = append(names, part.ownNames()...)
		for _, list := range part.Shown {
			items = append(items, list.Items...)
		}
	}
	if len(names) == 0 && len(items) == 0 {
		return nil
	}

	entry := searchEntry{Slug: slug, Names: cut(strings.Join(slices.Compact(names), " · "), maxSearchedName)}
	items = items[:min(len(items), maxSearchedItems)]
	for _, item := range items {
		limit := min(maxSearchedDescription, maxSearchedText/len(items))
		row := [4]string{anchorStart(item.Kind), cut(item.Key, maxSearchedName), "", cut(cmp.Or(item.Description, item.Title), limit)}
		if plainAnchor(row[0], row[1]) != item.Anchor {
			row[0] = "#" + item.Anchor
		}
		if len(item.Hints) > 0 {
			row[2] = item.Hints[0].Words
		}
		entry.Items = append(entry.Items, row)
	}
	data, err := canon.Marshal(entry)
	if err != nil {
		return err
	}

	index.mu.Lock()
	defer index.mu.Unlock()
	index.entries = append(index.entries, encodedSearchEntry{slug: slug, data: data})
	return nil
}

// ownNames returns what a server or a document calls itself.
func (part *partView) ownNames() []string {
	identity := part.Server.Identity.Decoded()
	names := []string{schematree.Text(identity, "title"), schematree.Text(identity, "name")}
	for _, row := range part.Says {
		if row[0] == "Name" {
			names = append(names, row[1])
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// WriteSearchIndex writes the files that the front page searches for tools. It must be called after
// every subject has been written.
func (r *Renderer) WriteSearchIndex() error {
	entries := r.searchIndex.entries
	slices.SortFunc(entries, func(a, b encodedSearchEntry) int { return strings.Compare(a.slug, b.slug) })

	var names []string
	file := []byte("[")
	for i, entry := range entries {
		file = append(file, entry.data...)
		if len(file) < fullSearchFile && i < len(entries)-1 {
			file = append(file, ",\n"...)
			continue
		}
		name := fmt.Sprintf("search/%d.json", len(names)+1)
		if err := r.out.WriteBytes(name, append(file, "]\n"...)); err != nil {
			return err
		}
		names = append(names, name)
		file = []byte("[")
	}
	return r.out.WriteJSON(searchIndexFile, names)
}
