package compare

import (
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// A removalStatus is what an observation shows of an old part that it did not read.
type removalStatus int

// The statuses run from the least certain to the most, so min picks the more cautious of two.
const (
	// notKnownRemoved means that nothing shows the part to be gone.
	notKnownRemoved removalStatus = iota
	// unfollowed means that the part may still be there, but nothing that we follow leads to it.
	unfollowed
	// removed means that the part is no longer offered.
	removed
)

// A removalJudge decides the removal status of old parts.
//
// A part is removed if its well-known path says that nothing is there. It is also removed if every
// part that declared it was read and no longer declares it, or is itself removed in that way. But
// no part is removed while something that might declare it cannot be read.
type removalJudge struct {
	pairsByOldID map[string]*partPair
	// catalogEntries has the identifiers of the entries in the current catalogs.
	catalogEntries map[string]bool

	// newlyUnread has the protocols of which some part was not read this time.
	newlyUnread map[surface.ProtocolName]bool
	// stillUnread has those of which some part is unreadable just as it was before. Such a part
	// declared nothing then, so it hides nothing that was seen then.
	stillUnread map[surface.ProtocolName]bool
}

func newRemovalJudge(old, current []*surface.Section) *removalJudge {
	j := &removalJudge{
		pairsByOldID:   map[string]*partPair{},
		catalogEntries: map[string]bool{},
		newlyUnread:    map[surface.ProtocolName]bool{},
		stillUnread:    map[surface.ProtocolName]bool{},
	}
	oldStatuses := map[string]surface.Status{}
	for _, section := range old {
		oldStatuses[section.ID] = section.Status
	}

	for _, section := range current {
		oldStatus := oldStatuses[section.ID]
		unread := section.Name != surface.WebMCP && (section.Unread() || section.NotContacted())
		stoppedAnswering := oldStatus == surface.Valid && !section.Answered() && !isConfirmedAbsent(section)
		switch {
		case section.Failed(), stoppedAnswering, unread && section.Status != oldStatus:
			j.newlyUnread[section.Name] = true
		case unread:
			j.stillUnread[section.Name] = true
		case section.Name == surface.ARD:
			j.addCatalogEntries(section)
		}
	}
	return j
}

func (j *removalJudge) addCatalogEntries(catalog *surface.Section) {
	member, _ := schematree.At(catalog.Document.Decoded(), "entries")
	entries, _ := member.([]any)
	for _, entry := range entries {
		j.catalogEntries[schematree.Text(entry, "identifier")] = true
	}
}

// isConfirmedAbsent reports whether a section is a well-known path at which the server itself said
// that there is nothing.
func isConfirmedAbsent(section *surface.Section) bool {
	saidNotFound := section.Status == surface.NotFound && section.Evidence == surface.Observed
	isWellKnownPath := section.Location != "" && len(section.DeclaredBy) == 0
	return saidNotFound && isWellKnownPath
}

// judge sets the removal status of each pair that has an old side.
func (j *removalJudge) judge(pairs []*partPair) {
	for _, pair := range pairs {
		// What a page's HTML lacks, a script may still offer.
		if pair.old == nil || pair.old.Name == surface.WebMCP {
			continue
		}
		pair.removal = j.apparentStatus(pair)
		if pair.removal == removed && j.mayBeDeclaredUnseen(pair.old) {
			pair.removal = notKnownRemoved
		}
	}
}

// apparentStatus returns the status that follows from the parts that were read.
func (j *removalJudge) apparentStatus(pair *partPair) removalStatus {
	switch {
	case pair.current == nil:
		return j.statusByDeclarers(pair, map[*partPair]bool{})
	case isConfirmedAbsent(pair.current) && len(pair.old.DeclaredBy) > 0:
		return j.statusByDeclarers(pair, map[*partPair]bool{})
	case isConfirmedAbsent(pair.current):
		return removed
	case pair.current.NotContacted():
		return unfollowed
	default:
		return notKnownRemoved
	}
}

// statusByDeclarers returns the least certain status that follows from the parts that used to
// declare a part. Catalogs can declare each other, so visited guards against a cycle.
func (j *removalJudge) statusByDeclarers(pair *partPair, visited map[*partPair]bool) removalStatus {
	visited[pair] = true
	if len(pair.old.DeclaredBy) == 0 {
		return notKnownRemoved
	}

	status := removed
	if slices.ContainsFunc(pair.old.DeclaredAs, func(id string) bool { return j.catalogEntries[id] }) {
		status = unfollowed // Its entry is still there, in a form that we do not follow.
	}
	for _, id := range pair.old.DeclaredBy {
		declarer := j.pairsByOldID[id]
		switch {
		case declarer == nil:
			return notKnownRemoved
		case declarer.current == nil:
			if !visited[declarer] {
				status = min(status, j.statusByDeclarers(declarer, visited))
			}
		case isConfirmedAbsent(declarer.current), declarer.current.NotContacted():
			status = min(status, unfollowed)
		case !declarer.current.Answered():
			return notKnownRemoved
		case skipsNewDeclaration(declarer):
			return notKnownRemoved // The declaration that became unusable may be this part's.
		}
	}
	return status
}

// skipsNewDeclaration reports whether a part has a declaration that cannot be followed, and that it
// did not have before.
func skipsNewDeclaration(pair *partPair) bool {
	for _, digest := range pair.current.Skipped {
		if !slices.Contains(pair.old.Skipped, digest) {
			return true
		}
	}
	return false
}

// mayBeDeclaredUnseen reports whether something that was not read might declare an old part.
func (j *removalJudge) mayBeDeclaredUnseen(old *surface.Section) bool {
	for _, protocol := range known.Declarers() {
		if !known.MayDeclare(protocol, old.Name) {
			continue
		}
		if j.newlyUnread[protocol] {
			return true
		}
		// A carried part was last seen earlier, perhaps when its declarer could still be read.
		if old.Carried && j.stillUnread[protocol] {
			return true
		}
	}
	return false
}
