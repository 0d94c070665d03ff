package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// A partPair is one part of a service in two observations. Either side may be nil.
type partPair struct {
	old, current *surface.Section
	// removal says what became of an old part that was not read this time.
	removal removalStatus
}

// latest returns the current side, or the old one if there is no current side.
func (p partPair) latest() surface.Part {
	if p.current != nil {
		return p.current.Part
	}
	return p.old.Part
}

// pairParts matches the parts of two observations. Within each protocol, three rules apply in turn:
//
//  1. Parts with the same id are the same part.
//  2. So are parts with the same catalog entry or the same address (joinByAlias).
//  3. If exactly one part went and one came, the part may have moved (joinSoleMove).
func pairParts(old, current *surface.Observation) []partPair {
	oldSections := old.Sections()
	currentSections := current.Sections()
	removals := newRemovalJudge(oldSections, currentSections)

	var all []*partPair
	for _, protocol := range protocolsInOrder(slices.Concat(oldSections, currentSections)) {
		pairs := pairByID(protocol, oldSections, currentSections, removals.pairsByOldID)
		joinByAlias(pairs, old.Subject.Origin, current.Subject.Origin)

		// A move is recognised by a removal, and then undoes that removal.
		removals.judge(pairs)
		joinSoleMove(pairs)
		removals.judge(pairs)
		all = append(all, pairs...)
	}

	// Joining two pairs can leave one of them empty.
	var result []partPair
	for _, pair := range all {
		if pair.old != nil || pair.current != nil {
			result = append(result, *pair)
		}
	}
	return result
}

// protocolsInOrder returns the protocols of some sections, each once. Those that declare other parts
// come first, because whether a part was removed depends on the pairs of the parts that declared it.
func protocolsInOrder(sections []*surface.Section) []surface.ProtocolName {
	first := []surface.ProtocolName{surface.WebMCP} // A crawl begins at a page, which nothing declares.
	for _, protocol := range known.Declarers() {
		if protocol != surface.WebMCP {
			first = append(first, protocol)
		}
	}
	first = append(first, surface.MCP)

	var rest []surface.ProtocolName
	for _, section := range sections {
		if !slices.Contains(first, section.Name) {
			rest = append(rest, section.Name)
		}
	}
	slices.Sort(rest)
	return append(first, slices.Compact(rest)...)
}

// pairByID returns a pair for each id among the sections of one protocol. It adds the pairs that
// have an old side to byOldID.
func pairByID(protocol surface.ProtocolName, old, current []*surface.Section, byOldID map[string]*partPair) []*partPair {
	var pairs []*partPair
	for _, section := range old {
		if section.Name != protocol {
			continue
		}
		pair := &partPair{old: section}
		byOldID[section.ID] = pair
		pairs = append(pairs, pair)
	}
	for _, section := range current {
		if section.Name != protocol {
			continue
		}
		if pair, ok := byOldID[section.ID]; ok {
			pair.current = section
		} else {
			pairs = append(pairs, &partPair{current: section})
		}
	}
	return pairs
}

var templateVariable = regexp.MustCompile(`\{[^{}]*\}`)

// aliases returns what a part is known by besides its id: the identifiers of the catalog entries
// that declare it, and its whole address without the names of any variables.
func aliases(part surface.Part, origin string) []string {
	address := templateVariable.ReplaceAllString(part.Location, "{}")
	if strings.HasPrefix(part.Location, "/") {
		address = origin + address
	}
	// The space keeps an address apart from an identifier.
	return append(slices.Clip(part.DeclaredAs), " "+address)
}

// joinByAlias gives each old part that has no current side the current part that shares an alias
// with it, if there is one.
func joinByAlias(pairs []*partPair, oldOrigin, currentOrigin string) {
	// Going backwards lets the first pair win an alias that several have.
	byAlias := map[string]*partPair{}
	for _, pair := range slices.Backward(pairs) {
		if pair.current == nil {
			continue
		}
		for _, alias := range aliases(pair.current.Part, currentOrigin) {
			byAlias[alias] = pair
		}
	}

	for _, orphan := range pairs {
		if orphan.old == nil || orphan.current != nil {
			continue
		}
		for _, alias := range aliases(orphan.old.Part, oldOrigin) {
			match := byAlias[alias]
			if match == nil || match.current == nil {
				continue
			}
			orphan.current = match.current
			// A match with an old side that showed something is still compared with that side too.
			if match.old == nil || !match.old.HasEvidence() {
				*match = partPair{}
			}
			break
		}
	}
}

// joinSoleMove joins the one part that went with the one that came, if there is exactly one of each.
func joinSoleMove(pairs []*partPair) {
	var went, came []*partPair
	for _, pair := range pairs {
		wasFound := pair.old != nil && pair.old.Found()
		isFound := pair.current != nil && pair.current.Found()
		if wasFound && !isFound {
			went = append(went, pair)
		}
		if isFound && !wasFound {
			came = append(came, pair)
		}
	}
	if len(went) != 1 || len(came) != 1 {
		return
	}
	from := went[0]
	to := came[0]

	// A part that the user named has no location, so its id differs when it is discovered instead.
	namedBefore := from.old.Location == ""
	namedNow := to.current.Location == ""
	namedOnOneSide := namedBefore != namedNow && from.current == nil
	// Callers rely on an endpoint's address, so only a document can move without a break.
	documentMoved := from.removal == removed && from.old.Name != surface.MCP
	if !namedOnOneSide && !documentMoved {
		return
	}

	atOldPlace := from.current
	from.current = to.current
	*to = partPair{current: atOldPlace}
}
