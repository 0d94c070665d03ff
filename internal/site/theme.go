package site

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/pack"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
	"github.com/passport/passport/internal/version"
	"github.com/passport/passport/templates"
)

const (
	templatesDir    = "templates"
	styleSheet      = "style.css"
	maxTemplateSize = 256 << 10
)

// A theme is the built-in templates, less those that the registry overrides.
type theme struct {
	pages *template.Template
	style []byte
}

var functions = template.FuncMap{
	"text":    foreignText,
	"plain":   text.Visible,
	"short":   func(hash any) string { return receipt.Short(fmt.Sprint(hash)) },
	"object":  func(hash any) string { return pack.ObjectPath(fmt.Sprint(hash)) },
	"count":   func(n int, noun string) string { return text.Count(n, noun) },
	"day":     func(at string) string { return fmt.Sprintf("%.10s", at) },
	"moment":  func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
	"page":    func(jsonPath string) string { return strings.TrimSuffix(jsonPath, ".json") + ".html" },
	"address": address,
	"noun":    surface.Noun,
	"json":    prettyJSON,
	"words":   func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
}

// foreignText shows what someone else wrote so that it can neither hide
// characters nor change the direction of the text around it.
func foreignText(v any) template.HTML {
	var lines []string
	for line := range strings.SplitSeq(fmt.Sprint(v), "\n") {
		lines = append(lines, template.HTMLEscapeString(text.Visible(line)))
	}
	return template.HTML("<bdi>" + strings.Join(lines, "<br>") + "</bdi>")
}

func (r *renderer) loadTheme() error {
	r.theme = &theme{pages: template.New("").Funcs(functions)}
	builtIn, err := fs.ReadDir(templates.Files, ".")
	if err != nil {
		return err
	}
	for _, file := range builtIn {
		name := file.Name()
		data, err := text.ReadFS(r.fsys, path.Join(templatesDir, name), maxTemplateSize)
		if errors.Is(err, fs.ErrNotExist) {
			data, err = text.ReadFS(templates.Files, name, maxTemplateSize)
		}
		if err != nil {
			return problem.Usagef("%w", err)
		}
		if name == styleSheet {
			r.theme.style = data
		} else if _, err := r.theme.pages.New(name).Parse(string(data)); err != nil {
			return templateError(err)
		}
	}
	own, _ := fs.ReadDir(r.fsys, templatesDir) // most registries have none
	for _, file := range own {
		if _, err := fs.Stat(templates.Files, file.Name()); err != nil && path.Ext(file.Name()) != ".go" && file.Name()[0] != '.' {
			r.built.Warnings = append(r.built.Warnings, text.Visible(path.Join(templatesDir, file.Name()))+" is not used: only a file with the name of a built-in template overrides it")
		}
	}
	return nil
}

func templateError(err error) error {
	return problem.Usagef("%s", text.Visible(err.Error())).Hintf("mend that file under %s/, or remove it to use the built-in one", templatesDir)
}

// A view is what every template is given.
type view struct {
	Title     string
	Root      string // the relative path from the page to the top of the site
	Registry  *content.Config
	Sample    bool
	Pages     []prosePage
	Notice    string
	Generator string
	Page      any // what the template is about
}

func (r *renderer) page(name, templateName, title string, about any) error {
	var html bytes.Buffer
	err := r.theme.pages.ExecuteTemplate(&html, templateName, view{
		Title: title, Root: strings.Repeat("../", strings.Count(name, "/")), Registry: r.config, Sample: r.ledger.Sample,
		Pages: r.pages, Notice: document.Notice, Generator: version.Number, Page: about,
	})
	if err != nil {
		return templateError(err)
	}
	return r.emit(name, html.Bytes())
}
