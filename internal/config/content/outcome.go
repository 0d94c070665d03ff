package content

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/problem"
)

// OutcomesDir is where signed outcomes wait to be recorded, as a pull request leaves them.
const OutcomesDir = Dir + "/outcomes"

// WaitingOutcomes returns the files in [OutcomesDir], less hidden ones and any README.
func WaitingOutcomes(fsys fs.FS) (names []string, err error) {
	entries, err := fs.ReadDir(fsys, OutcomesDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("%w", err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && path.Ext(entry.Name()) != ".md" {
			names = append(names, path.Join(OutcomesDir, entry.Name()))
		}
	}
	return names, nil
}
