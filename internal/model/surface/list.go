package surface

import (
	"cmp"
	"fmt"
	"slices"
)

// A CapabilityKind says what a capability is, such as a tool or an operation.
type CapabilityKind string

// The kinds of capability.
const (
	Tool      CapabilityKind = "mcp.tool"
	Resource  CapabilityKind = "mcp.resource"
	Template  CapabilityKind = "mcp.resource_template"
	Prompt    CapabilityKind = "mcp.prompt"
	Skill     CapabilityKind = "a2a.skill"
	Operation CapabilityKind = "openapi.operation"
	Webhook   CapabilityKind = "openapi.webhook"
	Form      CapabilityKind = "webmcp.tool"
)

// A ListStatus says whether a list was read whole.
type ListStatus string

// The statuses of a list.
const (
	Complete      ListStatus = "complete"
	NotAdvertised ListStatus = "not_advertised" // the server says that it has none
	Unsupported   ListStatus = "unsupported"    // it is advertised, and the method is refused
	Incomplete    ListStatus = "incomplete"
)

// known reports whether the status is one of those above.
func (s ListStatus) known() bool {
	return s == Complete || s == NotAdvertised || s == Unsupported || s == Incomplete
}

// evidence returns how the contents of a list with this status are known.
func (s ListStatus) evidence() Evidence {
	switch s {
	case Complete, Incomplete:
		return Observed
	case NotAdvertised:
		return Declared
	case Unsupported:
		return NotObserved
	}
	return ""
}

// A List says how much was read of the capabilities of one kind.
type List struct {
	Kind     CapabilityKind `json:"kind"`
	Status   ListStatus     `json:"status"`
	Evidence Evidence       `json:"evidence"`
	Extent
	Count int      `json:"count"`
	Pages int      `json:"pages,omitzero"`
	Notes []string `json:"notes,omitempty"`
}

// An Extent says whether a list or a definition was read whole. Only then does it mean anything
// that something is missing from it.
type Extent struct {
	Complete        bool   `json:"complete"`
	TruncatedReason string `json:"truncatedReason,omitempty"`
}

// Add appends a list and its items to the section, and sorts the items in place.
//
// An item that is listed twice is kept once. Different items with the same key are told apart by
// "#2", "#3" and so on, in the order of their digests. An item that has no reason of its own to be
// incomplete takes the extent of its list.
func (s *Section) Add(list List, items []Capability) {
	slices.SortStableFunc(items, compareCapabilities)
	items = slices.CompactFunc(items, func(a, b Capability) bool { return compareCapabilities(a, b) == 0 })

	list.Count = len(items)
	list.Complete = list.Status == Complete || list.Status == NotAdvertised
	list.Evidence = list.Status.evidence()
	s.Lists = append(s.Lists, list)

	keys := newKeyAllocator(items)
	for _, item := range items {
		key := keys.allocate(item.Key)
		if key != item.Key {
			item.Key = key
			item.Notes = append(item.Notes, "another item has the same name")
		}
		item.Kind = list.Kind
		if item.Inventory.TruncatedReason == "" {
			item.Inventory = list.Extent
		}
		s.Capabilities = append(s.Capabilities, item)
	}
}

func compareCapabilities(a, b Capability) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Digest, b.Digest))
}

// A keyAllocator gives each item of a list a key of its own. It has an entry for every key that the
// service listed, which is the last number that was tried for that key.
type keyAllocator map[string]int

func newKeyAllocator(items []Capability) keyAllocator {
	keys := keyAllocator{}
	for _, item := range items {
		keys[item.Key] = 0
	}
	return keys
}

// allocate returns the key itself the first time, and then the key with the next number. It skips a
// number if the service itself lists an item under the numbered key.
func (a keyAllocator) allocate(key string) string {
	a[key]++
	if a[key] == 1 {
		return key
	}
	for {
		numbered := fmt.Sprintf("%s#%d", key, a[key])
		if _, taken := a[numbered]; !taken {
			return numbered
		}
		a[key]++
	}
}
