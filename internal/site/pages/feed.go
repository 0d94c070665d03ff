package pages

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

const (
	feedFile       = "feed.xml"
	maxFeedEntries = 50
	// maxEntriesPerSubject is how many of one subject's newest entries the registry's feed has.
	maxEntriesPerSubject = 3
	maxFeedTitleLength   = 200
)

// An atomFeed follows RFC 4287, in which an element without a type holds plain text.
type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Notice  string      `xml:"subtitle"`
	Updated string      `xml:"updated"`
	Author  string      `xml:"author>name"`
	Links   []atomLink  `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

type atomEntry struct {
	ID      string   `xml:"id"`
	Title   string   `xml:"title"`
	Updated string   `xml:"updated"`
	Link    atomLink `xml:"link"`
	Summary string   `xml:"summary"`
}

func (r *Renderer) writeRegistryFeed() error {
	return r.writeFeed("", r.config.Name, history.All(r.ledger), nil)
}

func (r *Renderer) writeSubjectFeed(slug string, entries []*ledger.Entry, changes []*loadedChange) error {
	return r.writeFeed(passport.Dir(slug), slug+" · "+r.config.Name, entries, changes)
}

// writeFeed writes the feed of the folder dir, which is "" for the whole registry. Its ids are made
// from the issuer and not the base URL, so that readers see nothing twice when a site moves.
// It reads any change that is not among those that are loaded.
func (r *Renderer) writeFeed(dir, title string, entries []*ledger.Entry, loaded []*loadedChange) error {
	feed := atomFeed{
		ID:      r.ledger.Issuer + "/" + dir + feedFile,
		Title:   text.Visible(title),
		Notice:  passport.Notice,
		Updated: entries[0].ObservedAt,
		Author:  text.Visible(r.config.Name),
		Links: []atomLink{
			{Rel: "self", Href: r.url(dir + feedFile)},
			{Rel: "alternate", Href: r.url(dir)},
		},
	}
	isShared := dir == ""
	for _, entry := range r.selectNews(entries, isShared) {
		item := r.atomEntryOf(entry)
		if countsAsChange(r.ledger, entry) {
			changed, err := r.findOrLoadChange(entry, loaded)
			if err != nil {
				return err
			}
			item.nameChanges(changed)
		}
		feed.Entries = append(feed.Entries, item)
		feed.Updated = max(feed.Updated, entry.ObservedAt)
	}
	return r.writeXML(dir+feedFile, feed)
}

func (r *Renderer) findOrLoadChange(entry *ledger.Entry, loaded []*loadedChange) (*loadedChange, error) {
	i := slices.IndexFunc(loaded, func(c *loadedChange) bool { return c.Entry == entry })
	if i >= 0 {
		return loaded[i], nil
	}
	return r.loadChange(entry)
}

// nameChanges adds the names of what changed to an entry's title, and what happened to them to its summary.
func (e *atomEntry) nameChanges(changed *loadedChange) {
	var named, sentences []string
	hasMore := changed.HasMore
	for _, h := range changed.Highlights {
		var names []string
		for _, item := range h.Names {
			names = append(names, item.Name)
			if !slices.Contains(named, item.Name) {
				named = append(named, item.Name)
			}
		}
		if h.MoreNames > 0 {
			names = append(names, fmt.Sprintf("and %d more", h.MoreNames))
			hasMore = true
		}
		what := joinNonEmpty(" ", h.Noun, strings.Join(names, ", "))
		sentences = append(sentences, fmt.Sprintf("%s: %s: %s.", capitalize(h.Class.Words()), what, h.ShortMessage()))
	}
	if changed.HasMore {
		sentences = append(sentences, "The page has more.")
	}
	e.Summary = text.Visible(joinNonEmpty(" ", append(sentences, e.Summary)...))

	if len(named) > maxHighlightNames || hasMore && len(named) > 0 {
		named = append(named[:min(len(named), maxHighlightNames)], "…")
	}
	if len(named) > 0 {
		e.Title += " (" + text.Visible(strings.Join(named, ", ")) + ")"
	}
}

func (r *Renderer) atomEntryOf(entry *ledger.Entry) atomEntry {
	topic := "keys"
	page := keysPagePath
	description := describe(entry.Receipt)
	if entry.Subject != "" {
		topic = entry.Subject
		page = passport.Dir(entry.Subject) + changePagePath(entry)
		if r.ledger.KeyRevoked(entry.KeyID) {
			description = "signed by a revoked key"
		}
	}
	summary := fmt.Sprintf("Receipt %s, dated %s by the registry's clock.", receipt.Short(entry.ID), day(entry.ObservedAt))
	observation := entry.Observed()
	switch {
	case observation == nil || r.ledger.KeyRevoked(entry.KeyID):
	case !observation.IsNews():
		// The news is that the registry follows the package, and not the old release that it began with.
		description = "now followed by this registry"
	case datingOf(entry).IsPublication:
		summary = "The index says that it was " + datingOf(entry).String() + ". " + summary
	}
	return atomEntry{
		ID:      r.ledger.Issuer + "/log/#" + entry.ID,
		Title:   topic + ": " + text.Visible(cut(description, maxFeedTitleLength)),
		Updated: entry.ObservedAt,
		Link:    atomLink{Rel: "alternate", Href: r.url(page)},
		Summary: summary,
	}
}

// selectNews returns the entries of a feed, newest first.
//
// In a feed that subjects share, none may crowd out the others. Each subject gets its newest few
// entries, and also its newest adverse entry, which its own later changes must not bury. Key events
// belong to no subject, and all are kept.
func (r *Renderer) selectNews(entries []*ledger.Entry, isShared bool) []*ledger.Entry {
	var selected []*ledger.Entry
	countOf := map[string]int{}     // by subject
	hasAdverse := map[string]bool{} // by subject
	for _, entry := range slices.Backward(entries) {
		if len(selected) == maxFeedEntries {
			break
		}
		if !isNews(entry) {
			continue
		}
		isNewestAdverse := r.isAdverse(entry) && !hasAdverse[entry.Subject]
		hasItsShare := isShared && entry.Subject != "" && countOf[entry.Subject] >= maxEntriesPerSubject
		if hasItsShare && !isNewestAdverse {
			continue
		}
		selected = append(selected, entry)
		countOf[entry.Subject]++
		if isNewestAdverse {
			hasAdverse[entry.Subject] = true
		}
	}
	return selected
}

// isNews is false for outcomes, rounds and heads, for observations that saw no change, and for a package's
// old releases. A new release is news even if it lists the same, since its code is new. A package's first
// receipt tells that the registry now follows it.
func isNews(entry *ledger.Entry) bool {
	if isOutcome(entry) || entry.Type == receipt.TypeRound || entry.Type == receipt.TypeHead {
		return false
	}
	observation := entry.Observed()
	if observation != nil && observation.Release != nil {
		return observation.Release.News || observation.Previous == ""
	}
	return observation == nil || observation.Comparison.State != change.Unchanged
}

// isAdverse reports whether an entry takes something back, or is a breaking change, a move or a rejection
// under a key that is not revoked.
func (r *Renderer) isAdverse(entry *ledger.Entry) bool {
	if entry.Type.TakesBack() {
		return true
	}
	if r.ledger.KeyRevoked(entry.KeyID) {
		return false
	}
	switch body := entry.Body.(type) {
	case *receipt.Observation:
		isRepublished := body.Release != nil && body.Release.Event == receipt.EventRepublished
		return body.Comparison.Highest == change.Breaking || body.MovedFrom != nil || isRepublished
	case *receipt.Verification:
		return body.Tier == engine.Rejected
	default:
		return false
	}
}
