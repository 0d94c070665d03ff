package pages

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/templates"
)

// TemplatesDir is the folder in which a registry overrides the built-in templates.
const TemplatesDir = "templates"

const maxTemplateSize = 256 << 10

// edition is in a comment of each built-in template, and so of each copy that a registry edits. The
// templates, styles and scripts of one edition rely on each other, and on what the pages give them.
const edition = "Templates, edition 2."

var indentation = regexp.MustCompile(`(?m)^ +`)

// A theme is the built-in templates, with the registry's overrides in their place.
type theme struct {
	templates *template.Template
	// assets are the styles, the scripts and the icon, by name. They are served as they are.
	assets   map[string][]byte
	warnings []string
}

func loadTheme(fsys fs.FS) (*theme, error) {
	t := &theme{
		templates: template.New("").Funcs(templateFuncs),
		assets:    map[string][]byte{},
		warnings:  unusedTemplateWarnings(fsys),
	}
	for _, name := range filesUnder(templates.Files, ".") {
		if err := t.load(fsys, name); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// load adds the registry's file of this name, or the built-in one if the registry has none.
func (t *theme) load(fsys fs.FS, name string) error {
	builtIn, err := text.ReadFS(templates.Files, name, maxTemplateSize)
	if err != nil {
		return problem.Usagef("%w", err)
	}
	data, err := text.ReadFS(fsys, path.Join(TemplatesDir, name), maxTemplateSize)
	if errors.Is(err, fs.ErrNotExist) {
		data = builtIn
	} else if err != nil {
		return problem.Usagef("%w", err)
	}

	if !bytes.Equal(data, builtIn) {
		t.warnIfOutdated(name, data, builtIn)
	}
	if path.Ext(name) != ".html" {
		t.assets[name] = data
		return nil
	}
	if bytes.Equal(data, builtIn) {
		// The built-in templates are indented only for their own readers, and every page would repeat that.
		data = indentation.ReplaceAll(data, nil)
	}
	if _, err := t.templates.New(name).Parse(string(data)); err != nil {
		return templateError(err)
	}
	return nil
}

// warnIfOutdated names an override that may not work with the built-in files around it.
func (t *theme) warnIfOutdated(name string, data, builtIn []byte) {
	file := path.Join(TemplatesDir, name)
	switch {
	case bytes.Contains(data, []byte(edition)):
	case bytes.Contains(builtIn, []byte(edition)):
		const format = "%s lacks the comment %q, so it was not made from this release's file, and pages may look or " +
			"work wrong; make your edits again in a copy of that file, or remove yours"
		t.warnings = append(t.warnings, fmt.Sprintf(format, file, edition))
	case path.Ext(name) == ".js":
		const format = "%s replaces one of the scripts that work only with the others of the same release; " +
			"remove it, or make it again from this release's file and add the comment %q"
		t.warnings = append(t.warnings, fmt.Sprintf(format, file, edition))
	}
}

// unusedTemplateWarnings names each file in the registry's templates folder that overrides nothing.
func unusedTemplateWarnings(fsys fs.FS) []string {
	var warnings []string
	for _, name := range filesUnder(fsys, TemplatesDir) {
		// A registry that is a fork of this module has the folder's Go and npm files too.
		base := path.Base(name)
		if path.Ext(base) == ".go" || base == "package.json" || strings.HasPrefix(base, ".") {
			continue
		}
		if _, err := fs.Stat(templates.Files, strings.TrimPrefix(name, TemplatesDir+"/")); err != nil {
			const unused = " is not used: only a file with the name of a built-in template overrides it"
			warnings = append(warnings, text.Visible(name)+unused)
		}
	}
	return warnings
}

// filesUnder returns the paths of the files under a folder. It ignores errors, because most
// registries have no templates folder.
func filesUnder(fsys fs.FS, dir string) []string {
	var names []string
	_ = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func templateError(err error) error {
	return problem.Usagef("%s", text.Visible(err.Error())).
		Hintf("mend that file under %s/, or remove it to use the built-in one; if it was made for an earlier release, "+
			"make your edits again in a copy of this release's file", TemplatesDir)
}

func (r *Renderer) writeAssets() error {
	for name, data := range r.theme.assets {
		if err := r.out.WriteBytes(name, data); err != nil {
			return err
		}
	}
	return nil
}
