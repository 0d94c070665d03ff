package ci

import (
	"maps"
	"slices"
	"strings"
)

// commandEscaper keeps a value as text inside a workflow command. The runner decodes these three.
var commandEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")

// MaskCommands returns the workflow commands that hide the variables' values in a job's log. A short
// value is hidden too, since a short password is still a secret.
func MaskCommands(variables map[string]string) []string {
	values := slices.Compact(slices.Sorted(maps.Values(variables)))

	var commands []string
	for _, value := range values {
		if strings.TrimSpace(value) == "" {
			continue // The runner refuses to hide white space.
		}
		commands = append(commands, "::add-mask::"+commandEscaper.Replace(value))
	}
	return commands
}
