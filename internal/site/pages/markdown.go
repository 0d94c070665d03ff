package pages

import (
	"bytes"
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

// markdown leaves out raw HTML and script URLs, as goldmark does by default. It aligns table cells
// with an attribute, because the pages allow no inline style.
var markdown = goldmark.New(
	goldmark.WithExtensions(
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.Strikethrough,
	),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
)

// pageLink matches a link to a Markdown file at the top of content/. Its groups are the file's
// name and the fragment.
var pageLink = regexp.MustCompile(`^(?:\./|\.\./\.\./)?([a-z0-9-]+)\.md(#.*)?$`)

// markupLimits keep the parser quick. Its cost grows with the product of some of these counts.
var markupLimits = []struct {
	pattern    *regexp.Regexp
	maxMatches int
	fault      string
}{
	{pattern: regexp.MustCompile(`\n`), maxMatches: 5000, fault: "more than 5,000 lines"},
	{pattern: regexp.MustCompile(`\[`), maxMatches: 2000, fault: "more than 2,000 links or opening brackets"},
	{pattern: regexp.MustCompile(`[*_~]+`), maxMatches: 10_000, fault: "more than 10,000 marks of emphasis"},
	{pattern: regexp.MustCompile(`(?m)^(?:[^|\n]*\|){41}`), fault: "a table with more than 40 columns"},
	{
		pattern: regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[*+-][ \t]|[0-9]+[.)][ \t])){41}`),
		fault:   "a line that opens more than 40 lists and quotes",
	},
}

// markdownOptions describe the page on which a Markdown file is shown.
type markdownOptions struct {
	root            string // the relative path from that page to the top of the site
	lowerHeadingsBy int    // so that the file's headings sit below the page's own
}

// renderMarkdown renders a file, which may be absent. The title is the text of its first heading.
func renderMarkdown(fsys fs.FS, name string, opts markdownOptions) (prosePage, error) {
	source, err := readMarkdown(fsys, name)
	if err != nil {
		return prosePage{}, err
	}
	document := markdown.Parser().Parse(mdtext.NewReader(source))
	title := fitToPage(document, source, opts)

	var html bytes.Buffer
	if err := markdown.Renderer().Render(&html, source, document); err != nil {
		return prosePage{}, err
	}
	return prosePage{Title: title, HTML: template.HTML(html.String())}, nil
}

func readMarkdown(fsys fs.FS, name string) ([]byte, error) {
	source, err := content.Markdown(fsys, name)
	if err != nil {
		return nil, err
	}
	// CommonMark counts a lone carriage return as a line end, and goldmark does not.
	source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))

	for _, limit := range markupLimits {
		matches := limit.pattern.FindAllIndex(source, limit.maxMatches+1)
		if len(matches) > limit.maxMatches {
			return nil, problem.Usagef("%s: it has %s", name, limit.fault).Hintf("split or simplify the page")
		}
	}

	// A subject may have written its own about.md, so its invisible characters are spelt out.
	if content.SubjectOf(name) != "" {
		source = []byte(text.VisibleMarkdown(string(source)))
	}
	return source, nil
}

// fitToPage lowers a document's headings, and points its links to Markdown files at their pages.
// It returns the text of the first heading.
func fitToPage(document ast.Node, source []byte, opts markdownOptions) (title string) {
	const lowestLevel = 6
	visit := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			if title == "" {
				title = plainText(node, source)
			}
			node.Level = min(node.Level+opts.lowerHeadingsBy, lowestLevel)
		case *ast.Link:
			node.Destination = pageLink.ReplaceAll(node.Destination, []byte(opts.root+"${1}.html${2}"))
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(document, visit) // The visitor never fails.
	return title
}

func plainText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(plainText(child, source))
	}
	return all.String()
}
