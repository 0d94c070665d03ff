package ci

import (
	"maps"
	"slices"
	"strings"
)

// commandEscaper keeps a value text inside a workflow command, whose runner decodes these three.
var commandEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")

// MaskCommands returns the workflow commands that hide the variables' values in a
// job's log. A short value is hidden too, since a short password is still a secret.
func MaskCommands(variables map[string]string) []string {
	var commands []string
	for _, value := range slices.Compact(slices.Sorted(maps.Values(variables))) {
		if strings.TrimSpace(value) != "" { // the runner refuses to hide white space
			commands = append(commands, "::add-mask::"+commandEscaper.Replace(value))
		}
	}
	return commands
}
