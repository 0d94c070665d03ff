package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/likeness"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A List is the rules for comparing the capabilities of one kind. Only Kind and Both are required.
type List struct {
	Kind surface.CapabilityKind
	// Both compares a capability that both sides have. It is called even if the digests are equal,
	// since a capability may inherit from its document.
	Both func(d Diff, old, current surface.Capability)
	// Identity returns what two keys share if they name the same thing, as the paths "/pets/{id}"
	// and "/pets/{name}" do.
	Identity func(key string) string
	// Hidden reports whether either side may have a capability that it does not list.
	Hidden func(key string) bool
	// Parameters returns the names of a capability's parameters. If it is set, a capability that is
	// removed is given a hint at a new one that is like it.
	Parameters func(definition Object) []string
	// Added and Removed amend the change for a capability that came or went.
	Added   func(*change.Change)
	Removed func(*change.Change)
}

// byKey is the capabilities of one side.
type byKey map[string]surface.Capability

func (b byKey) has(key string) bool {
	_, ok := b[key]
	return ok
}

// A listComparison is both sides of one list.
type listComparison struct {
	rules       List
	oldList     surface.List
	currentList surface.List
	old         byKey
	current     byKey
	// renames has the new key that each removed one may have become.
	renames map[string]string
}

// List compares the capabilities of one kind. None is called removed unless both lists were read
// whole.
func (d Diff) List(rules List, old, current *surface.Section) {
	c := &listComparison{
		rules:       rules,
		oldList:     old.List(rules.Kind),
		currentList: current.List(rules.Kind),
		old:         indexByKey(old.Of(rules.Kind)),
		current:     indexByKey(current.Of(rules.Kind)),
	}
	if rules.Identity != nil {
		c.matchByIdentity(old.Of(rules.Kind), current.Of(rules.Kind))
	}

	if rules.Parameters != nil {
		c.guessRenames()
	}

	c.compareStatus(d.Entity(change.EntityInventory, string(rules.Kind)))
	for _, key := range change.Names(c.old, c.current) {
		c.compareKey(d.Capability(rules.Kind, key), key)
	}
}

func indexByKey(capabilities []surface.Capability) byKey {
	index := byKey{}
	for _, capability := range capabilities {
		index[capability.Key] = capability
	}
	return index
}

// matchByIdentity files an old capability under its current key, if only the key's spelling changed.
func (c *listComparison) matchByIdentity(old, current []surface.Capability) {
	newKeys := map[string]string{} // by identity
	for _, capability := range current {
		if !c.old.has(capability.Key) {
			newKeys[c.rules.Identity(capability.Key)] = capability.Key
		}
	}
	for _, capability := range old {
		if c.current.has(capability.Key) {
			continue
		}
		identity := c.rules.Identity(capability.Key)
		if newKey, ok := newKeys[identity]; ok {
			c.old[newKey] = capability
			delete(c.old, capability.Key)
			delete(newKeys, identity)
		}
	}
}

// knewAll reports whether a capability that the old side lacks must be new. That holds for a list
// that could not be asked for, too, since such a list offered nothing.
func (c *listComparison) knewAll() bool {
	return c.oldList.Status != surface.Incomplete
}

// compareStatus records what can be said of the list as a whole.
func (c *listComparison) compareStatus(d Diff) {
	before := c.oldList.Status
	after := c.currentList.Status
	sameKeys := maps.EqualFunc(c.old, c.current, func(_, _ surface.Capability) bool { return true })
	if before == after && (sameKeys || c.currentList.Complete) {
		return
	}

	noun := d.Protocols.CapabilityNoun(c.rules.Kind)
	hadNothingToLose := after == surface.Unsupported && len(c.old) == 0
	canTell := c.knewAll() && (c.currentList.Complete || hadNothingToLose)
	if !canTell {
		doubt := d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonInventoryIncomplete,
			fmt.Sprintf("a list of %ss was not read whole, so none is known to have been removed", noun))
		doubt.Before = canon.Encode(before)
		doubt.After = canon.Encode(after)
		return
	}

	// If either side has capabilities, the changes to those tell the story.
	if len(c.old) == 0 && len(c.current) == 0 {
		d.Add(change.CodeInventoryStatusChanged, change.Informational, change.ReasonEmptyOnBothSides,
			fmt.Sprintf("it has no %s, as before", noun)).Show(change.Is(before), change.Is(after))
	}
}

// compareKey records what became of one capability. If an incomplete list leaves that open, it
// records nothing, since compareStatus has spoken for the whole list.
func (c *listComparison) compareKey(d Diff, key string) {
	old, had := c.old[key]
	current, has := c.current[key]
	switch {
	case had && has:
		c.rules.Both(d, old, current)

	case c.rules.Hidden != nil && c.rules.Hidden(key):
		d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonInventoryIncomplete,
			"one side keeps it behind a reference that was not read")

	case had && c.oldList.Complete && c.currentList.Complete:
		removal := d.Add(change.CodeCapabilityRemoved, change.Breaking, change.ReasonNowAbsent, "removed")
		if c.rules.Removed != nil {
			c.rules.Removed(removal)
		}
		removal.RenamedTo = c.renames[key]
		removal.Before = canon.Encode(old.Normal())

	case has && c.knewAll():
		addition := d.Add(change.CodeCapabilityAdded, change.NonBreaking, change.ReasonNowPresent, "added")
		showAddition(addition, current)
		if c.rules.Added != nil {
			c.rules.Added(addition)
		}
	}
}

func (c *listComparison) guessRenames() {
	removed := c.itemsOnlyIn(c.old, c.current)
	added := c.itemsOnlyIn(c.current, c.old)
	c.renames = map[string]string{}
	for from, to := range likeness.Match(removed, added) {
		c.renames[removed[from].Name] = added[to].Name
	}
}

func (c *listComparison) itemsOnlyIn(side, other byKey) []likeness.Item {
	var items []likeness.Item
	for _, key := range slices.Sorted(maps.Keys(side)) {
		if !other.has(key) {
			definition := As[Object](side[key].Normal())
			items = append(items, likeness.Item{Name: key, Description: descriptionOf(definition), Parts: c.rules.Parameters(definition)})
		}
	}
	return items
}

func descriptionOf(definition Object) string {
	return cmp.Or(As[string](definition["description"]), As[string](definition["summary"]))
}

// showAddition gives the change of a new capability what a reviewer must read.
func showAddition(addition *change.Change, capability surface.Capability) {
	addition.Unreviewed = true
	if capability.Definition == nil {
		addition.After = canon.Encode(capability.DefinitionText)
		addition.NewText = []string{capability.DefinitionText}
		return
	}
	normal := capability.Normal()
	definition := As[Object](normal)
	addition.After = canon.Encode(normal)
	addition.Description = descriptionOf(definition)
	if capability.Kind == surface.Tool {
		addition.Hints = change.HintsOf(definition["annotations"])
	}
	addition.NewText = schemadiff.TextsIn(definition, addition.Description, capability.Key)
}
