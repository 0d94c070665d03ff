//go:build !unix

package disk

import (
	"os"
	"path/filepath"
)

func statusIn(folder *os.File, base string) (status, error) {
	info, err := os.Lstat(filepath.Join(folder.Name(), base))
	if err != nil {
		return status{}, err
	}
	return status{int64(info.Mode()), info.Size(), info.ModTime(), info.ModTime()}, nil
}
