package compare

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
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
		compareAnnotations(m, isTool)
	case isTool && name == "execution" && isDefaultExecution(m.before.V) && isDefaultExecution(m.after.V):
		m.AtDefault(m.path, m.before, m.after)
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
	const code = change.CodeMCPToolInputSchemaChanged
	wasUsable := surface.IsObjectSchema(m.before.V)
	isUsable := surface.IsObjectSchema(m.after.V)
	before := schemaOrAnyObject(m.before.V)
	after := schemaOrAnyObject(m.after.V)

	switch {
	case schemadiff.Collapsed(m.before.V, m.after.V):
		m.report(code, change.Indeterminate, change.ReasonSchemaCollapsed,
			"its schema no longer says anything, so callers cannot tell what to send")
		return
	case wasUsable && !isUsable:
		m.Add(code, change.Indeterminate, change.ReasonInputSchemaNotObject,
			"its schema is no longer that of an object, so official clients refuse the tool").At(m.path...)
	case !wasUsable && isUsable:
		mended := m.Add(code, change.Indeterminate, change.ReasonInputSchemaMended,
			"its schema is now that of an object, and official clients refused the tool before").At(m.path...)
		if !schemadiff.SaysSomething(before) {
			// No caller had anything to go by, so the parameters are not changes one by one.
			mended.After = canon.Encode(after)
			mended.Unreviewed = true
			mended.NewText = schemadiff.TextsIn(after)
			return
		}
	}
	if wasUsable != isUsable {
		before = asObjectSchema(before)
		after = asObjectSchema(after)
	}
	m.Schema(code, m.path, m.Inputs(before, after))
}

// asObjectSchema returns a schema that names no type as that of an object.
func asObjectSchema(schema any) any {
	keywords := maps.Clone(format.As[format.Object](schema))
	if keywords == nil || keywords["type"] != nil {
		return schema
	}
	keywords["type"] = "object"
	return keywords
}

func compareOutputSchema(m memberDiff) {
	if !m.before.Present {
		added := m.Add(change.CodeMCPToolOutputSchemaChanged, change.NonBreaking, change.ReasonOutputSchemaAdded,
			"it now declares what it returns").At(m.path...).Show(m.before, m.after)
		added.NewText = schemadiff.TextsIn(m.after.V)
		added.Unreviewed = len(added.NewText) > 0
		return
	}
	changes := m.Outputs(schemaOrAnyObject(m.before.V), schemaOrAnyObject(m.after.V))
	isBreaking := func(c change.Change) bool { return c.Class == change.Breaking }
	if i := slices.IndexFunc(changes, isBreaking); i >= 0 && !m.after.Present {
		// This is one edit, however many promises went with the schema.
		removed := m.Add(change.CodeMCPToolOutputSchemaChanged, change.Breaking, change.ReasonSchemaRelaxed,
			"it no longer declares what it returns").At(m.path...).Show(m.before, m.after)
		removed.Example = changes[i].Example
		removed.Direction = change.Output
		return
	}
	m.Schema(change.CodeMCPToolOutputSchemaChanged, m.path, changes)
}

// schemaOrAnyObject returns a tool's schema, or what MCP implies where the tool has none.
func schemaOrAnyObject(schema any) any {
	if schema == nil {
		return map[string]any{"type": "object"}
	}
	return schema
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

// parameterNames returns the names of the parameters of a tool or a prompt.
func parameterNames(definition format.Object) []string {
	schema := definition["inputSchema"]
	if schema == nil {
		schema = argumentsAsSchema(definition["arguments"])
	}
	properties, _ := schematree.At(schema, "properties")
	return slices.Collect(maps.Keys(format.As[format.Object](properties)))
}
