package pages

import (
	"cmp"
	"html/template"
	"io/fs"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
)

// A prosePage is a rendered Markdown file. Those at the top of content/ are pages of their own,
// with the template page.html.
type prosePage struct {
	Path  string
	Title string
	HTML  template.HTML
}

// loadProsePages renders the Markdown files that become pages of their own.
func loadProsePages(fsys fs.FS) ([]prosePage, error) {
	names, err := content.Pages(fsys)
	if err != nil {
		return nil, err
	}
	var pages []prosePage
	for _, name := range names {
		if name == content.IntroPage {
			continue // It is part of the front page.
		}
		file := content.PageFile(name)
		if name == "404" {
			return nil, problem.Usagef("%s: the site has a page of that name already", file).
				Hintf("rename it, or override %s/notfound.html", TemplatesDir)
		}
		page, err := renderMarkdown(fsys, file, markdownOptions{})
		if err != nil {
			return nil, err
		}
		page.Path = name + ".html"
		page.Title = cmp.Or(page.Title, name)
		pages = append(pages, page)
	}
	return pages, nil
}

func (r *Renderer) writeProsePages() error {
	for _, page := range r.prosePages {
		if err := r.writePage(page.Path, "page.html", view{Title: page.Title, Page: page}); err != nil {
			return err
		}
	}
	return nil
}

// renderAbout renders a subject's about.md. A faulty file is left out and reported by
// [Renderer.LeftOut], so that no subject can keep the others' evidence from being published.
func (r *Renderer) renderAbout(slug string) template.HTML {
	if r.ledger.Withdrawn(slug) {
		return ""
	}
	about, err := renderMarkdown(r.fsys, content.AboutFile(slug), markdownOptions{root: "../../", lowerHeadingsBy: 2})
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.leftOut = append(r.leftOut, err)
		return ""
	}
	return about.HTML
}
