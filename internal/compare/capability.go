package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/surface"
)

const undetermined = "INVENTORY_COMPARISON_INDETERMINATE"

func byKey(all []surface.Capability) map[string]surface.Capability {
	m := make(map[string]surface.Capability, len(all))
	for _, c := range all {
		m[c.Key] = c
	}
	return m
}

func (c *comparer) list(k surface.Kind, old, current *surface.Inventory) {
	before, after := old.List(k.Name), current.List(k.Name)
	a, b := byKey(old.Of(k.Name)), byKey(current.Of(k.Name))
	// A list that could not be asked for offered nothing that might now be new.
	knewAll := before.Status != surface.Incomplete
	doubt := change.Change{Code: undetermined, Class: change.Indeterminate, EntityKind: "inventory", EntityID: k.Name, Reason: "INVENTORY_INCOMPLETE_ON_ONE_OR_BOTH_SIDES"}
	sameKeys := maps.EqualFunc(a, b, func(_, _ surface.Capability) bool { return true })
	switch {
	case before.Status == after.Status && (sameKeys || after.Complete):
	case knewAll && after.Complete, knewAll && after.Status == surface.Unsupported && len(a) == 0:
		if len(a)+len(b) == 0 {
			doubt.Code, doubt.Class, doubt.Reason = "INVENTORY_STATUS_CHANGED", change.Informational, "EMPTY_ON_BOTH_SIDES"
			doubt.Message = fmt.Sprintf("it has no %s, as before", k.Noun)
			show(&doubt, value{before.Status, true}, value{after.Status, true})
			c.changes = append(c.changes, doubt)
		}
	default:
		doubt.Message = fmt.Sprintf("a list of %ss was not read whole, so none is known to have been removed", k.Noun)
		doubt.Before, doubt.After = canon.Encode(before.Status), canon.Encode(after.Status)
		c.changes = append(c.changes, doubt)
	}

	var renames map[string][]string
	for _, key := range names(a, b) {
		x, had := a[key]
		y, has := b[key]
		about := change.Change{EntityKind: "capability", EntityID: key, Kind: k.Name}
		switch {
		case had && has && x.Digest != y.Digest:
			c.capability(about, x, y)
		case had && !has && before.Complete && after.Complete:
			about.Code, about.Class, about.Message = "CAPABILITY_REMOVED", change.Breaking, "removed"
			about.Reason = "PREVIOUSLY_PRESENT_CURRENTLY_ABSENT_COMPLETE_INVENTORIES"
			if renames == nil {
				renames = newcomers(a, b)
			}
			if twins := renames[likeness(x)]; len(twins) == 1 {
				about.RenamedTo = twins[0]
			}
			c.changes = append(c.changes, about)
		case has && !had && knewAll:
			about.Code, about.Class, about.Message = "CAPABILITY_ADDED", change.NonBreaking, "added"
			about.Reason = "CURRENTLY_PRESENT_PREVIOUSLY_ABSENT_COMPLETE_INVENTORIES"
			c.changes = append(c.changes, about)
		}
	}
}

// likeness is what a renamed capability keeps, or "" if that says too little.
func likeness(c surface.Capability) string {
	definition, _ := c.Normal().(map[string]any)
	if definition["description"] == nil {
		return ""
	}
	if input, ok := definition["inputSchema"].(map[string]any); ok {
		delete(input, "$schema")
	}
	return string(canon.Encode([]any{definition["description"], definition["inputSchema"], definition["arguments"]}))
}

// newcomers returns the keys that only b has, by their likeness.
func newcomers(a, b map[string]surface.Capability) map[string][]string {
	keys := map[string][]string{}
	for key, c := range b {
		if _, had := a[key]; !had {
			like := likeness(c)
			keys[like] = append(keys[like], key)
		}
	}
	delete(keys, "")
	return keys
}

// capability compares two definitions of one thing, member by member.
func (c *comparer) capability(about change.Change, old, current surface.Capability) {
	start := len(c.changes)
	add := func(code string, class change.Class, reason, message string, path []string, before, after value) {
		ch := about
		ch.Code, ch.Class, ch.Reason, ch.Message, ch.Path = code, class, reason, message, canon.Path(path...)
		show(&ch, before, after)
		c.changes = append(c.changes, ch)
	}
	a, ok1 := old.Normal().(map[string]any)
	b, ok2 := current.Normal().(map[string]any)
	if !ok1 || !ok2 {
		a, b = nil, nil
	}
	for _, name := range names(a, b) {
		before, after, path := member(a, name), member(b, name), []string{name}
		switch tool := about.Kind == surface.Tool; {
		case before.equal(after):
		case tool && name == "inputSchema":
			c.schema(about, inputSlot, before, after)
		case tool && name == "outputSchema":
			c.schema(about, outputSlot, before, after)
		case about.Kind == surface.Prompt && name == "arguments":
			c.schema(about, promptSlot, argumentsSchema(before), argumentsSchema(after))
		case name == "description", name == "title", name == "name":
			add("CAPABILITY_DESCRIPTION_CHANGED", change.Indeterminate, strings.ToUpper(name)+"_CHANGED", "its "+name+" changed", path, before, after)
		case name == "annotations":
			eachMember(before.v, after.v, path, 1, func(path []string, before, after value) {
				if path[len(path)-1] == "lastModified" {
					add("CAPABILITY_METADATA_CHANGED", change.Informational, "METADATA_CHANGED", "its date changed", path, before, after)
				} else {
					add("CAPABILITY_ANNOTATIONS_CHANGED", change.Indeterminate, "ANNOTATION_CHANGED", "a hint about it changed", path, before, after)
				}
			})
		case name == "icons", name == "size":
			add("CAPABILITY_METADATA_CHANGED", change.Informational, "METADATA_CHANGED", "its "+name+" changed", path, before, after)
		case name == "_meta" && !slices.Equal(old.App.Value, current.App.Value):
			add("MCP_APP_DECLARATION_CHANGED", change.Indeterminate, "UI_RESOURCE_CHANGED", "the interface that it declares changed", path, before, after)
		default:
			add(unclassified, change.Indeterminate, "MEMBER_CHANGED", "a member that no rule covers changed", path, before, after)
		}
	}
	if len(c.changes) == start {
		add(unclassified, change.Indeterminate, "DEFINITION_CHANGED", "its definition changed, and no rule explains how", nil, value{}, value{})
	}
}

// argumentsSchema says as a schema what a prompt's arguments say, all being strings.
func argumentsSchema(arguments value) value {
	properties, required := map[string]any{}, []any{}
	list, _ := arguments.v.([]any)
	for _, item := range list {
		argument, _ := item.(map[string]any)
		name, _ := argument["name"].(string)
		property := map[string]any{"type": "string"}
		for key, v := range argument {
			if key == "description" || key == "title" {
				property[key] = v
			} else if key != "name" && key != "required" {
				property["x-"+key] = v
			}
		}
		if properties[name] = property; argument["required"] == true && !slices.Contains(required, any(name)) {
			required = append(required, name)
		}
	}
	return value{map[string]any{"type": "object", "properties": properties, "required": required}, true}
}
