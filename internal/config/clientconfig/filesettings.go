package clientconfig

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// applyFileSettings applies the settings that are about servers and stand outside their entries.
func (c *config) applyFileSettings(entries []*entry) error {
	rejected, err := c.rejectedByClaudeCode()
	if err != nil {
		return err
	}
	excluded := setOf(rejected, at(c.projectSettings(), "disabledMcpServers"))
	var allowed map[string]bool
	if c.isGemini() {
		maps.Copy(excluded, setOf(at(c.document, "mcp", "excluded"), c.document["excludeMCPServers"]))
		allowed = setOf(at(c.document, "mcp", "allowed"), c.document["allowMCPServers"])
	}
	filters := c.toolFilters()
	if len(filters)*len(entries) > maxContainers {
		return errors.New("its tool filters times its servers are more than 100,000; copy the servers to a file of their own")
	}
	for _, e := range entries {
		if excluded[e.name] || len(allowed) > 0 && !allowed[e.name] {
			e.disabled = true
		}
		if c.isGemini() {
			e.bareVariables = true
		}
		var rules []any
		for _, filter := range filters {
			if filter.mayCover(e.name) {
				rules = append(rules, filter.rule)
			}
		}
		if len(rules) > 0 {
			e.settings[fileFilter] = rules
		}
	}
	return nil
}

// isGemini reports whether the file is one of Gemini CLI's.
func (c *config) isGemini() bool {
	name := filepath.Base(c.file)
	folder := filepath.Base(filepath.Dir(c.file))
	hasItsLayout := name == "settings.json" && c.document["mcpServers"] != nil
	return hasItsLayout || folder == ".gemini" || name == "gemini-extension.json"
}

// rejectedByClaudeCode returns the servers of a project's .mcp.json that its shared settings turn
// off. Each person's own settings are left out, since CI does not have them.
func (c *config) rejectedByClaudeCode() (any, error) {
	if c.file != filepath.Join(c.project, ".mcp.json") {
		return nil, nil
	}
	file := filepath.Join(c.project, ".claude", "settings.json")
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || !isInside(realPath(c.project), realPath(file)) {
		return nil, nil //nolint:nilerr // Without these settings, no server is turned off.
	}
	settings, err := open(file, c.opts)
	if err != nil {
		return nil, err
	}
	return settings.document["disabledMcpjsonServers"], nil
}

// fileFilter is the setting of an entry that has the file's rules for its tools.
const fileFilter = "tool_rules"

// A toolFilter is a rule that shows or hides the tools of any server.
type toolFilter struct {
	rule string
	// prefix is what the names that it covers begin with, in the form SERVER_TOOL.
	prefix string
}

func (f toolFilter) mayCover(server string) bool {
	return strings.HasPrefix(server+"_", f.prefix) || strings.HasPrefix(f.prefix, server+"_")
}

// toolFilters returns opencode's patterns, and the names that Gemini CLI excludes from all servers.
func (c *config) toolFilters() []toolFilter {
	var filters []toolFilter
	tools, _ := c.document["tools"].(object)
	for _, pattern := range slices.Sorted(maps.Keys(tools)) {
		isOn, isRule := tools[pattern].(bool)
		if isRule && c.document["mcp"] != nil && !c.isGemini() {
			prefix, _, _ := strings.Cut(strings.ReplaceAll(pattern, "?", "*"), "*")
			filters = append(filters, toolFilter{rule: fmt.Sprint(pattern, "=", isOn), prefix: prefix})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(setOf(tools["exclude"], c.document["excludeTools"]))) {
		filters = append(filters, toolFilter{rule: name + "=false"})
	}
	return filters
}

// setOf returns the strings of some lists.
func setOf(lists ...any) map[string]bool {
	set := map[string]bool{}
	for _, list := range lists {
		items, _ := list.([]any)
		for _, item := range items {
			if name, ok := item.(string); ok {
				set[name] = true
			}
		}
	}
	return set
}
