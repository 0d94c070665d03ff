package pages

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/templates"
)

const (
	TemplatesDir    = "templates"
	maxTemplateSize = 256 << 10
)

// A theme is the built-in templates, less those that the registry overrides.
type theme struct {
	pages  *template.Template
	assets map[string][]byte // styles, scripts and the icon, which are copied as they are
	// overrides has the name and the hash of each of the registry's own pages.
	overrides []string
	warnings  []string
}

var functions = template.FuncMap{
	"text":     foreignText,
	"plain":    text.Visible,
	"short":    func(hash any) string { return receipt.Short(fmt.Sprint(hash)) },
	"object":   func(hash any) string { return sitedata.ObjectPath(fmt.Sprint(hash)) },
	"count":    func(n any, noun string) string { return text.Count(reflect.ValueOf(n).Int(), noun) },
	"day":      day,
	"date":     func(at string) template.HTML { return timeElement(at, day(at), "") },
	"aged":     func(at string) template.HTML { return timeElement(at, day(at), ` class="age"`) },
	"moment":   moment,
	"hash":     hashElement,
	"status":   statusWords,
	"describe": describe,
	"capital":  capital,
	"tone":     classTone,
	"signed": func(n int64) string {
		return strings.Replace(strings.Replace(fmt.Sprintf("%+d", n), "+0", "0", 1), "-", "−", 1)
	},
	"page":    func(jsonPath string) string { return strings.TrimSuffix(jsonPath, ".json") + ".html" },
	"address": address,
	"noun":    known.Protocols.PartNoun,
	"json":    prettyJSON,
	"words":   func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
}

func timeElement(at, shown, attributes string) template.HTML {
	return template.HTML(`<time datetime="` + template.HTMLEscapeString(at) + `"` + attributes + `>` + template.HTMLEscapeString(shown) + `</time>`)
}

func moment(t time.Time) template.HTML {
	return timeElement(t.UTC().Format(time.RFC3339), t.UTC().Format("2006-01-02 15:04:05 UTC"), "")
}

// hashElement holds the whole of a hash. The style sheet shows its start, so selecting
// it copies all, with or without scripts.
func hashElement(hash any) template.HTML {
	return template.HTML(`<code class="hash">` + template.HTMLEscapeString(text.Visible(fmt.Sprint(hash))) + `</code>`)
}

func loadTheme(fsys fs.FS) (t *theme, err error) {
	t = &theme{pages: template.New("").Funcs(functions), assets: map[string][]byte{}}
	for _, name := range filesOf(templates.Files, ".") {
		data, err := text.ReadFS(fsys, path.Join(TemplatesDir, name), maxTemplateSize)
		if errors.Is(err, fs.ErrNotExist) {
			data, err = text.ReadFS(templates.Files, name, maxTemplateSize)
		} else if builtIn, _ := text.ReadFS(templates.Files, name, maxTemplateSize); path.Ext(name) == ".html" && !bytes.Equal(data, builtIn) {
			t.overrides = append(t.overrides, name, canon.Hash(data))
		}
		if err != nil {
			return t, problem.Usagef("%w", err)
		}
		if path.Ext(name) != ".html" {
			t.assets[name] = data
		} else if _, err := t.pages.New(name).Parse(string(data)); err != nil {
			return t, templateError(err)
		}
	}
	for _, name := range filesOf(fsys, TemplatesDir) {
		if _, err := fs.Stat(templates.Files, strings.TrimPrefix(name, TemplatesDir+"/")); err != nil && path.Ext(name) != ".go" && path.Base(name) != "package.json" && path.Base(name)[0] != '.' {
			t.warnings = append(t.warnings, text.Visible(name)+" is not used: only a file with the name of a built-in template overrides it")
		}
	}
	return t, nil
}

func filesOf(fsys fs.FS, dir string) (names []string) {
	_ = fs.WalkDir(fsys, dir, func(name string, d fs.DirEntry, err error) error { // most registries have no such folder
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func templateError(err error) error {
	return problem.Usagef("%s", text.Visible(err.Error())).Hintf("mend that file under %s/, or remove it to use the built-in one", TemplatesDir)
}

// A view is what every template is given.
type view struct {
	Title string
	// Description is for link previews. It has no word of a subject's own.
	Description string
	Subject     string // whose feed the page offers, if any
	Page        any    // what the template is about

	Path      string // of the page, within the site
	URL       string
	Root      string // the relative path from the page to the top of the site
	Registry  *content.Config
	Sample    bool
	Pages     []prosePage
	Notice    string
	Policy    string
	Generator string
}

func (r *Renderer) page(name, templateName string, v view) error {
	return r.pageFrom(name, templateName, "", func() (view, error) { return v, nil })
}

// pageFrom asks for a page's view only if the last build has no page on that basis.
func (r *Renderer) pageFrom(name, templateName string, from output.Basis, viewOf func() (view, error)) error {
	return r.out.Write(output.File{Name: name, Make: func() ([]byte, error) {
		v, err := viewOf()
		if err != nil {
			return nil, err
		}
		return r.html(name, templateName, v)
	}, Basis: from})
}

func (r *Renderer) html(name, templateName string, v view) ([]byte, error) {
	v.Path, v.URL, v.Root = name, r.config.BaseURL+strings.TrimSuffix("/"+name, "index.html"), strings.Repeat("../", strings.Count(name, "/"))
	if path.Base(name) != "index.html" {
		v.URL = r.config.BaseURL + "/" + name
	}
	v.Registry, v.Sample, v.Pages, v.Notice, v.Policy, v.Generator = r.config, r.ledger.Sample, r.prosePages, passport.Notice, ContentSecurityPolicy, version.Number
	v.Description = cmp.Or(v.Description, "Signed, dated records of what was observed of AI engines, MCP servers and agents.") + " Evidence, not endorsement."
	return r.theme.execute(templateName, v)
}

func (r *Renderer) writeAssets() error {
	for name, data := range r.theme.assets {
		if err := r.out.WriteBytes(name, data); err != nil {
			return err
		}
	}
	return nil
}

func (r *Renderer) writeNotFoundPage() error {
	return r.page("404.html", "notfound.html", view{Title: "Not found", Page: template.CSS(notFoundStyle)})
}
