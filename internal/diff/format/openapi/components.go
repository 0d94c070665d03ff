package openapi

import (
	"slices"

	"github.com/passport/passport/internal/diff/format"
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

// compareComponents reports what the changes to operations leave unsaid of the components. One that no
// operation refers to may still matter, since another document can refer to anything.
func (c *comparer) compareComponents(d format.Diff) {
	const reason = change.ReasonUnusedComponentChanged
	old := objectAt(c.old.root, "components")
	current := objectAt(c.current.root, "components")
	used := c.usedComponents()

	for _, group := range change.Names(old, current) {
		// Schemes have been compared already, and path items count where they are used.
		if group == "securitySchemes" || group == "pathItems" || isExtension(group) {
			continue
		}
		report := func(path []string, before, after change.Value) {
			name := path[len(path)-1]
			isUsed := used[componentRef(group, name)]
			isOnBothSides := before.Present && after.Present
			switch {
			case isUsed && isOnBothSides && group == string(schemaKind):
				component := d.Entity(change.EntityComponent, name)
				component.Schema(change.CodeOpenAPIDocumentChanged, nil, c.schemas.Unexplained(before.V, after.V, path))
			case isUsed:
			case isOnBothSides:
				reportUnusedComponent(d, path, before, after)
			default:
				d.Add(change.CodeOpenAPIDocumentChanged, change.Informational, reason,
					"a component that no operation refers to was "+addedOrRemoved(after.Present)).At(path...)
			}
		}
		change.EachMember(old[group], current[group], []string{"components", group}, 1, report)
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
	for _, doc := range []*document{c.old, c.current} {
		operations := object{"paths": doc.root["paths"], "webhooks": doc.root["webhooks"]}
		for ref := range doc.referenceGraph(referencesIn(operations, position{})) {
			if path := pathOf(ref); len(path) >= 3 && path[0] == "components" {
				used[componentRef(path[1], path[2])] = true
			}
		}
	}
	return used
}
