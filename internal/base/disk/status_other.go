//go:build !unix

package disk

import (
	"os"
	"path/filepath"
)

// statusIn returns the status of a file in an open folder. This system keeps no time of the last
// change, so the time of the last write stands in for it.
func statusIn(folder *os.File, base string) (status, error) {
	info, err := os.Lstat(filepath.Join(folder.Name(), base))
	if err != nil {
		return status{}, err
	}
	return status{
		mode:     int64(info.Mode()),
		size:     info.Size(),
		modified: info.ModTime(),
		changed:  info.ModTime(),
	}, nil
}
