package openapi

import (
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// compareOutsideOperations compares what a document says of itself, its servers and security
// schemes, and the components that no operation uses.
func (c *comparer) compareOutsideOperations(d format.Diff) {
	old := c.old.root
	current := c.current.root
	d.Members(nil, old, current, "openapi", "info", "paths", "webhooks", "components", "security", "servers")
	d.Members([]string{"info"}, old["info"], current["info"])

	oldServers := change.Member(old, "servers")
	currentServers := change.Member(current, "servers")
	if !oldServers.Equal(currentServers) {
		d.Add(change.CodeOpenAPIServersChanged, change.Indeterminate, change.ReasonDeclarationChanged,
			"the servers that it names changed").At("servers").Show(oldServers, currentServers)
	}
	d.Schemes([]string{"components", "securitySchemes"}, c.old.securitySchemes(), c.current.securitySchemes())

	change.EachMember(old["paths"], current["paths"], []string{"paths"}, 1, func(path []string, before, after change.Value) {
		if isExtension(path[len(path)-1]) {
			d.Member(path, before, after)
		}
	})
	c.compareUnusedComponents(d)
}

// compareUnusedComponents reports the components that changed and that no operation refers to. Such
// a component may still matter: a discriminator can select a schema by its name alone, and another
// document can refer to anything.
func (c *comparer) compareUnusedComponents(d format.Diff) {
	const reason = change.ReasonUnusedComponentChanged
	old := format.As[object](c.old.root["components"])
	current := format.As[object](c.current.root["components"])
	discriminates := hasDiscriminator(c.old) || hasDiscriminator(c.current)

	for _, group := range change.Names(old, current) {
		// Schemes have been compared already, and path items count where they are used.
		if group == "securitySchemes" || group == "pathItems" {
			continue
		}
		report := func(path []string, before, after change.Value) {
			name := path[len(path)-1]
			if c.usedRefs["#/components/"+group+"/"+pointerEscaper.Replace(name)] {
				return
			}
			switch {
			case before.Present && after.Present:
				d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, reason,
					"a component that no operation refers to changed").At(path...).Show(before, after)
			case discriminates && group == "schemas":
				d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, reason,
					"a schema that a discriminator may select was "+addedOrRemoved(after.Present)).At(path...)
			default:
				d.Add(change.CodeOpenAPIDocumentChanged, change.Informational, reason,
					"a component that no operation refers to was "+addedOrRemoved(after.Present)).At(path...)
			}
		}
		change.EachMember(old[group], current[group], []string{"components", group}, 1, report)
	}
}

func hasDiscriminator(doc *document) bool {
	found := false
	eachObject(doc.root, func(o object) {
		if o["discriminator"] != nil {
			found = true
		}
	})
	return found
}
