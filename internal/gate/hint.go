package gate

import (
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

func hintsOf(tool surface.Capability) map[string]bool {
	annotations, _ := schematree.At(tool.Normal(), "annotations")
	return change.HintsOf(annotations)
}

func toolsOf(observation *surface.Observation) []surface.Capability {
	if observation == nil {
		return nil
	}
	return (&surface.Section{Capabilities: observation.Capabilities}).Of(surface.Tool)
}

// toolHints returns the hints of each tool by its name: as they are now, or else as they were locked.
func toolHints(locked *Locked, current *surface.Observation) map[string]map[string]bool {
	tools := toolsOf(current)
	if locked != nil {
		tools = slices.Concat(toolsOf(locked.Observation), tools)
	}
	hints := map[string]map[string]bool{}
	for _, tool := range tools {
		hints[tool.Key] = hintsOf(tool)
	}
	return hints
}

// forbiddenTools returns a change for each tool that a server offers now, and that a rule forbids.
func (p *Policy) forbiddenTools(server *Server) []change.Change {
	var changes []change.Change
	for _, tool := range toolsOf(server.observation) {
		c := change.Change{
			Code:       change.CodeToolForbidden,
			Class:      change.Indeterminate,
			EntityKind: change.EntityCapability,
			EntityID:   tool.Key,
			Kind:       surface.Tool,
			Reason:     change.ReasonHintsMatchRule,
			Message:    "the policy forbids it",
			Hints:      hintsOf(tool),
		}
		forbids := func(rule Rule) bool {
			return rule.Forbid && rule.matches(Finding{Server: server.Name, Change: c, toolHints: c.Hints})
		}
		if slices.ContainsFunc(p.Rules, forbids) {
			changes = append(changes, c)
		}
	}
	return changes
}
