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
)

// maxStaticSize is the largest file that common hosts take.
const maxStaticSize = 25 << 20

// reserved are the folders in which a file could pass for evidence.
var reserved = []string{"e", "log", "objects", "verify", BuildFile}

// static copies the operator's own files, such as images and a CNAME.
func (r *renderer) static() error {
	entries, _ := fs.ReadDir(r.fsys, content.Dir) // it has been read already
	for _, e := range entries {
		if name := path.Join(content.Dir, e.Name()); !e.IsDir() && name != content.ConfigFile && path.Ext(name) != ".md" && e.Name()[0] != '.' {
			r.built.Warnings = append(r.built.Warnings, text.Visible(name)+" is not used; files under "+content.StaticDir+" are copied to the site")
		}
	}
	return fs.WalkDir(r.fsys, content.StaticDir, func(name string, d fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && (d.IsDir() || d.Name()[0] == '.') {
			return nil
		}
		target := strings.TrimPrefix(name, content.StaticDir+"/")
		if target == HeadersFile || target == robotsFile {
			return nil // hostFiles has added it to ours
		}
		if top, _, _ := strings.Cut(strings.ToLower(target), "/"); r.hashes[strings.ToLower(target)] != "" || r.hashes[top] != "" || slices.Contains(reserved, top) {
			return problem.Usagef("%s: the site uses that path itself", text.Visible(name)).Hintf("rename the file")
		}
		data, err := text.ReadRaw(r.fsys, name, maxStaticSize)
		if err != nil {
			return problem.Usagef("%w", err)
		}
		return r.emit(target, data)
	})
}
