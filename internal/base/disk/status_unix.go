//go:build unix

package disk

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func statusIn(folder *os.File, base string) (status, error) {
	var s unix.Stat_t
	err := unix.Fstatat(int(folder.Fd()), base, &s, unix.AT_SYMLINK_NOFOLLOW)
	return status{int64(s.Mode), s.Size, time.Unix(s.Mtim.Unix()), time.Unix(s.Ctim.Unix())}, err
}
