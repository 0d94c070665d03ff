package disk

import (
	"encoding/binary"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Stamp is a hash of a file's path, mode, size and times. Git uses the same facts to know that a
// file is as it was. One of the times is that of the last change, which no program can set. Windows
// does not keep that time.
type Stamp uint64

// A File is a folder's entry, and its stamp.
type File struct {
	fs.DirEntry
	Stamp   Stamp
	changed time.Time
}

// Settled reports whether any change to the file after some moment would change its stamp. A second
// change within the same tick of the file system's clock would not.
func (f File) Settled(at time.Time) bool { return clearlyBefore(f.changed, at) }

// clearlyBefore reports whether a file's time is more than a tick of its clock before a moment.
func clearlyBefore(fileTime, moment time.Time) bool {
	tick := 20 * time.Millisecond
	if fileTime.Nanosecond() == 0 {
		// This file system keeps whole seconds, and may keep only even ones.
		tick = 2 * time.Second
	}
	return moment.Sub(fileTime) > tick
}

// Still reports whether no file has come to or left any of some folders since a moment.
func Still(root *os.Root, folders []string, since time.Time) bool {
	for _, dir := range folders {
		info, err := os.Stat(filepath.Join(root.Name(), dir))
		if err != nil || !clearlyBefore(info.ModTime(), since) {
			return false
		}
	}
	return true
}

// A status is what the system says of a file.
type status struct {
	mode     int64
	size     int64
	modified time.Time
	changed  time.Time
}

func (s status) stamp(dir, base string) Stamp {
	facts := make([]byte, 0, 256)
	facts = append(facts, dir...)
	facts = append(facts, '/')
	facts = append(facts, base...)
	for _, number := range [...]int64{s.mode, s.size, s.modified.UnixNano(), s.changed.UnixNano()} {
		facts = binary.BigEndian.AppendUint64(facts, uint64(number))
	}
	hash := fnv.New64a()
	hash.Write(facts)
	return Stamp(hash.Sum64())
}

// StampOf returns the stamp that [Walk] would give a file, or 0 if there is no such file.
func StampOf(root *os.Root, name string) Stamp {
	dir := path.Dir(name)
	base := path.Base(name)
	folder, err := root.Open(dir)
	if err != nil {
		return 0
	}
	defer folder.Close()
	fileStatus, err := statusIn(folder, base)
	if err != nil {
		return 0
	}
	return fileStatus.stamp(dir, base)
}

// Walk calls visit, from several goroutines, with the files of each folder at or under dir. It
// follows no link, and passes over hidden files.
func Walk(root *os.Root, dir string, visit func(dir string, files []File)) error {
	// The walk opens folders by their full paths, so first the root must agree that dir is inside it.
	if _, err := root.Stat(dir); err != nil {
		return err
	}
	w := &walker{root: root, visit: visit}
	w.group.SetLimit(2 * runtime.GOMAXPROCS(0))
	w.group.Go(func() error { return w.walk(dir) })
	return w.group.Wait()
}

type walker struct {
	root  *os.Root
	visit func(dir string, files []File)
	group errgroup.Group
}

func (w *walker) walk(dir string) error {
	folders, files, err := readFolder(w.root, dir)
	if err != nil {
		return err
	}
	w.visit(dir, files)

	// A few folders are not worth a goroutine each.
	inParallel := len(folders) >= 8
	for _, below := range folders {
		if inParallel && w.group.TryGo(func() error { return w.walk(below) }) {
			continue
		}
		if err := w.walk(below); err != nil {
			return err
		}
	}
	return nil
}

// readFolder returns the paths of the folders in dir, and its files that are not hidden.
func readFolder(root *os.Root, dir string) (folders []string, files []File, err error) {
	folder, err := os.OpenFile(filepath.Join(root.Name(), dir), readOnly, 0)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	if err != nil {
		return nil, nil, err
	}

	files = make([]File, 0, len(entries))
	for _, entry := range entries {
		base := entry.Name()
		if entry.IsDir() {
			folders = append(folders, dir+"/"+base)
			continue
		}
		if strings.HasPrefix(base, ".") {
			continue
		}
		fileStatus, err := statusIn(folder, base)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, File{DirEntry: entry, Stamp: fileStatus.stamp(dir, base), changed: fileStatus.changed})
	}
	return folders, files, nil
}
