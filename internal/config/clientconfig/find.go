package clientconfig

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// usualFiles are where clients keep a project's servers.
var usualFiles = []string{
	".mcp.json",
	".vscode/mcp.json",
	".cursor/mcp.json",
	"mcp.json",
	".vscode/settings.json",
	".devcontainer/devcontainer.json",
	".codex/config.toml",
	".gemini/settings.json",
	".zed/settings.json",
	"opencode.json",
	"opencode.jsonc",
	".opencode/opencode.json",
	".opencode/opencode.jsonc",
}

// Find returns the configs that a project has, as paths with slashes from its folder, in a fixed
// order. Some may be settings without a server. A link that leaves the project is returned too,
// since a client would follow it, and [Read] refuses it.
func Find(projectDir string) []string {
	var found []string
	for _, name := range usualFiles {
		info, err := os.Stat(filepath.Join(projectDir, filepath.FromSlash(name)))
		if err == nil && info.Mode().IsRegular() {
			found = append(found, name)
		}
	}
	return found
}

// ProjectOf returns the folder that a config belongs to, judging by its path alone.
func ProjectOf(file string) string {
	dir := filepath.Dir(file)
	name := filepath.Base(dir)
	if strings.HasPrefix(name, ".") && name != "." && name != ".." {
		return filepath.Dir(dir)
	}
	return dir
}

var settingsName = regexp.MustCompile(`(?i)^(settings(\.local)?\.json|opencode\.jsonc?|\.?devcontainer\.json|` +
	`\.claude\.json|claude_desktop_config\.json|.*\.toml|.*\.code-workspace)$`)

// isSettings reports whether a file is for all of a client's settings, and so need have no server.
func isSettings(file string) bool {
	return settingsName.MatchString(filepath.Base(file))
}

// isInside reports whether a path is a folder or is below it. Both are absolute.
func isInside(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// realPath follows the links in a path. It leaves alone a path that does not exist.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
