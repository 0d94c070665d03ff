package site

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/site/output"
)

// reservedNames are the names at the top of a site under which a static file could pass for
// evidence.
var reservedNames = []string{"e", "log", "objects", "verify", BuildFile}

// copyStaticFiles copies the operator's own files, such as images and a CNAME, into the site.
func (s *Site) copyStaticFiles(out *output.Writer) error {
	return fs.WalkDir(s.fsys, content.StaticDir, func(source string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		// After any other error, copyStaticFile fails to read the path and reports that.
		if err == nil && (entry.IsDir() || isHidden(entry.Name())) {
			return nil
		}
		return s.copyStaticFile(source, out)
	})
}

func (s *Site) copyStaticFile(source string, out *output.Writer) error {
	name := strings.TrimPrefix(source, content.StaticDir+"/")
	if name == HeadersFile || name == robotsFile {
		return nil // writeHostFiles has appended this file to the site's own.
	}
	if isTaken(name, out.Hashes()) {
		return problem.Usagef("%s: the site uses that path itself", text.Visible(source)).Hintf("rename the file")
	}
	data, err := text.ReadRaw(s.fsys, source, output.MaxFileSize)
	if err != nil {
		return problem.Usagef("%w", err)
	}
	return out.WriteBytes(name, data)
}

// isTaken reports whether the site needs a path, or its first folder, for itself. It ignores the
// case of the path, as some file systems do.
func isTaken(name string, written map[string]string) bool {
	name = strings.ToLower(name)
	top, _, _ := strings.Cut(name, "/")
	return written[name] != "" || written[top] != "" || slices.Contains(reservedNames, top)
}

// unusedContentWarnings names the files at the top of content/ that no build reads.
func (s *Site) unusedContentWarnings() []string {
	var warnings []string
	entries, _ := fs.ReadDir(s.fsys, content.Dir) // The build has read this folder already.
	for _, entry := range entries {
		if entry.IsDir() || isHidden(entry.Name()) {
			continue
		}
		name := path.Join(content.Dir, entry.Name())
		if name == content.ConfigFile || path.Ext(name) == ".md" {
			continue
		}
		warning := text.Visible(name) + " is not used; files under " + content.StaticDir + " are copied to the site"
		warnings = append(warnings, warning)
	}
	return warnings
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".")
}
