package pages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// maxInlineDefinitions is how many bytes of definitions a change page repeats as JSON. Past that, it
// links to the states that have them.
const maxInlineDefinitions = 16 << 10

// A changePage shows what one observation found changed. Its template is change.html.
type changePage struct {
	*receipt.Receipt
	Comparison *change.Comparison
	Entries    []changeEntry
	File       string // the name of the JSON file beside this page
	Previous   string // the JSON file of the change before in the log, relative to the passport, or ""
	KeyRevoked bool
	// From is nil if the observation that this one was compared with does not count.
	From *changeSide
	To   *changeSide
	// Earlier and Later are the neighbouring changes of the same target, or nil.
	Earlier *loadedChange
	Later   *loadedChange
	Usage   string
	// WithoutItems is set once the added and removed capabilities have been left out, to fit the budget.
	WithoutItems bool
	abridgement
}

// A changeSide is one of the two observations that were compared.
type changeSide struct {
	*receipt.Observation
	// Seen is, of the earlier side, the last time that it was seen before the change.
	Seen time.Time
	// Ref names the state on the page of states. It is "" if there is nothing to open.
	Ref string
}

// A changeEntry is one change, or the same edit in several entities.
type changeEntry struct {
	report.Entry
	Anchor string // the id of its element
	// Names has each entity of the entry, if they are capabilities.
	Names []namedItem
	// Items are the capabilities that were added or removed.
	Items []itemView
	// ItemsIn names the state that has their full definitions, if the page leaves those out.
	ItemsIn string
}

// A namedItem is a capability's name, with its anchor on the passport if it is still there.
type namedItem struct {
	Name   string
	Anchor string
}

// writeChangePages writes the page of each change of a service, and returns those changes. The anchors
// are those of the capabilities on its passport.
func (r *Renderer) writeChangePages(
	slug string, states []*stateView, anchors map[itemKey]string, inventories *inventoryReader,
) ([]*loadedChange, error) {
	refs := inOrderOfStates(sitedata.ChangesOf(r.ledger, slug), states)
	changes := make([]*loadedChange, len(refs))
	for i, ref := range refs {
		changes[i] = &loadedChange{Entry: ref.Entry}
	}
	for i, ref := range refs {
		loaded, err := ref.Load()
		if err != nil {
			return nil, err
		}
		entries := report.Group(loaded.Changes)
		changes[i].digest(entries)

		page := r.newChangePage(ref, loaded, states)
		page.Earlier, page.Later = r.neighboursOf(changes, i)
		page.Entries = changeEntries(entries, anchors)
		if err := page.addWholeItems(inventories); err != nil {
			return nil, err
		}
		v := view{
			Title:       "A change to " + slug,
			Description: fmt.Sprintf("%s: %s.", capitalize(datingOf(ref.Entry).String()), loaded.Summary),
			Subject:     slug,
			Page:        page,
		}
		if err := r.writePage(pageOfJSON(sitedata.ChangeFile(ref.Receipt)), "change.html", v); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// inOrderOfStates puts the changes of a package in the order of its releases, and leaves any others in
// the log's order, ahead of them.
func inOrderOfStates(refs []sitedata.ChangeRef, states []*stateView) []sitedata.ChangeRef {
	rank := map[string]int{} // by receipt id
	for i, state := range states {
		for _, entry := range state.entries {
			if state.Observation.Package != nil && !state.OfEarlierTarget {
				rank[entry.ID] = i + 1
			}
		}
	}
	slices.SortStableFunc(refs, func(a, b sitedata.ChangeRef) int { return cmp.Compare(rank[a.ID], rank[b.ID]) })
	return refs
}

// neighboursOf passes over outages and whatever a revoked key signed, and stops at a move.
func (r *Renderer) neighboursOf(changes []*loadedChange, i int) (earlier, later *loadedChange) {
	nearest := func(step int) *loadedChange {
		for j := i + step; j >= 0 && j < len(changes); j += step {
			if !changes[j].Observed().IsOf(changes[i].Observed().Target) {
				return nil
			}
			if countsAsChange(r.ledger, changes[j].Entry) {
				return changes[j]
			}
		}
		return nil
	}
	return nearest(-1), nearest(1)
}

func (r *Renderer) newChangePage(ref sitedata.ChangeRef, loaded *sitedata.Change, states []*stateView) *changePage {
	page := &changePage{
		Receipt:     ref.Receipt,
		Comparison:  loaded.Comparison,
		File:        path.Base(sitedata.ChangeFile(ref.Receipt)),
		Previous:    string(ref.Previous),
		KeyRevoked:  r.ledger.KeyRevoked(ref.KeyID),
		To:          sideOf(ref.Entry, ref.Time(), states),
		abridgement: abridgement{budget: max(loaded.StoredSize, 2*budget.SmallFile)},
	}
	for _, base := range history.Of(r.ledger, ref.Subject) {
		if base.ID == string(ref.Observed().ComparedWith) && !r.ledger.KeyRevoked(base.KeyID) {
			page.From = sideOf(base, lastSeenBefore(base, ref.Time()), states)
		}
	}
	if page.From != nil && page.From.Ref != "" && page.To.Ref != "" {
		page.Usage = r.diffCommands(ref.Subject, page.From.Ref, page.To.Ref)
	}
	return page
}

func sideOf(entry *ledger.Entry, seen time.Time, states []*stateView) *changeSide {
	side := &changeSide{Observation: entry.Observed(), Seen: seen}
	i := slices.IndexFunc(states, func(s *stateView) bool { return s.has(entry.ID) })
	if i >= 0 && len(states) > 1 && side.HasInventory() {
		side.Ref = states[i].Ref()
	}
	return side
}

// lastSeenBefore passes over a round that confirmed an observation after another had superseded it.
func lastSeenBefore(entry *ledger.Entry, limit time.Time) time.Time {
	seen := history.LastSeen(entry)
	if seen.After(limit) {
		return entry.Time()
	}
	return seen
}

func changeEntries(entries []report.Entry, anchors map[itemKey]string) []changeEntry {
	views := make([]changeEntry, len(entries))
	for i, entry := range entries {
		views[i] = changeEntry{Entry: entry, Anchor: entryAnchor(i)}
		for _, key := range keysOf(entry) {
			views[i].Names = append(views[i].Names, namedItem{Name: key.Key, Anchor: anchors[key]})
		}
	}
	return views
}

func entryAnchor(index int) string {
	return "change-" + strconv.Itoa(index+1)
}

// keysOf returns the capabilities of an entry. It returns nothing for any other kind of entity.
func keysOf(entry report.Entry) []itemKey {
	if entry.EntityKind != change.EntityCapability {
		return nil
	}
	var keys []itemKey
	for _, name := range append([]string{entry.EntityID}, entry.Others...) {
		keys = append(keys, itemKey{Part: partOf(entry.Part, entry.Kind), Kind: entry.Kind, Key: name})
	}
	return keys
}

// partOf returns the id of a change's part. A change leaves out the part that the operator named, whose
// id is its protocol, as the start of a capability's kind is.
func partOf(id string, kind surface.CapabilityKind) string {
	protocol, _, _ := strings.Cut(string(kind), ".")
	return cmp.Or(id, protocol)
}

// addWholeItems finds each capability that was added or removed in the inventory that has it.
func (p *changePage) addWholeItems(inventories *inventoryReader) error {
	finders := map[*changeSide]*itemFinder{}
	definitions := 0
	for i := range p.Entries {
		entry := &p.Entries[i]
		side := p.sideWith(entry.Entry)
		if side == nil || !side.HasInventory() {
			continue
		}
		if finders[side] == nil {
			finder, err := inventories.finder(side.Observation)
			if err != nil {
				return err
			}
			finders[side] = finder
		}
		for _, key := range keysOf(entry.Entry) {
			item, found := finders[side].view(key)
			if !found {
				continue
			}
			definitions += len(item.Definition) + len(item.DefinitionText)
			if definitions > maxInlineDefinitions {
				item.Definition = nil
				item.DefinitionText = ""
				entry.ItemsIn = side.Ref
			}
			entry.Items = append(entry.Items, item)
		}
	}
	return nil
}

// sideWith returns the side that has the capabilities which an entry adds or removes, or nil.
func (p *changePage) sideWith(entry report.Entry) *changeSide {
	switch {
	case entry.EntityKind != change.EntityCapability:
		return nil
	case entry.Code == change.CodeCapabilityAdded, entry.Code == change.CodeOpenAPIOperationAdded:
		return p.To
	case entry.Code == change.CodeCapabilityRemoved, entry.Code == change.CodeOpenAPIOperationRemoved:
		return p.From
	default:
		return nil
	}
}

// IsProse reports whether the entry is best read as a diff of words. Any other is shown as its two values.
func (e changeEntry) IsProse() bool {
	isText := func(value json.RawMessage) bool { return len(value) == 0 || value[0] == '"' }
	hasWords := slices.Contains(e.Before, ' ') || slices.Contains(e.After, ' ')
	return e.WordDiff != nil && isText(e.Before) && isText(e.After) && hasWords && e.Reason != change.ReasonDefaultChanged
}

// abridge first leaves out the whole capabilities. After that, each call halves the lists.
func (p *changePage) abridge() {
	hasItems := func(entry changeEntry) bool { return entry.Items != nil }
	if slices.ContainsFunc(p.Entries, hasItems) {
		p.WithoutItems = true
		for i := range p.Entries {
			p.Entries[i].Items = nil
		}
		return
	}
	p.halveLists(func(limit *rowLimit) {
		p.Entries = firstRows(limit, p.Entries)
		for i := range p.Entries {
			entry := &p.Entries[i]
			entry.Names = firstRows(limit, entry.Names)
			// A word diff is dropped and not cut, because its start would read as all of it.
			if len(firstRows(limit, entry.WordDiff)) < len(entry.WordDiff) {
				entry.WordDiff = nil
			}
		}
	})
}

// changePagePath returns the path of an entry's change page, relative to its subject's folder.
// It returns "" for an entry that records no changes.
func changePagePath(entry *ledger.Entry) string {
	observation := entry.Observed()
	if observation == nil || observation.ChangesHash == "" {
		return ""
	}
	return passport.ChangePath(entry.Receipt) + ".html"
}
