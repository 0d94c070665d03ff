package compare

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// server compares what an MCP server lists and what it says of itself.
func (c *comparer) server(d format.Diff, old, current *surface.Section) {
	start := len(c.changes)
	for _, k := range surface.MCPLists {
		d.List(format.List{Kind: k.Name, Both: capability, Likeness: likeness}, old, current)
	}
	a, b := old.Server, current.Server
	before, declared := schematree.At(a.Identity.Decoded(), "version")
	if after, _ := schematree.At(b.Identity.Decoded(), "version"); declared && len(c.changes) > start && reflect.DeepEqual(before, after) && current.Status == surface.Valid {
		subject := "the interface"
		if current.Location != "" {
			subject += " of the " + known.Protocols.Title(current.Part)
		}
		c.notes = append(c.notes, change.Note{Code: change.NoteVersionUnchanged, Message: subject + " changed, and its declared version is still " + fmt.Sprintf("%.200s", canon.Encode(after))})
	}
	if before, after := a.Instructions.Decoded(), b.Instructions.Decoded(); !reflect.DeepEqual(before, after) {
		d.Add(change.CodeServerInstructionsChanged, change.Indeterminate, change.ReasonInstructionsChanged, "its instructions to models changed").
			At("instructions").Show(change.Value{V: before, Present: before != nil}, change.Value{V: after, Present: after != nil})
	}
	change.EachMember(a.Identity.Decoded(), b.Identity.Decoded(), []string{"serverInfo"}, 1, func(path []string, before, after change.Value) {
		class := change.Informational
		if path[len(path)-1] == "description" { // a model may read it
			class = change.Indeterminate
		}
		d.Add(change.CodeIdentityAssertionChanged, class, change.ReasonDeclaredIdentityChanged, "what it declares of itself changed").At(path...).Show(before, after)
	})
	d.Features(a.Capabilities.Decoded(), b.Capabilities.Decoded())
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

// capability compares two definitions of one thing, member by member.
func capability(d format.Diff, old, current surface.Capability) {
	if old.Digest == current.Digest {
		return
	}
	start := len(*d.Changes)
	a, ok1 := old.Normal().(map[string]any)
	b, ok2 := current.Normal().(map[string]any)
	if !ok1 || !ok2 {
		a, b = nil, nil
	}
	change.EachMember(a, b, nil, 1, func(path []string, before, after change.Value) {
		add := func(code change.Code, class change.Class, reason change.Reason, message string) {
			d.Add(code, class, reason, message).At(path...).Show(before, after)
		}
		const input, output = change.CodeMCPToolInputSchemaChanged, change.CodeMCPToolOutputSchemaChanged
		switch name, tool := path[0], current.Kind == surface.Tool; {
		case tool && name == "inputSchema" && schemadiff.Collapsed(before.V, after.V):
			add(input, change.Indeterminate, change.ReasonSchemaCollapsed, "its schema no longer says anything, so callers cannot tell what to send")
		case tool && name == "inputSchema":
			d.Schema(input, path, d.Inputs(orAnyObject(before.V), orAnyObject(after.V)))
		case tool && name == "outputSchema" && !before.Present:
			add(output, change.NonBreaking, change.ReasonOutputSchemaAdded, "it now declares what it returns")
		case tool && name == "outputSchema":
			d.Schema(output, path, d.Outputs(orAnyObject(before.V), orAnyObject(after.V)))
		case current.Kind == surface.Prompt && name == "arguments":
			d.Schema(change.CodeMCPPromptArgumentsChanged, path, d.Inputs(argumentsSchema(before.V), argumentsSchema(after.V)))
		case name == "description", name == "title", name == "name":
			add(change.CodeCapabilityDescriptionChanged, change.Indeterminate, textReasons[name], "its "+name+" changed")
		case name == "annotations":
			annotations(d, before.V, after.V)
		case name == "icons", name == "size":
			add(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged, "its "+name+" changed")
		case name == "_meta" && !slices.Equal(old.App.Value, current.App.Value):
			add(change.CodeMCPAppDeclarationChanged, change.Indeterminate, change.ReasonUIResourceChanged, "the interface that it declares changed")
		default:
			add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged, "a member that no rule covers changed")
		}
	})
	if len(*d.Changes) == start {
		d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonDefinitionChanged, "its definition changed, and no rule explains how").At()
	}
}

var textReasons = map[string]change.Reason{
	"description": change.ReasonDescriptionChanged,
	"title":       change.ReasonTitleChanged,
	"name":        change.ReasonNameChanged,
}

func orAnyObject(schema any) any {
	if schema == nil {
		return map[string]any{"type": "object"}
	}
	return schema
}

func annotations(d format.Diff, old, current any) {
	change.EachMember(old, current, []string{"annotations"}, 1, func(path []string, before, after change.Value) {
		if path[len(path)-1] == "lastModified" {
			d.Add(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged, "its date changed").At(path...).Show(before, after)
		} else {
			d.Add(change.CodeCapabilityAnnotationsChanged, change.Indeterminate, change.ReasonAnnotationChanged, "a hint about it changed").At(path...).Show(before, after)
		}
	})
}

// argumentsSchema says as a schema what a prompt's arguments say, all being strings.
func argumentsSchema(arguments any) any {
	properties, required := map[string]any{}, []any{}
	list, _ := arguments.([]any)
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
	return map[string]any{"type": "object", "properties": properties, "required": required}
}
