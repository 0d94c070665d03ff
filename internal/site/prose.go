package site

import (
	"bytes"
	"cmp"
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/problem"
)

// markdown leaves out raw HTML and script URLs, as goldmark does unless told
// otherwise. Tables align by attribute, since the pages allow no inline style.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()))

// maxLineMarkup bounds the block markers that one line may open, and maxBrackets
// the links in a file. The parser's cost grows with the square of either.
const maxLineMarkup, maxBrackets = 200, 5000

var (
	pageLink   = regexp.MustCompile(`^(?:\./|\.\./\.\./)?([a-z0-9-]+)\.md(#.*)?$`)
	lineMarkup = regexp.MustCompile(`(?m)^[ \t>*+.)0-9-]*[>*+.)-][ \t>]`)
)

// A prosePage is a Markdown file at the top of content/.
type prosePage struct {
	Path, Title string
	HTML        template.HTML
}

// renderMarkdown renders a file, which may be absent, for a page whose way to the
// top of the site is root. Headings are lowered to sit below that page's own.
func (r *renderer) renderMarkdown(name, root string, lower int) (p prosePage, err error) {
	source, err := content.Markdown(r.fsys, name)
	if err != nil {
		return p, err
	}
	if err := checkMarkup(name, source); err != nil {
		return p, err
	}
	doc := markdown.Parser().Parse(mdtext.NewReader(source))
	_ = ast.Walk(doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // this walker never fails
		switch n := node.(type) {
		case *ast.Heading:
			if entering {
				p.Title, n.Level = cmp.Or(p.Title, plainText(n, source)), min(6, n.Level+lower)
			}
		case *ast.Link:
			n.Destination = pageLink.ReplaceAll(n.Destination, []byte(root+"${1}.html${2}"))
		}
		return ast.WalkContinue, nil
	})
	var html bytes.Buffer
	err = markdown.Renderer().Render(&html, source, doc)
	p.HTML = template.HTML(html.String())
	return p, err
}

func checkMarkup(name string, source []byte) error {
	for _, markup := range lineMarkup.FindAll(source, -1) {
		if len(markup) > maxLineMarkup {
			return problem.Usagef("%s: a line begins with more than %d characters of list and quote marks", name, maxLineMarkup).Hintf("nest them less deeply")
		}
	}
	if bytes.Count(source, []byte("[")) > maxBrackets {
		return problem.Usagef("%s: more than %d links or opening brackets", name, maxBrackets).Hintf("split the page")
	}
	return nil
}

func plainText(n ast.Node, source []byte) string {
	if t, ok := n.(*ast.Text); ok {
		return string(t.Value(source))
	}
	var b strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		b.WriteString(plainText(child, source))
	}
	return b.String()
}

func (r *renderer) loadProse() error {
	names, err := content.Pages(r.fsys)
	if err != nil {
		return err
	}
	for _, name := range names {
		file := content.PageFile(name)
		switch name {
		case content.IntroPage:
			continue
		case "404":
			return problem.Usagef("%s: the site has a page of that name already", file).Hintf("rename it, or override %s/notfound.html", templatesDir)
		}
		p, err := r.renderMarkdown(file, "", 0)
		if err != nil {
			return err
		}
		r.pages = append(r.pages, prosePage{name + ".html", cmp.Or(p.Title, name), p.HTML})
	}
	return nil
}

func (r *renderer) prose() error {
	for _, p := range r.pages {
		if err := r.page(p.Path, "page.html", p.Title, p); err != nil {
			return err
		}
	}
	return nil
}
