// Package localfile reads a document that a user names, from disk or from a git revision, and the files
// that the document refers to.
package localfile

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// A File is a document that has been read.
type File struct {
	Data []byte
	// Name is the last element of its path.
	Name string
	// read reads another file by its path from this one's folder.
	read func(relative string, limit int) ([]byte, error)
}

var errOutside = errors.New("it is outside the document's repository or folder")

// Open reads a file of at most limit bytes. If there is no such file, a name of the form REVISION:PATH
// is looked for in git.
func Open(ctx context.Context, name string, limit int) (*File, error) {
	data, err := text.ReadFile(name, limit)
	if err == nil {
		read := func(relative string, limit int) ([]byte, error) { return readBeside(name, relative, limit) }
		return &File{Data: data, Name: filepath.Base(name), read: read}, nil
	}
	revision, inTree, hasColon := strings.Cut(name, ":")
	if !hasColon || filepath.VolumeName(name) != "" || !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("%w", err)
	}

	data, err = git.ReadObject(ctx, name, limit)
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(name), err).
			Hintf("in REVISION:PATH, the path is from the top of the repository unless it begins with ./")
	}
	read := func(relative string, limit int) ([]byte, error) {
		sibling := path.Join(path.Dir(inTree), relative)
		if strings.HasPrefix(inTree, "./") || strings.HasPrefix(inTree, "../") {
			sibling = "./" + sibling
		} else if !fs.ValidPath(sibling) {
			return nil, errOutside
		}
		return git.ReadObject(ctx, revision+":"+sibling, limit)
	}
	return &File{Data: data, Name: path.Base(inTree), read: read}, nil
}

// Beside reads a file that the document refers to by a relative URL.
func (f *File) Beside(address string, limit int) ([]byte, error) {
	u, err := url.Parse(address)
	if err != nil || u.IsAbs() || u.Host != "" {
		return nil, errors.New("nothing is fetched for a local file")
	}
	if path.IsAbs(u.Path) || f.read == nil {
		return nil, errOutside
	}
	return f.read(u.Path, limit)
}

// readBeside stays within the document's repository, or within its folder if it is in none. A document
// can come from anyone, and must not be able to have other files printed.
func readBeside(document, relative string, limit int) ([]byte, error) {
	folder, err := filepath.Abs(filepath.Dir(document))
	if err != nil {
		return nil, err
	}
	top := repositoryOf(folder)
	name, err := filepath.Rel(top, filepath.Join(folder, filepath.FromSlash(relative)))
	if err != nil || !filepath.IsLocal(name) {
		return nil, errOutside
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	// Opening a pipe would wait for ever. The root refuses a link that leads out of it.
	info, err := root.Stat(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return text.ReadListed(root.FS(), filepath.ToSlash(name), limit)
}

// repositoryOf returns the top of the repository that holds a folder, or else the folder.
func repositoryOf(folder string) string {
	for top := folder; ; top = filepath.Dir(top) {
		if git.Open(top) != nil {
			return top
		}
		if filepath.Dir(top) == top {
			return folder
		}
	}
}
