package site

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
)

// HeadersFile tells Cloudflare Pages and Netlify which headers to send. They do not serve it.
const HeadersFile = "_headers"

// notFoundStyle is inline, since a host serves that page at any depth.
const notFoundStyle = `html{color:CanvasText;background:Canvas}body{font:1rem/1.55 system-ui,sans-serif;max-width:36rem;margin:18vh auto;padding:0 1.25rem;overflow-wrap:anywhere}`

// policy is each page's content security policy, in a meta element for hosts that send no headers.
var policy = func() string {
	sum := sha256.Sum256([]byte(notFoundStyle))
	return "default-src 'none'; script-src 'self'; style-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; " +
		"img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
}()

// A HeaderRule gives headers to the paths that match a pattern, whose * stands for anything.
type HeaderRule struct {
	Pattern string
	Headers []string
}

// HeaderRules is what a site asks of its host. No two rules that can match one path name
// the same header, since hosts would join their values.
var HeaderRules = []HeaderRule{
	{"/*", []string{
		"Content-Security-Policy: " + policy + "; frame-ancestors 'none'", "X-Content-Type-Options: nosniff", "Referrer-Policy: no-referrer", "Access-Control-Allow-Origin: *",
	}},
	{"/verify/*", []string{"Cache-Control: no-store", "X-Robots-Tag: noindex"}},
	{"/log/checkpoint", []string{"Cache-Control: no-cache", "Content-Type: text/plain; charset=utf-8"}},
	{"/log/tile/*", []string{"Content-Type: application/octet-stream"}},
	{"/objects/*", []string{"Cache-Control: public, max-age=86400, immutable"}}, // and no longer, for a withdrawal's sake
	{"/*.vc.jwt", []string{"Content-Type: application/vc+jwt"}},
}

// hostFiles emits the files that an operator's own, under content/static, are added to.
func (r *renderer) hostFiles() error {
	var headers strings.Builder
	for _, rule := range HeaderRules {
		fmt.Fprintf(&headers, "%s\n  %s\n", rule.Pattern, strings.Join(rule.Headers, "\n  "))
	}
	for name, ours := range map[string]string{HeadersFile: headers.String(), robotsFile: "Sitemap: " + r.config.BaseURL + "/" + sitemapFile + "\n"} {
		own, err := text.ReadFS(r.fsys, content.StaticDir+"/"+name, maxTemplateSize)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return problem.Usagef("%w", err)
		}
		if err := r.emit(name, append([]byte(ours), own...)); err != nil {
			return err
		}
	}
	return nil
}

const robotsFile = "robots.txt"

// hostWarnings names each limit of a common host that a site has used four fifths of.
func hostWarnings(files int, bytes int64, largest string, largestSize int) (warnings []string) {
	for _, limit := range []struct {
		used, most int64
		says       string
	}{
		{int64(files), 20_000, fmt.Sprintf("the site has %d files, and Cloudflare Pages takes 20,000 on its free plan", files)},
		{bytes, 1e9, fmt.Sprintf("the site has %d MB, and GitHub Pages takes 1,000", bytes/1e6)},
		{int64(largestSize), 25 << 20, fmt.Sprintf("%s has %d MiB, and Cloudflare Pages takes 25 in one file", text.Visible(largest), largestSize>>20)},
	} {
		if 5*limit.used >= 4*limit.most {
			warnings = append(warnings, limit.says)
		}
	}
	return warnings
}
