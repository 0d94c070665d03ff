package format

import (
	"fmt"
	"maps"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A List is the rules for one kind of capability.
type List struct {
	Kind surface.CapabilityKind
	// Both compares one that both sides have, whatever its digests.
	Both func(d Diff, old, current surface.Capability)
	// Identity, if set, is what two keys share that name the same thing.
	Identity func(key string) string
	// Hidden, if set, reports whether a side may have a key that it does not list.
	Hidden func(side *surface.Section, key string) bool
	// Likeness, if set, is what a renamed capability keeps, or "" if that says too little.
	Likeness func(surface.Capability) string
	// Added and Removed, if set, amend the change for one that came or went.
	Added, Removed func(*change.Change)
}

// match returns both sides by key, with an old capability under the key that it has now.
func (l List) match(old, current *surface.Section) (a, b map[string]surface.Capability) {
	a, b = map[string]surface.Capability{}, map[string]surface.Capability{}
	for _, c := range old.Of(l.Kind) {
		a[c.Key] = c
	}
	newcomers := map[string]string{}
	for _, c := range current.Of(l.Kind) {
		if b[c.Key] = c; l.Identity != nil && a[c.Key].Key == "" {
			newcomers[l.Identity(c.Key)] = c.Key
		}
	}
	for _, c := range old.Of(l.Kind) {
		if len(newcomers) > 0 && b[c.Key].Key == "" && newcomers[l.Identity(c.Key)] != "" {
			a[newcomers[l.Identity(c.Key)]] = c
			delete(a, c.Key)
			delete(newcomers, l.Identity(c.Key))
		}
	}
	return a, b
}

// List compares the capabilities of one kind. None is removed unless both lists were read whole.
func (d Diff) List(l List, old, current *surface.Section) {
	before, after := old.List(l.Kind), current.List(l.Kind)
	a, b := l.match(old, current)
	// A list that could not be asked for offered nothing that might now be new.
	knewAll, whole := before.Status != surface.Incomplete, d.Entity(change.EntityInventory, string(l.Kind))
	sameKeys := maps.EqualFunc(a, b, func(_, _ surface.Capability) bool { return true })
	switch {
	case before.Status == after.Status && (sameKeys || after.Complete):
	case knewAll && after.Complete, knewAll && after.Status == surface.Unsupported && len(a) == 0:
		if len(a)+len(b) == 0 {
			whole.Add(change.CodeInventoryStatusChanged, change.Informational, change.ReasonEmptyOnBothSides, fmt.Sprintf("it has no %s, as before", d.Protocols.CapabilityNoun(l.Kind))).
				Show(change.Is(before.Status), change.Is(after.Status))
		}
	default:
		c := whole.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonInventoryIncomplete, fmt.Sprintf("a list of %ss was not read whole, so none is known to have been removed", d.Protocols.CapabilityNoun(l.Kind)))
		c.Before, c.After = canon.Encode(before.Status), canon.Encode(after.Status)
	}

	var renames map[string][]string
	for _, key := range change.Names(a, b) {
		x, had := a[key]
		y, has := b[key]
		switch about := d.Capability(l.Kind, key); {
		case had && has:
			l.Both(about, x, y)
		case l.Hidden != nil && (l.Hidden(old, key) || l.Hidden(current, key)):
			about.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonInventoryIncomplete, "one side keeps it behind a reference that was not read")
		case had && before.Complete && after.Complete:
			c := about.Add(change.CodeCapabilityRemoved, change.Breaking, change.ReasonNowAbsent, "removed")
			if l.Removed != nil {
				l.Removed(c)
			}
			if l.Likeness == nil {
				continue
			} else if renames == nil {
				renames = l.newcomers(a, b)
			}
			if twins := renames[l.Likeness(x)]; len(twins) == 1 {
				c.RenamedTo = twins[0]
			}
		case has && knewAll:
			c := about.Add(change.CodeCapabilityAdded, change.NonBreaking, change.ReasonNowPresent, "added")
			if l.Added != nil {
				l.Added(c)
			}
		}
	}
}

// newcomers returns the keys that only b has, by their likeness.
func (l List) newcomers(a, b map[string]surface.Capability) map[string][]string {
	keys := map[string][]string{}
	for key, c := range b {
		if _, had := a[key]; !had {
			like := l.Likeness(c)
			keys[like] = append(keys[like], key)
		}
	}
	delete(keys, "")
	return keys
}
