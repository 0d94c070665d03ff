package content

import (
	"errors"
	"io/fs"
	"path"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

const maxMarkdownSize = 128 << 10

// IntroPage is the page that introduces the registry on its front page.
const IntroPage = "index"

// PageFile returns the file of a Markdown page.
func PageFile(name string) string { return path.Join(Dir, name+".md") }

// Pages returns the names of the Markdown pages.
func Pages(fsys fs.FS) ([]string, error) { return list(fsys, Dir, ".md") }

// Markdown returns a page, or nil if there is no such file.
func Markdown(fsys fs.FS, name string) ([]byte, error) {
	data, err := text.ReadFS(fsys, name, maxMarkdownSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("%w", err)
	}
	return data, nil
}

// AboutFile returns a subject's prose.
func AboutFile(slug string) string { return SubjectDir(slug) + "/about.md" }

// CheckAbout fails if a subject has prose under nearly the right name.
func CheckAbout(fsys fs.FS, slug string) error {
	wanted := path.Base(AboutFile(slug))
	entries, _ := fs.ReadDir(fsys, SubjectDir(slug)) // Reading the subject's settings reports an unreadable folder.
	for _, entry := range entries {
		if entry.Name() != wanted && asMeant(entry.Name()) == wanted {
			return errMisnamed(SubjectDir(slug), entry.Name())
		}
	}
	return nil
}
