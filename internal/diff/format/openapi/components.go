package openapi

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// compareOutsideOperations compares what a document says of itself, its servers and security
// schemes, and its components.
func (c *comparer) compareOutsideOperations(d format.Diff) {
	old := c.old.root
	current := c.current.root
	comparedApart := []string{"openapi", "info", "paths", "webhooks", "components", "security", "servers"}
	change.EachMember(old, current, nil, 1, func(path []string, before, after change.Value) {
		if !slices.Contains(comparedApart, path[0]) {
			reportMember(d, path, before, after)
		}
	})
	change.EachMember(old["info"], current["info"], []string{"info"}, 1, func(path []string, before, after change.Value) {
		reportMember(d, path, before, after)
	})

	oldServers := change.Member(old, "servers")
	currentServers := change.Member(current, "servers")
	if !oldServers.Equal(currentServers) {
		d.Add(change.CodeOpenAPIServersChanged, change.Indeterminate, change.ReasonDeclarationChanged,
			"the servers that it names changed").At("servers").Show(oldServers, currentServers)
	}
	d.Schemes([]string{"components", "securitySchemes"}, c.old.securitySchemes(), c.current.securitySchemes())

	for _, member := range []string{"paths", "components"} {
		for _, name := range change.Names(objectAt(old, member), objectAt(current, member)) {
			before := change.Member(objectAt(old, member), name)
			after := change.Member(objectAt(current, member), name)
			if isExtension(name) && !before.Equal(after) {
				reportMember(d, []string{member, name}, before, after)
			}
		}
	}
	c.compareComponents(d)
}

// A changedComponent is one that differs between the documents, or that only one has.
type changedComponent struct {
	group, name   string
	before, after change.Value
	isUsed        bool
}

func (cc changedComponent) path() []string {
	return []string{"components", cc.group, cc.name}
}

func (cc changedComponent) isOnBothSides() bool {
	return cc.before.Present && cc.after.Present
}

func (c *comparer) changedComponents() []changedComponent {
	old := objectAt(c.old.root, "components")
	current := objectAt(c.current.root, "components")
	var changed []changedComponent
	for _, group := range change.Names(old, current) {
		// Schemes have been compared already, and path items count where they are used.
		if group == "securitySchemes" || group == "pathItems" || isExtension(group) {
			continue
		}
		change.EachMember(old[group], current[group], []string{group}, 1, func(path []string, before, after change.Value) {
			changed = append(changed, changedComponent{group: group, name: path[len(path)-1], before: before, after: after})
		})
	}
	if len(changed) > 0 {
		used := c.usedComponents()
		for i, cc := range changed {
			changed[i].isUsed = used[componentRef(cc.group, cc.name)]
		}
	}
	return changed
}

// compareComponents reports what the changes to operations leave unsaid of the components. One that no
// operation refers to may still matter, since another document can refer to anything.
func (c *comparer) compareComponents(d format.Diff) {
	const code = change.CodeOpenAPIDocumentChanged
	changed := c.changedComponents()
	c.compareUnusedSchemas(d, changed)

	for _, cc := range changed {
		component := d.Entity(change.EntityComponent, cc.name)
		switch {
		case cc.isOnBothSides() && cc.group == string(schemaKind):
			component.Schema(code, nil, c.schemas.Unexplained(cc.before.V, cc.after.V, cc.path()))
		case cc.isOnBothSides() && !cc.isUsed:
			reportUnusedComponent(d, cc.path(), cc.before, cc.after)
		case !cc.isOnBothSides():
			c.reportComponent(d, cc)
		}
	}
}

// reportComponent reports a component that came or went, unless the changes to operations say it all.
func (c *comparer) reportComponent(d format.Diff, cc changedComponent) {
	const code = change.CodeOpenAPIDocumentChanged
	texts := slices.DeleteFunc(c.newTextIn(cc.after.V, mapMembers[cc.group]), c.schemas.IsShown)
	c.schemas.MarkShown(texts)

	var found *change.Change
	switch {
	case !cc.isUsed:
		found = d.Add(code, change.Informational, change.ReasonUnusedComponentChanged,
			"a component that no operation refers to was "+addedOrRemoved(cc.after.Present))
	case len(texts) > 0:
		found = d.Entity(change.EntityComponent, cc.name).Add(code, change.NonBreaking, change.ReasonNowPresent, "added")
	default:
		return
	}
	found.At(cc.path()...)
	found.Unreviewed = len(texts) > 0
	found.NewText = texts
}

// compareUnusedSchemas judges the schemas that no operation refers to. Such a schema may be sent either
// way, and by nobody who is known, so an edit that would break in either direction needs review.
func (c *comparer) compareUnusedSchemas(d format.Diff, changed []changedComponent) {
	c.schemas.Restart()
	var names []string // by the number of a message
	isCompared := map[string]bool{}
	for _, cc := range changed {
		switch {
		case cc.group != string(schemaKind):
		case cc.isUsed:
			isCompared[cc.name] = cc.isOnBothSides()
		case cc.isOnBothSides():
			for _, direction := range []change.Direction{change.Input, change.Output} {
				c.schemas.Add(schemadiff.Message{Old: cc.before.V, Current: cc.after.V, Path: cc.path(), Direction: direction})
				names = append(names, cc.name)
			}
		}
	}

	isReported := map[string]bool{}
	for _, finding := range c.schemas.Findings() {
		name := names[finding.Messages[0]]
		owner := name
		if at := finding.Location; len(at) >= 3 && at[0] == "components" {
			owner = at[2]
		}
		if slices.Contains(names, owner) {
			name = owner
		}
		key := finding.Path + string(finding.Before) + " " + string(finding.After)
		if isCompared[owner] || isReported[key] {
			continue
		}
		isReported[key] = true

		found := asWritten(finding.Change)
		found.Message += ", though no operation refers to it"
		if found.Class != change.Informational {
			found.Reason = change.ReasonUnusedComponentChanged
		}
		if found.Class == change.Breaking {
			found.Class = change.Indeterminate
			found.Example = nil
			found.ExampleAbridged = false
			found.Direction = ""
		}
		d.Entity(change.EntityComponent, name).Schema(change.CodeOpenAPIDocumentChanged, nil, []change.Change{found})
	}
}

// reportUnusedComponent reports each place in which a component that no operation refers to differs.
func reportUnusedComponent(d format.Diff, path []string, before, after change.Value) {
	d = d.Entity(change.EntityComponent, path[len(path)-1])
	change.EachMember(before.V, after.V, path, surface.MaxDepth, func(at []string, before, after change.Value) {
		if slices.ContainsFunc(at[len(path):], isExtension) {
			d.Add(change.CodeOpenAPIDocumentChanged, change.Informational, change.ReasonExtensionChanged,
				"an extension changed").At(at...).Show(before, after)
			return
		}
		d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonUnusedComponentChanged,
			"it changed, though no operation refers to it").At(at...).Show(before, after)
	})
}

// usedComponents returns the reference to each component that an operation of either document leads into.
func (c *comparer) usedComponents() map[string]bool {
	used := map[string]bool{}
	use := func(ref string) {
		if path := pathOf(ref); len(path) >= 3 && path[0] == "components" {
			used[componentRef(path[1], path[2])] = true
		}
	}
	for _, doc := range []*document{c.old, c.current} {
		operations := object{"paths": doc.root["paths"], "webhooks": doc.root["webhooks"]}
		holders := []any{operations}
		for ref := range doc.referenceGraph(referencesIn(operations, position{})) {
			use(ref)
			if !strings.HasPrefix(ref, "#/components/schemas/") {
				holders = append(holders, doc.target(ref))
			}
		}
		useEntries := func(o object, _ position) {
			for _, entry := range entriesOf(o) {
				use(unescape(format.As[string](entry["$ref"])))
			}
		}
		walker{visitObject: useEntries, visitSchema: func(any) {}}.walk(holders, position{})
	}
	return used
}
