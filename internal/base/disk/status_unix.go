//go:build unix

package disk

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// statusIn returns the status of a file in an open folder. It does not follow a link.
func statusIn(folder *os.File, base string) (status, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(int(folder.Fd()), base, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return status{}, err
	}
	return status{
		mode:     int64(stat.Mode),
		size:     stat.Size,
		modified: time.Unix(stat.Mtim.Unix()),
		changed:  time.Unix(stat.Ctim.Unix()),
	}, nil
}
