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

// A survey is the files under receipts/, set against those that a cache has. None is read.
type survey struct {
	began   time.Time
	folders []string
	stamps  []disk.Stamp // of them all
	// found is how many of the cache's are still there. The rest are new.
	found, newAnchors int
	unsettled         bool // see [disk.File.Settled]
	failed            bool // for a reason that reading the files will give
	// listed has each new file and the folders above it, by folder. It is nil without a cache.
	listed map[string][]fs.DirEntry
}

func surveyOf(root *os.Root, cached []disk.Stamp) *survey {
	s := &survey{began: time.Now(), stamps: make([]disk.Stamp, 0, len(cached)+len(cached)/16)}
	if cached != nil {
		s.listed = map[string][]fs.DirEntry{Dir: nil}
	}
	var mu sync.Mutex
	err := disk.Walk(root, Dir, func(dir string, files []disk.File) {
		var added []disk.File
		for _, f := range files {
			if _, found := slices.BinarySearch(cached, f.Stamp); !found {
				added = append(added, f)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for _, f := range files {
			s.stamps = append(s.stamps, f.Stamp)
		}
		s.folders = append(s.folders, dir)
		s.found += len(files) - len(added)
		for _, f := range added {
			s.unsettled = s.unsettled || !f.Settled(s.began)
			if IsAnchor(f.Name()) {
				s.newAnchors++
			}
			if cached != nil {
				s.list(dir, f.DirEntry)
			}
		}
	})
	for _, entries := range s.listed {
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	s.failed = err != nil
	return s
}

func (s *survey) list(dir string, entry fs.DirEntry) {
	if _, known := s.listed[dir]; !known {
		s.list(path.Dir(dir), folder(path.Base(dir)))
	}
	s.listed[dir] = append(s.listed[dir], entry)
}

// A folder is the entry of one, by its name.
type folder string

func (f folder) Name() string             { return string(f) }
func (folder) IsDir() bool                { return true }
func (folder) Type() fs.FileMode          { return fs.ModeDir }
func (folder) Info() (fs.FileInfo, error) { return nil, fs.ErrInvalid }

// newFiles is a registry whose listings have only the new files of a survey. Any can be read.
type newFiles struct {
	fs.ReadLinkFS
	listed map[string][]fs.DirEntry
}

func (n newFiles) ReadDir(dir string) ([]fs.DirEntry, error) { return n.listed[dir], nil }
