package compare

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// compareCapability compares two definitions of one MCP tool, prompt, resource or template.
func compareCapability(d format.Diff, old, current surface.Capability) {
	if old.Digest == current.Digest {
		return
	}
	changesBefore := len(*d.Changes)

	// A definition that could not be read has no members to compare.
	oldMembers, oldWasRead := old.Normal().(map[string]any)
	currentMembers, currentWasRead := current.Normal().(map[string]any)
	if oldWasRead && currentWasRead {
		change.EachMember(oldMembers, currentMembers, nil, 1, func(path []string, before, after change.Value) {
			compareMember(memberDiff{Diff: d, path: path, before: before, after: after}, old, current)
		})
	}

	if len(*d.Changes) == changesBefore {
		added := d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonDefinitionChanged,
			"its definition changed, and no rule explains how")
		added.At()
	}
}

// A memberDiff records the changes to one member of a definition, whose two sides differ.
type memberDiff struct {
	format.Diff
	path          []string
	before, after change.Value
}

func (m memberDiff) name() string {
	return m.path[len(m.path)-1]
}

// report records the member as one change, with its place and both its sides.
func (m memberDiff) report(code change.Code, class change.Class, reason change.Reason, message string) {
	m.Add(code, class, reason, message).At(m.path...).Show(m.before, m.after)
}

// compareMember has the rule for each member of a capability's definition.
func compareMember(m memberDiff, old, current surface.Capability) {
	name := m.name()
	isTool := current.Kind == surface.Tool
	switch {
	case isTool && name == "inputSchema":
		compareInputSchema(m)
	case isTool && name == "outputSchema":
		compareOutputSchema(m)
	case current.Kind == surface.Prompt && name == "arguments":
		changes := m.Inputs(argumentsAsSchema(m.before.V), argumentsAsSchema(m.after.V))
		m.Schema(change.CodeMCPPromptArgumentsChanged, m.path, changes)
	case name == "description":
		m.report(change.CodeCapabilityDescriptionChanged, change.Indeterminate, change.ReasonDescriptionChanged,
			"its description changed")
	case name == "title":
		m.report(change.CodeCapabilityDescriptionChanged, change.Indeterminate, change.ReasonTitleChanged,
			"its title changed")
	case name == "name":
		m.report(change.CodeCapabilityDescriptionChanged, change.Indeterminate, change.ReasonNameChanged,
			"its name changed")
	case name == "annotations":
		compareAnnotations(m)
	case name == "icons", name == "size":
		m.report(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged,
			"its "+name+" changed")
	case name == "_meta" && !slices.Equal(old.App.Value, current.App.Value):
		m.report(change.CodeMCPAppDeclarationChanged, change.Indeterminate, change.ReasonUIResourceChanged,
			"the interface that it declares changed")
	default:
		m.report(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged,
			"a member that no rule covers changed")
	}
}

func compareInputSchema(m memberDiff) {
	if schemadiff.Collapsed(m.before.V, m.after.V) {
		m.report(change.CodeMCPToolInputSchemaChanged, change.Indeterminate, change.ReasonSchemaCollapsed,
			"its schema no longer says anything, so callers cannot tell what to send")
		return
	}
	changes := m.Inputs(schemaOrAnyObject(m.before.V), schemaOrAnyObject(m.after.V))
	m.Schema(change.CodeMCPToolInputSchemaChanged, m.path, changes)
}

func compareOutputSchema(m memberDiff) {
	if !m.before.Present {
		m.report(change.CodeMCPToolOutputSchemaChanged, change.NonBreaking, change.ReasonOutputSchemaAdded,
			"it now declares what it returns")
		return
	}
	changes := m.Outputs(schemaOrAnyObject(m.before.V), schemaOrAnyObject(m.after.V))
	m.Schema(change.CodeMCPToolOutputSchemaChanged, m.path, changes)
}

// schemaOrAnyObject returns a tool's schema, or what MCP implies where the tool has none.
func schemaOrAnyObject(schema any) any {
	if schema == nil {
		return map[string]any{"type": "object"}
	}
	return schema
}

// compareAnnotations compares the hints in the member "annotations", one by one.
func compareAnnotations(m memberDiff) {
	change.EachMember(m.before.V, m.after.V, m.path, 1, func(path []string, before, after change.Value) {
		hint := memberDiff{Diff: m.Diff, path: path, before: before, after: after}
		if hint.name() == "lastModified" {
			hint.report(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged,
				"its date changed")
			return
		}
		hint.report(change.CodeCapabilityAnnotationsChanged, change.Indeterminate, change.ReasonAnnotationChanged,
			"a hint about it changed")
	})
}

// argumentsAsSchema returns a schema that says what a prompt's list of arguments says, so that the
// rules for schemas apply to prompts too.
func argumentsAsSchema(arguments any) any {
	properties := map[string]any{}
	required := []any{}
	list, _ := arguments.([]any)
	for _, item := range list {
		argument, _ := item.(map[string]any)
		name, _ := argument["name"].(string)
		properties[name] = argumentAsProperty(argument)
		if argument["required"] == true && !slices.Contains(required, any(name)) {
			required = append(required, name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// argumentAsProperty returns the schema of one argument. Every argument of a prompt is a string.
func argumentAsProperty(argument map[string]any) map[string]any {
	property := map[string]any{"type": "string"}
	for member, value := range argument {
		switch member {
		case "name", "required":
			// The schema that holds the property says these.
		case "description", "title":
			property[member] = value
		default:
			// The prefix keeps an unknown member from being read as a keyword.
			property["x-"+member] = value
		}
	}
	return property
}

// renameKey returns what a capability keeps when it is renamed: its description and its parameters.
// It returns "" for one with no description, since parameters alone say too little.
func renameKey(capability surface.Capability) string {
	definition, _ := capability.Normal().(map[string]any)
	if definition["description"] == nil {
		return ""
	}
	if input, ok := definition["inputSchema"].(map[string]any); ok {
		delete(input, "$schema")
	}
	return string(canon.Encode([]any{definition["description"], definition["inputSchema"], definition["arguments"]}))
}
