package content

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// A Misnamed is a file or folder that is not read, because of its name or because it is a link.
type Misnamed struct {
	Name  string
	Fault error
}

// CheckFolder refuses a link in the place of a folder. A folder may be absent.
func CheckFolder(fsys fs.FS, dir string) error {
	info, err := fs.Lstat(fsys, dir)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return problem.Usagef("%s: not a folder; links are not followed", dir)
	}
	return nil
}

// list is [scan] for a folder in which a misnamed entry is an error.
func list(fsys fs.FS, dir, ext string) ([]string, error) {
	names, misnamed, err := scan(fsys, dir, ext)
	if len(misnamed) > 0 {
		return nil, misnamed[0].Fault
	}
	return names, err
}

// scan returns the names in dir that end in ext, without it; with ext "", those
// of its folders. Hidden files are passed over, and each name must be a slug.
func scan(fsys fs.FS, dir, ext string) (names []string, misnamed []Misnamed, err error) {
	if err := CheckFolder(fsys, dir); err != nil {
		return nil, nil, err
	}
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, problem.Usagef("%w", err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || ext == "" && entry.Type().IsRegular() {
			continue
		}
		name, matches := strings.CutSuffix(entry.Name(), ext)
		if !matches {
			if strings.HasSuffix(asMeant(entry.Name()), ext) {
				misnamed = append(misnamed, Misnamed{Name: entry.Name(), Fault: errMisnamed(dir, entry.Name())})
			}
			continue
		}
		fault := slug.Check(name)
		if entry.Type()&fs.ModeSymlink != 0 {
			fault = text.ErrIrregular
		}
		if fault != nil {
			fault = problem.Usagef("%s: %w", text.Visible(path.Join(dir, entry.Name())), fault)
			misnamed = append(misnamed, Misnamed{Name: entry.Name(), Fault: fault})
			continue
		}
		names = append(names, name)
	}
	return names, misnamed, nil
}

// SubjectFolders is [Slugs] for a caller that goes on without the folders that are misnamed.
func SubjectFolders(fsys fs.FS) (slugs []string, misnamed []Misnamed, err error) {
	return scan(fsys, SubjectsDir, "")
}

// asMeant returns the name that was probably meant. Notepad adds .txt unseen, and a file
// system that ignores case hides a capital letter until the registry is built elsewhere.
func asMeant(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".txt") }

func errMisnamed(dir, name string) error {
	return problem.Usagef("%s is not read under that name; rename it to %s",
		text.Visible(path.Join(dir, name)), text.Visible(asMeant(name)))
}
