// Package content reads the part of a registry that people edit:
//
//	content/registry.toml
//	content/subjects/SLUG/{subject.toml,manifest.json,about.md}
//	content/imported/SLUG.toml
//	content/benchmarks/ID.toml
//	content/outcomes/NAME.jws
//	content/NAME.md
//	content/static/…
//
// Nothing here is evidence. A manifest counts once a run has recorded it. All
// errors are of kind [problem.Usage], and name the file.
package content

import (
	"os"
	"path/filepath"

	"github.com/passport/passport/internal/base/problem"
)

// Fixed paths in a registry.
const (
	Dir           = "content"
	ConfigFile    = Dir + "/registry.toml"
	SubjectsDir   = Dir + "/subjects"
	StaticDir     = Dir + "/static"
	BenchmarksDir = Dir + "/benchmarks"
)

func fieldError(name, field string, err error) error {
	return problem.Usagef("%s: %s: %w", name, field, err)
}

// FindRoot returns the registry that dir is in.
func FindRoot(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ConfigFile)); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", problem.Usagef("%s is not in a registry: there is no %s here or above", start, ConfigFile).
				Hintf(`name a registry with -C DIR, or make one with "passport init DIR --url URL"`)
		}
	}
}
