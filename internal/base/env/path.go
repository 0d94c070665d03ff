package env

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// LookPath finds a program on this environment's PATH. It passes over relative folders, since the
// working folder may be a stranger's clone.
func (e Env) LookPath(program string) (string, error) {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		found, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s: %w", program, exec.ErrNotFound)
}
