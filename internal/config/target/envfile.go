package target

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// MaxEnvFileSize is above what GitHub lets one secret hold.
const MaxEnvFileSize = 256 << 10

var (
	envLine = regexp.MustCompile(`^(?:export[ \t]+)?([^=\s]+)[ \t]*=(.*)$`)
	// envValue is a value in single quotes, in double quotes or in none, and then any comment.
	envValue = regexp.MustCompile(`^[ \t]*?(?:'([^']*)'|"([^"\\]*)"|([^'"\s].*?)?)(?:[ \t]+#.*)?$`)
)

// ParseEnvFile reads lines of NAME=value, as in a .env file. Nothing in a value is expanded
// or unescaped. Its errors repeat nothing of the input, which is secret.
func ParseEnvFile(data []byte) (map[string]string, error) {
	variables := map[string]string{}
	for i, line := range strings.Split(strings.ReplaceAll(string(data), "\r", "\n"), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		name, value, err := parseEnvLine(line)
		if earlier, twice := variables[name]; twice && earlier != value {
			err = errors.New("an earlier line gives this name another value")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		variables[name] = value
	}
	return variables, nil
}

func parseEnvLine(line string) (name, value string, err error) {
	assignment := envLine.FindStringSubmatch(line)
	if assignment == nil {
		return "", "", errors.New("want NAME=value")
	}
	forms := envValue.FindStringSubmatch(assignment[2])
	if forms == nil {
		return "", "", errors.New("a value in quotes must end its line, and one with a backslash takes single quotes")
	}
	return assignment[1], cmp.Or(forms[1:]...), CheckEnv(assignment[1])
}
