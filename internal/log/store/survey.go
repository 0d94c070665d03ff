package store

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/disk"
)

// A survey compares the stamps of the files under receipts/ with those that a cache has. It reads
// no file.
type survey struct {
	// began is by the system's own clock, since it is compared with the times of files.
	began   time.Time
	folders []string
	stamps  []disk.Stamp // of every file

	unchanged  int  // how many of the cache's files are still there
	newAnchors int  // how many of the other files are anchors
	unsettled  bool // a new file is too recent to be cached; see [disk.File.Settled]
	failed     bool // the walk failed, for a reason that reading the files will give

	// newEntries has, by folder, each new file and the folders above it. It is nil without a cache.
	newEntries map[string][]fs.DirEntry
}

// takeSurvey walks a registry. The cached stamps are sorted, or nil if there is no cache.
func takeSurvey(root *os.Root, cached []disk.Stamp) *survey {
	s := &survey{began: time.Now(), stamps: make([]disk.Stamp, 0, len(cached)+len(cached)/16)}
	if cached != nil {
		s.newEntries = map[string][]fs.DirEntry{Dir: nil}
	}

	var mu sync.Mutex
	err := disk.Walk(root, Dir, func(dir string, files []disk.File) {
		added := notAmong(cached, files)
		mu.Lock()
		defer mu.Unlock()
		s.addFolder(dir, files, added)
	})
	s.failed = err != nil

	for _, entries := range s.newEntries {
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return s
}

// notAmong returns the files whose stamps are not among some sorted ones.
func notAmong(stamps []disk.Stamp, files []disk.File) []disk.File {
	var others []disk.File
	for _, file := range files {
		_, found := slices.BinarySearch(stamps, file.Stamp)
		if !found {
			others = append(others, file)
		}
	}
	return others
}

// addFolder records a folder's files, of which those in added are new.
func (s *survey) addFolder(dir string, files, added []disk.File) {
	s.folders = append(s.folders, dir)
	s.unchanged += len(files) - len(added)
	for _, file := range files {
		s.stamps = append(s.stamps, file.Stamp)
	}
	for _, file := range added {
		if !file.Settled(s.began) {
			s.unsettled = true
		}
		if IsAnchor(file.Name()) {
			s.newAnchors++
		}
		if s.newEntries != nil {
			s.addNewEntry(dir, file.DirEntry)
		}
	}
}

// addNewEntry lists an entry in its folder, and that folder in those above it.
func (s *survey) addNewEntry(dir string, entry fs.DirEntry) {
	if _, ok := s.newEntries[dir]; !ok {
		s.addNewEntry(path.Dir(dir), folderEntry(path.Base(dir)))
	}
	s.newEntries[dir] = append(s.newEntries[dir], entry)
}

// A folderEntry is the name of a folder as an [fs.DirEntry].
type folderEntry string

func (f folderEntry) Name() string             { return string(f) }
func (folderEntry) IsDir() bool                { return true }
func (folderEntry) Type() fs.FileMode          { return fs.ModeDir }
func (folderEntry) Info() (fs.FileInfo, error) { return nil, fs.ErrInvalid }

// A newFilesFS is a registry whose listings have only the new files of a survey. Any file can still
// be read by its name.
type newFilesFS struct {
	fs.ReadLinkFS
	entries map[string][]fs.DirEntry
}

func (n newFilesFS) ReadDir(dir string) ([]fs.DirEntry, error) { return n.entries[dir], nil }
