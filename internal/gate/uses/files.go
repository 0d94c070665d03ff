package uses

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// lockfile matches ours, which names every tool, and those of package managers.
var lockfile = regexp.MustCompile(`(?i)([.-]lock\.(json|ya?ml)|\.lock|^go\.sum)$`)

// installedFolders are left out where git cannot say what is ignored.
var installedFolders = []string{".git", ".hg", ".svn", "node_modules", ".venv", "venv", "__pycache__"}

func orCurrent(dir string) string { return cmp.Or(dir, ".") }

// projectFiles returns the files to search, sorted. After an error, it returns those that it has.
func projectFiles(ctx context.Context, projectDir string, skip []string) ([]string, error) {
	dir, err := filepath.Abs(projectDir)
	if err != nil {
		return nil, err
	}
	skipped := map[string]bool{}
	for _, file := range skip {
		if relative, err := filepath.Rel(dir, file); err == nil {
			file = relative
		}
		skipped[filepath.ToSlash(filepath.Clean(file))] = true
	}

	files, err := list(ctx, dir)
	files = slices.DeleteFunc(files, func(file string) bool {
		return skipped[file] || lockfile.MatchString(path.Base(file))
	})
	slices.Sort(files)
	// Git lists a file with a conflict once for each side.
	files = slices.Compact(files)
	if len(files) > maxFiles {
		return files[:maxFiles], problem.Unknownf("only the first 500,000 files were searched")
	}
	return files, err
}

// list asks git for the files of a folder, and of the repositories inside it. If git knows of
// none, the folder is outside git or is itself ignored, and list walks it instead.
func list(ctx context.Context, dir string) ([]string, error) {
	entries, err := git.Unignored(ctx, dir)
	if err != nil || len(entries) == 0 {
		return walk(ctx, dir)
	}
	var files []string
	var firstErr error
	for _, entry := range entries {
		entry = strings.TrimSuffix(entry, "/")
		inner := filepath.Join(dir, entry)
		info, err := os.Lstat(inner)
		if err != nil || !info.IsDir() {
			files = append(files, entry)
			continue
		}
		if inner == dir || git.Open(inner) == nil {
			continue // It is a submodule that is not checked out.
		}
		nested, err := list(ctx, inner)
		firstErr = cmp.Or(firstErr, err)
		for _, file := range nested {
			files = append(files, entry+"/"+file)
		}
	}
	return files, firstErr
}

func walk(ctx context.Context, dir string) ([]string, error) {
	var files []string
	var firstErr error
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case len(files) > 2*maxFiles:
			return fs.SkipAll
		case err != nil && firstErr == nil:
			firstErr = problem.Unknownf("the folder %s could not be searched", text.Visible(name))
		case err != nil:
		case entry.IsDir() && slices.Contains(installedFolders, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, name)
		}
		return nil
	})
	if err != nil {
		return files, err
	}
	return files, firstErr
}
