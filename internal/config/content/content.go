// Package content reads the part of a registry that people edit:
//
//	content/registry.toml
//	content/subjects/SLUG/{subject.toml,manifest.json,about.md}
//	content/benchmarks/ID.toml
//	content/outcomes/NAME.jws
//	content/NAME.md
//	content/static/…
//
// Nothing here is evidence. A manifest counts once a run has recorded it. All
// errors are of kind [problem.Usage], and name the file.
package content

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// Fixed paths in a registry.
const (
	Dir           = "content"
	ConfigFile    = Dir + "/registry.toml"
	SubjectsDir   = Dir + "/subjects"
	StaticDir     = Dir + "/static"
	BenchmarksDir = Dir + "/benchmarks"
)

const maxMarkdownSize = 128 << 10

// quote spells a string for a TOML file.
func quote(s string) string {
	data, _ := toml.Marshal(map[string]string{"k": s}) // strings always encode
	return strings.TrimSpace(strings.TrimPrefix(string(data), "k = "))
}

// A Misnamed is a file or folder that is not read, because of its name or because it is a link.
type Misnamed struct {
	Name  string
	Fault error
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

// asMeant undoes what Notepad and a file system that ignores case let pass.
func asMeant(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".txt") }

func errMisnamed(dir, name string) error {
	return problem.Usagef("%s is not read under that name; rename it to %s", text.Visible(path.Join(dir, name)), text.Visible(asMeant(name)))
}

// CheckAbout fails if a subject has prose under nearly the right name.
func CheckAbout(fsys fs.FS, slug string) error {
	entries, _ := fs.ReadDir(fsys, SubjectDir(slug)) // reading its settings says why
	for _, e := range entries {
		if want := path.Base(AboutFile(slug)); e.Name() != want && asMeant(e.Name()) == want {
			return errMisnamed(SubjectDir(slug), e.Name())
		}
	}
	return nil
}

func fieldError(name, field string, err error) error {
	return problem.Usagef("%s: %s: %w", name, field, err)
}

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

// FindRoot returns the registry that dir is in.
func FindRoot(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ConfigFile)); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", problem.Usagef("%s is not in a registry: there is no %s here or above", start, ConfigFile).
				Hintf(`name a registry with -C DIR, or make one with "passport init DIR --url URL"`)
		}
	}
}
