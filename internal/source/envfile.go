package source

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// MaxEnvFileSize is above what GitHub lets one secret hold.
const MaxEnvFileSize = 256 << 10

// ParseEnvFile reads lines of NAME=value. A value is all that follows the sign, with no
// quoting. Its errors repeat nothing of the input, which is secret.
func ParseEnvFile(data []byte) (map[string]string, error) {
	variables := map[string]string{}
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, found := strings.Cut(line, "=")
		if err := CheckEnv(name); err != nil || !found || name == "" {
			return nil, fmt.Errorf("line %d: %w", i+1, cmp.Or(err, errors.New("want NAME=value")))
		}
		variables[name] = value
	}
	return variables, nil
}
