package pages

import (
	"bytes"
	"cmp"
	"html/template"
	"io/fs"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
)

// markdown leaves out raw HTML and script URLs, as goldmark does unless told
// otherwise. Tables align by attribute, since the pages allow no inline style.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()))

var pageLink = regexp.MustCompile(`^(?:\./|\.\./\.\./)?([a-z0-9-]+)\.md(#.*)?$`)

// markupLimits keep the parser quick. Its cost is the product of some of these.
var markupLimits = []struct {
	markup *regexp.Regexp
	most   int
	what   string
}{
	{regexp.MustCompile(`\n`), 5000, "more than 5,000 lines"},
	{regexp.MustCompile(`\[`), 2000, "more than 2,000 links or opening brackets"},
	{regexp.MustCompile(`[*_~]+`), 10_000, "more than 10,000 marks of emphasis"},
	{regexp.MustCompile(`(?m)^(?:[^|\n]*\|){41}`), 0, "a table with more than 40 columns"},
	{regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[*+-][ \t]|[0-9]+[.)][ \t])){41}`), 0, "a line that opens more than 40 lists and quotes"},
}

// A prosePage is a Markdown file at the top of content/.
type prosePage struct {
	Path, Title string
	HTML        template.HTML
}

// renderMarkdown renders a file, which may be absent, for a page whose way to the
// top of the site is root. Headings are lowered to sit below that page's own.
func renderMarkdown(fsys fs.FS, name, root string, lower int) (p prosePage, err error) {
	source, err := content.Markdown(fsys, name)
	if err != nil {
		return p, err
	}
	source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n")) // CommonMark's third line end, which goldmark lacks
	for _, limit := range markupLimits {
		if len(limit.markup.FindAllIndex(source, limit.most+1)) > limit.most {
			return p, problem.Usagef("%s: it has %s", name, limit.what).Hintf("split or simplify the page")
		}
	}
	if content.SubjectOf(name) != "" { // which its subject may have written
		source = []byte(text.VisibleMarkdown(string(source)))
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

// about renders the prose of a subject. A faulty file costs only that prose, so that no
// subject can keep the evidence about the others from being published.
func (r *Renderer) about(slug string) prosePage {
	page, err := renderMarkdown(r.fsys, content.AboutFile(slug), "../../", 2)
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.leftOut = append(r.leftOut, err)
		return prosePage{}
	}
	return page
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

func loadProsePages(fsys fs.FS) (pages []prosePage, err error) {
	names, err := content.Pages(fsys)
	if err != nil {
		return pages, err
	}
	for _, name := range names {
		file := content.PageFile(name)
		switch name {
		case content.IntroPage:
			continue
		case "404":
			return pages, problem.Usagef("%s: the site has a page of that name already", file).Hintf("rename it, or override %s/notfound.html", TemplatesDir)
		}
		p, err := renderMarkdown(fsys, file, "", 0)
		if err != nil {
			return pages, err
		}
		pages = append(pages, prosePage{name + ".html", cmp.Or(p.Title, name), p.HTML})
	}
	return pages, nil
}

func (r *Renderer) writeProsePages() error {
	for _, p := range r.prosePages {
		if err := r.page(p.Path, "page.html", view{Title: p.Title, Page: p}); err != nil {
			return err
		}
	}
	return nil
}
