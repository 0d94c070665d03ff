package disk

import (
	"encoding/binary"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Stamp is a hash of a file's path, mode, size and times, which is how git too knows that
// a file is as it was. One of the times is that of the last change, which no program can set.
// Windows does not have it.
type Stamp uint64

// A File is a folder's entry, and its stamp.
type File struct {
	fs.DirEntry
	Stamp   Stamp
	changed time.Time
}

// Settled reports whether any change to the file after some moment would change its stamp.
// One within the same tick of the file system's clock would not.
func (f File) Settled(at time.Time) bool { return clearlyBefore(f.changed, at) }

func clearlyBefore(changed, at time.Time) bool {
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return at.Sub(changed) > tick
}

// Still reports whether no file has come to or left any of some folders since a moment.
func Still(root *os.Root, folders []string, since time.Time) bool {
	return !slices.ContainsFunc(folders, func(dir string) bool {
		info, err := os.Stat(filepath.Join(root.Name(), dir))
		return err != nil || !clearlyBefore(info.ModTime(), since)
	})
}

// status is what the system says of a file.
type status struct {
	mode, size        int64
	modified, changed time.Time
}

func (s status) stamp(dir, base string) Stamp {
	b := append(append(append(make([]byte, 0, 256), dir...), '/'), base...)
	for _, n := range [...]int64{s.mode, s.size, s.modified.UnixNano(), s.changed.UnixNano()} {
		b = binary.BigEndian.AppendUint64(b, uint64(n))
	}
	h := fnv.New64a()
	h.Write(b)
	return Stamp(h.Sum64())
}

// StampOf returns the stamp that [Walk] would give a file, or 0 if there is no such file.
func StampOf(root *os.Root, name string) Stamp {
	folder, err := root.Open(path.Dir(name))
	if err != nil {
		return 0
	}
	defer folder.Close()
	s, err := statusIn(folder, path.Base(name))
	if err != nil {
		return 0
	}
	return s.stamp(path.Dir(name), path.Base(name))
}

// Walk calls visit, from several goroutines, with the files of each folder at or under dir.
// It follows no link, and passes over hidden files.
func Walk(root *os.Root, dir string, visit func(dir string, files []File)) error {
	if _, err := root.Stat(dir); err != nil { // as it may lead out of the root
		return err
	}
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	var walk func(dir string) error
	walk = func(dir string) error {
		folders, files, err := contents(root, dir)
		visit(dir, files)
		for _, below := range folders {
			if err == nil && (len(folders) < 8 || !group.TryGo(func() error { return walk(below) })) {
				err = walk(below)
			}
		}
		return err
	}
	group.Go(func() error { return walk(dir) })
	return group.Wait()
}

func contents(root *os.Root, dir string) (folders []string, files []File, err error) {
	folder, err := os.OpenFile(filepath.Join(root.Name(), dir), readOnly, 0)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	files = make([]File, 0, len(entries))
	for _, d := range entries {
		if d.IsDir() {
			folders = append(folders, dir+"/"+d.Name())
		} else if !strings.HasPrefix(d.Name(), ".") {
			s, err := statusIn(folder, d.Name())
			if err != nil {
				return nil, nil, err
			}
			files = append(files, File{d, s.stamp(dir, d.Name()), s.changed})
		}
	}
	return folders, files, err
}
