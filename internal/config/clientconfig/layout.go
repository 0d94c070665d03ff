package clientconfig

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// tables has the path to each place where some client keeps its servers by name.
var tables = [][]string{
	{"mcpServers"},                 // Claude Code, Claude Desktop, Cursor, Gemini CLI and Windsurf
	{"servers"},                    // VS Code's mcp.json
	{"mcp", "servers"},             // VS Code's settings, and opencode 2
	{"mcp.servers"},                // VS Code's settings, with the key written in one piece
	{"settings", "mcp", "servers"}, // VS Code's workspace file
	{"customizations", "vscode", "mcp", "servers"}, // a development container
	{"mcp_servers"},     // Codex
	{"context_servers"}, // Zed
}

// at returns the value at a path, or nil.
func at(value any, path ...string) any {
	for _, key := range path {
		members, _ := value.(object)
		value = members[key]
	}
	return value
}

// looksLikeEntry tells a server from a table of servers, and from a setting beside it.
func looksLikeEntry(value any) bool {
	for _, key := range slices.Concat(urlKeys, []string{"command", "enabled"}) {
		switch at(value, key).(type) {
		case string, []any, bool:
			return true
		}
	}
	return false
}

// entries returns all the servers of the file, with the settings around them applied.
func (c *config) entries() ([]*entry, error) {
	listed, err := listedEntry(c.document)
	if err != nil {
		return nil, err
	}
	entries, hasTable, err := c.tableEntries()
	if err != nil {
		return nil, err
	}
	entries = append(entries, c.looseEntries()...)
	if listed != nil {
		entries = append(entries, listed)
	}
	entries = c.withProjectEntries(entries)

	mayHaveNone := hasTable || len(c.document) == 0 || isSettings(c.file)
	if len(entries) == 0 && !mayHaveNone {
		return nil, errors.New(`it lists no server: want "mcpServers", "servers", or a server.json with "remotes" or "packages"`)
	}
	seen := map[string]bool{}
	for _, e := range entries {
		// An import gives each a slug of its own, but a lockfile would pin only one of the two.
		if seen[e.name] && !c.opts.Import {
			return nil, fmt.Errorf("two servers are named %s; rename or remove one", text.Quote(e.name))
		}
		seen[e.name] = true
	}
	return entries, c.applyFileSettings(entries)
}

// tableEntries returns the servers in the usual tables, and whether the file has such a table.
func (c *config) tableEntries() (entries []*entry, hasTable bool, err error) {
	for _, path := range tables {
		value := at(c.document, path...)
		table, ok := value.(object)
		// A loose server may itself be called "servers".
		isOneServer := path[len(path)-1] == "servers" && looksLikeEntry(value) &&
			!slices.ContainsFunc(slices.Collect(maps.Values(table)), looksLikeEntry)
		if value == nil || isOneServer {
			continue
		}
		if !ok {
			return nil, false, fmt.Errorf("%s: want an object with a member for each server", strings.Join(path, "."))
		}
		hasTable = true
		inputs := parseInputs(at(c.document, slices.Concat(path[:len(path)-1], []string{"inputs"})...))
		for _, name := range slices.Sorted(maps.Keys(table)) {
			e := parseEntry(name, table[name])
			e.inputs = inputs
			entries = append(entries, e)
		}
	}
	return entries, hasTable, nil
}

// looseEntries returns the servers that stand among other settings. A plugin of Claude Code has
// them at the top of its file, opencode has them under "mcp", and Gemini CLI may have one there.
func (c *config) looseEntries() []*entry {
	var entries []*entry
	var parents []object
	if !isSettings(c.file) && c.document["mcpServers"] == nil {
		parents = append(parents, c.document)
	}
	if mcp, ok := c.document["mcp"].(object); ok {
		parents = append(parents, mcp)
	}
	for _, parent := range parents {
		for _, name := range slices.Sorted(maps.Keys(parent)) {
			_, hasType := at(parent[name], "type").(string)
			_, hasArgs := at(parent[name], "args").([]any)
			// VS Code's mcp.discovery.enabled is no server.
			isDiscovery := name == "discovery" && at(parent[name], "command") == nil && at(parent[name], "url") == nil
			if (looksLikeEntry(parent[name]) || hasType || hasArgs) && !isDiscovery {
				entries = append(entries, parseEntry(name, parent[name]))
			}
		}
	}
	if command := at(c.document, "mcp", "serverCommand"); command != nil {
		entries = append(entries, parseEntry("mcp", object{"command": command}))
	}
	return entries
}

// projectSettings returns what Claude Code's own file says of the project, or nil.
func (c *config) projectSettings() any {
	// No client reads these from a project's own config, where they could mask the real servers.
	if isInside(c.project, c.file) && filepath.Base(c.file) != ".claude.json" {
		return nil
	}
	projects, _ := c.document["projects"].(object)
	project := realPath(c.project)
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		if filepath.IsAbs(dir) && realPath(filepath.Clean(dir)) == project {
			return projects[dir]
		}
	}
	return nil
}

// withProjectEntries adds the servers that Claude Code keeps for the project. Each takes the
// place of the user's own server of that name.
func (c *config) withProjectEntries(entries []*entry) []*entry {
	table, _ := at(c.projectSettings(), "mcpServers").(object)
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return table[e.name] != nil })
	for _, name := range slices.Sorted(maps.Keys(table)) {
		entries = append(entries, parseEntry(name, table[name]))
	}
	return entries
}
