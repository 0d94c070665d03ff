package format

import (
	"fmt"
	"maps"

	"github.com/passport/passport/internal/base/canon"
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
	// Likeness returns what a capability keeps when it is renamed, or "" if that says too little.
	Likeness func(surface.Capability) string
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
	// newByLikeness has the keys that only the current side has. It is built at the first removal.
	newByLikeness map[string][]string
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
		removal.RenamedTo = c.likelyNewKey(old)

	case has && c.knewAll():
		addition := d.Add(change.CodeCapabilityAdded, change.NonBreaking, change.ReasonNowPresent, "added")
		if c.rules.Added != nil {
			c.rules.Added(addition)
		}
	}
}

// likelyNewKey returns the key of the one new capability that is like a removed one, or "".
func (c *listComparison) likelyNewKey(removed surface.Capability) string {
	if c.rules.Likeness == nil {
		return ""
	}
	if c.newByLikeness == nil {
		c.newByLikeness = map[string][]string{}
		for key, capability := range c.current {
			if !c.old.has(key) {
				likeness := c.rules.Likeness(capability)
				c.newByLikeness[likeness] = append(c.newByLikeness[likeness], key)
			}
		}
	}

	likeness := c.rules.Likeness(removed)
	candidates := c.newByLikeness[likeness]
	if likeness == "" || len(candidates) != 1 {
		return ""
	}
	return candidates[0]
}
