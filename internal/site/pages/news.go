package pages

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

const (
	// maxNewsItems is how many breaks the front page lists, and how many other changes.
	maxNewsItems = 6
	// A line of news has at most this many highlights, and each of those this many names.
	maxHighlights        = 3
	maxHighlightNames    = 4
	maxNewsNameLength    = 60 // in characters
	maxNewsMessageLength = 120
)

// A dating says when a change happened, as far as that is known.
type dating struct {
	// At is "" for an old release whose index gives no date.
	At string
	// IsPublication is set if At is the index's word, and not the time of an observation.
	IsPublication bool
}

// datingOf dates a release by its publication, since the day on which a registry first looked at it
// says nothing about the release. Only news of a release that was seen before, such as newer
// dependencies, is dated by its observation.
func datingOf(entry *ledger.Entry) dating {
	o := entry.Observed()
	if o.Release == nil || o.IsNews() && o.Release.Event != receipt.EventRelease {
		return dating{At: entry.ObservedAt}
	}
	published, err := canon.ParseTime(string(o.Package.PublishedAt))
	switch {
	case err == nil && !published.After(entry.Time()):
		return dating{At: string(o.Package.PublishedAt), IsPublication: true}
	case o.IsNews():
		return dating{At: entry.ObservedAt}
	default:
		return dating{IsPublication: true}
	}
}

// String returns words such as "published on 2026-01-02".
func (d dating) String() string {
	switch {
	case d.At == "":
		return "published on an unknown day"
	case d.IsPublication:
		return "published on " + day(d.At)
	default:
		return "observed on " + day(d.At)
	}
}

// countsAsChange is false for an outage, and for whatever a revoked key signed.
func countsAsChange(l *ledger.Ledger, entry *ledger.Entry) bool {
	o := entry.Observed()
	return o != nil && o.ChangesHash != "" && o.Conclusive && !l.KeyRevoked(entry.KeyID)
}

func isBreak(entry *ledger.Entry) bool {
	return entry.Observed().Comparison.Highest == change.Breaking
}

// datedChanges returns the changes of a service's present target, oldest first by their [dating].
func datedChanges(l *ledger.Ledger, slug string) []*ledger.Entry {
	target := l.Standing(slug).Latest.Observed().Target
	atTarget := history.OfTarget(l, slug, target)
	var changes []*ledger.Entry
	for _, entry := range history.Of(l, slug) {
		isSinceMove := len(atTarget) > 0 && entry.Index >= atTarget[0].Index
		if isSinceMove && countsAsChange(l, entry) && entry.Observed().IsOf(target) {
			changes = append(changes, entry)
		}
	}
	slices.SortStableFunc(changes, compareDatings)
	return changes
}

func compareDatings(a, b *ledger.Entry) int {
	return cmp.Or(strings.Compare(datingOf(a).At, datingOf(b).At), cmp.Compare(a.Index, b.Index))
}

// A loadedChange is an observation that has changes, with the little of them that news and feeds tell.
type loadedChange struct {
	*ledger.Entry
	// Highlights are the first few, in the order of the change's page.
	Highlights []highlight
	// HasMore is set if the page has other entries.
	HasMore bool
	// reached has the capabilities that changed. An operation can change through a component that it
	// refers to, and keep its digest.
	reached map[itemKey]bool
}

// A highlight is what happened to some entities of one kind, such as "removed" to two tools.
type highlight struct {
	Class   change.Class
	Noun    string
	Message string
	// Property is the one that changed, if that is the same in all the entities.
	Property string
	Names    []namedItem // Each anchor is that of an entry on the change's page.
	// MoreNames counts those that are left out.
	MoreNames int
	Anchor    string // of the first entry

	seen map[string]bool
}

// Page is the path of the change's page, relative to the passport.
func (c *loadedChange) Page() string {
	return changePagePath(c.Entry)
}

// Dating says when the change happened.
func (c *loadedChange) Dating() dating {
	return datingOf(c.Entry)
}

// digest gathers the entries that say the same of different entities.
func (c *loadedChange) digest(entries []report.Entry) {
	c.reached = map[itemKey]bool{}
	for i, entry := range entries {
		for _, key := range keysOf(entry) {
			c.reached[key] = true
		}
		for _, operation := range entry.Operations {
			c.reached[operationKey(entry.Part, operation)] = true
		}
		next := highlight{
			Class:    entry.Class,
			Noun:     nounOf(entry),
			Message:  entry.Message,
			Property: propertyOf(entry),
			Anchor:   entryAnchor(i),
		}
		at := slices.IndexFunc(c.Highlights, next.saysTheSame)
		if at < 0 && len(c.Highlights) == maxHighlights {
			c.HasMore = true
			continue
		}
		if at < 0 {
			at = len(c.Highlights)
			next.seen = map[string]bool{}
			c.Highlights = append(c.Highlights, next)
		}
		if c.Highlights[at].Property != next.Property {
			c.Highlights[at].Property = ""
		}
		c.Highlights[at].addNames(namesOf(entry), entryAnchor(i))
	}
}

// Leading returns the highlights that the front page shows: a break's breaks, and of any other change
// those that are more than informational, if there are such.
func (c *loadedChange) Leading() []highlight {
	highest := c.Observed().Comparison.Highest
	return slices.DeleteFunc(slices.Clone(c.Highlights), func(h highlight) bool {
		return h.Class != highest && (highest == change.Breaking || h.Class == change.Informational)
	})
}

var propertyInPath = regexp.MustCompile(`\.properties(?:\.([\w$-]+)|\["([^"\\]+)"\])`)

// propertyOf names the innermost property that an entry is about, or returns "".
func propertyOf(entry report.Entry) string {
	if strings.HasSuffix(entry.Path, ".required") {
		// The values of such a change are the name that became required, or ceased to be.
		var name string
		_ = canon.Unmarshal(slices.Concat(entry.Before, entry.After), &name) // Any other values name nothing.
		return cut(name, maxNewsNameLength)
	}
	matches := propertyInPath.FindAllStringSubmatch(entry.Path, -1)
	if len(matches) == 0 {
		return ""
	}
	last := matches[len(matches)-1]
	return cut(last[1]+last[2], maxNewsNameLength)
}

// ShortMessage is the start of the message, which may quote the service at any length.
func (h highlight) ShortMessage() string {
	return cut(h.Message, maxNewsMessageLength)
}

func (h highlight) saysTheSame(other highlight) bool {
	return h.Class == other.Class && h.Noun == other.Noun && h.Message == other.Message
}

func (h *highlight) addNames(names []string, anchor string) {
	for _, name := range names {
		if h.seen[name] {
			continue
		}
		h.seen[name] = true
		if len(h.Names) == maxHighlightNames {
			h.MoreNames++
			continue
		}
		h.Names = append(h.Names, namedItem{Name: cut(name, maxNewsNameLength), Anchor: anchor})
	}
}

// nounOf returns the singular noun of an entry's entities.
func nounOf(entry report.Entry) string {
	if entry.Kind != "" {
		return known.Protocols.CapabilityNoun(entry.Kind)
	}
	return report.Entry{Change: entry.Change}.Noun()
}

func namesOf(entry report.Entry) []string {
	if (report.Entry{Change: entry.Change}).Name() == "" {
		return nil
	}
	if entry.Others == nil {
		return []string{entry.Name()}
	}
	return append([]string{entry.EntityID}, entry.Others...)
}

// loadChange reads the comparison of an observation that has changes.
func (r *Renderer) loadChange(entry *ledger.Entry) (*loadedChange, error) {
	refs := sitedata.ChangesOf(r.ledger, entry.Subject)
	i := slices.IndexFunc(refs, func(ref sitedata.ChangeRef) bool { return ref.Entry == entry })
	comparison, err := refs[i].Load()
	if err != nil {
		return nil, err
	}
	loaded := &loadedChange{Entry: entry}
	loaded.digest(report.Group(comparison.Changes))
	return loaded, nil
}

// news is what the front page leads with. A service has at most one change in each list, so that none
// crowds out the others, and its newest break stays whatever came after it.
type news struct {
	Breaks []*loadedChange
	Others []*loadedChange
}

func (r *Renderer) gatherNews() (news, error) {
	var breaks, others, informational []*ledger.Entry
	for _, s := range r.summaries {
		if s.lastBreak != nil {
			breaks = append(breaks, s.lastBreak)
		}
		switch {
		case s.lastChange == s.lastBreak:
		case s.lastChange.Observed().Comparison.Highest == change.Informational:
			informational = append(informational, s.lastChange)
		default:
			others = append(others, s.lastChange)
		}
	}
	// A change that has no effect on calls, such as a new version number, only fills a place that is left.
	slices.SortFunc(informational, compareDatings)
	others = append(others, newestFirst(informational, max(0, maxNewsItems-len(others)))...)

	var gathered news
	var err error
	gathered.Breaks, err = r.loadNewest(breaks)
	if err != nil {
		return news{}, err
	}
	gathered.Others, err = r.loadNewest(others)
	return gathered, err
}

func (r *Renderer) loadNewest(entries []*ledger.Entry) ([]*loadedChange, error) {
	slices.SortFunc(entries, compareDatings)
	var changes []*loadedChange
	for _, entry := range newestFirst(entries, maxNewsItems) {
		loaded, err := r.loadChange(entry)
		if err != nil {
			return nil, err
		}
		changes = append(changes, loaded)
	}
	return changes, nil
}
