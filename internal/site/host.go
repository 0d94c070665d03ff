package site

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/pages"
)

const (
	// HeadersFile tells Cloudflare Pages and Netlify which headers to send. They do not serve it.
	HeadersFile = "_headers"
	// NoJekyllFile tells GitHub Pages to serve the files as they are.
	NoJekyllFile = ".nojekyll"

	robotsFile = "robots.txt"
)

// maxHostFileSize limits the operator's own _headers and robots.txt.
const maxHostFileSize = 256 << 10

// A HeaderRule gives headers to the paths that match a pattern, in which * stands for anything.
type HeaderRule struct {
	Pattern string
	Headers []string
}

// HeaderRules are the headers that a site asks its host to send. Two rules that can match the same
// path must not name the same header, because hosts would join the two values.
var HeaderRules = []HeaderRule{
	{Pattern: "/*", Headers: []string{
		"Content-Security-Policy: " + pages.ContentSecurityPolicy + "; frame-ancestors 'none'",
		"X-Content-Type-Options: nosniff",
		"Referrer-Policy: no-referrer",
		"Access-Control-Allow-Origin: *",
	}},
	{Pattern: "/verify/*", Headers: []string{"Cache-Control: no-store", "X-Robots-Tag: noindex"}},
	{Pattern: "/log/checkpoint", Headers: []string{"Cache-Control: no-cache", "Content-Type: text/plain; charset=utf-8"}},
	{Pattern: "/log/tile/*", Headers: []string{"Content-Type: application/octet-stream"}},
	// An object never changes, but a withdrawal removes it, so caches keep it for one day only.
	{Pattern: "/objects/*", Headers: []string{"Cache-Control: public, max-age=86400, immutable"}},
	{Pattern: "/*.vc.jwt", Headers: []string{"Content-Type: application/vc+jwt"}},
}

// writeHostFiles writes the files that tell hosts and crawlers how to treat the site.
func (s *Site) writeHostFiles(out *output.Writer) error {
	var headers strings.Builder
	for _, rule := range HeaderRules {
		fmt.Fprintf(&headers, "%s\n  %s\n", rule.Pattern, strings.Join(rule.Headers, "\n  "))
	}
	if err := s.writeWithAdditions(HeadersFile, headers.String(), out); err != nil {
		return err
	}

	robots := "Sitemap: " + s.config.BaseURL + "/" + pages.SitemapFile + "\n"
	if err := s.writeWithAdditions(robotsFile, robots, out); err != nil {
		return err
	}
	return out.WriteBytes(NoJekyllFile, nil)
}

// writeWithAdditions writes a generated file, followed by the operator's static file of the same
// name if there is one.
func (s *Site) writeWithAdditions(name, generated string, out *output.Writer) error {
	additions, err := text.ReadFS(s.fsys, content.StaticDir+"/"+name, maxHostFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.Usagef("%w", err)
	}
	return out.WriteBytes(name, append([]byte(generated), additions...))
}

// hostWarnings names each limit of a common host that the site has used four fifths of.
func hostWarnings(totals output.Totals) []string {
	var warnings []string
	warnf := func(format string, args ...any) {
		warnings = append(warnings, fmt.Sprintf(format, args...))
	}
	isNear := func(used, limit int64) bool { return 5*used >= 4*limit }

	if isNear(int64(totals.Files), 20_000) {
		warnf("the site has %d files, and Cloudflare Pages takes 20,000 on its free plan", totals.Files)
	}
	if isNear(totals.Bytes, 1e9) {
		warnf("the site has %d MB, and GitHub Pages takes 1,000", totals.Bytes/1e6)
	}
	if isNear(totals.LargestSize, output.MaxFileSize) {
		name := text.Visible(totals.LargestName)
		warnf("%s has %d MiB, and Cloudflare Pages takes 25 in one file", name, totals.LargestSize>>20)
	}
	return warnings
}
