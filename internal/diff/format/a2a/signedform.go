package a2a

import "slices"

// signedForms returns the forms of a card that a signature may cover. The specification leaves out
// the members that have their default value. Its Go SDK leaves out nothing, and other SDKs leave out
// all that is empty.
func signedForms(card object) []any {
	withoutDefaults := prune(card, "", dropDefault)
	return []any{
		card,
		withoutDefaults,
		prune(card, "", dropEmpty),
		prune(withoutDefaults, "", dropEmpty),
	}
}

// A dropRule reports whether a value is left out. The value is the member called name of the object
// called parent. The card has no name, and neither has an item of a list.
type dropRule func(parent, name string, value any) bool

// prune returns a copy of a value without what a rule drops. It works from the leaves up, so an
// object that loses all its members counts as empty.
func prune(value any, name string, drop dropRule) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for memberName, member := range value {
			member = prune(member, memberName, drop)
			if !drop(name, memberName, member) {
				kept[memberName] = member
			}
		}
		return kept
	case []any:
		kept := []any{}
		for _, item := range value {
			item = prune(item, name, drop)
			if !drop(name, "", item) {
				kept = append(kept, item)
			}
		}
		return kept
	}
	return value
}

func dropEmpty(_, _ string, value any) bool {
	return isEmpty(value)
}

// keptAtDefault has, by parent, the members that are signed even at their default value. Each is
// either required, or tells "not set" from the default.
var keptAtDefault = map[string][]string{
	"": {
		"name", "description", "version", "supportedInterfaces", "capabilities",
		"defaultInputModes", "defaultOutputModes", "skills", "documentationUrl", "iconUrl",
	},
	"skills":       {"name", "description", "tags"},
	"capabilities": {"streaming", "pushNotifications", "extendedAgentCard"},
}

func dropDefault(parent, name string, value any) bool {
	// In Protocol Buffers an empty message is present, but an empty map is not. These two are maps.
	if members, ok := value.(object); ok && len(members) == 0 {
		return name == "securitySchemes" || name == "schemes"
	}
	isDefault := value == false || isEmpty(value)
	return isDefault && !slices.Contains(keptAtDefault[parent], name)
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case string:
		return value == ""
	case []any:
		return len(value) == 0
	case object:
		return len(value) == 0
	}
	return false
}
