// Package pages renders the parts of a site that are for people: HTML pages, feeds and badges.
//
// A page is a template in the templates folder at the top of this module, and a Go value that the
// template shows. The template receives a view, whose Page field holds that value.
//
// # Adding a page
//
// The page of the log, in log.go and templates/log.html, is a short example to copy.
//
//  1. Write templates/NAME.html. Begin it with {{template "top" .}} and end it with
//     {{template "bottom" .}}, which templates/layout.html defines.
//  2. Write NAME.go here, with a type for what the page shows and a method of [Renderer] that
//     fills it in and calls writePage.
//  3. Add the method to [Renderer.RegistryJobs]. For a page that each subject has, call it from
//     [Renderer.WriteSubject] instead.
//  4. Link to the page from another template, and list it in sitemap.go if crawlers should find it.
//  5. Run "go run build.go", and commit the sample's site.
//
// A page of plain prose needs no code: every Markdown file at the top of content/ becomes one.
//
// # What templates rely on
//
// A registry may override any template. So the names of the template files, the functions in
// funcs.go and the exported fields and methods that templates can reach are an interface, even
// where their types are not exported. A release that changes it raises the edition in theme.go.
package pages

import (
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/sitedata"
)

// A Renderer writes the pages of one build. It may be used from several goroutines.
type Renderer struct {
	fsys   fs.FS
	config *content.Config
	ledger *ledger.Ledger
	out    *output.Writer

	theme       *theme
	prosePages  []prosePage
	trustedRoot []byte
	summaries   []summary // in the order of their slugs
	// usesPrivateLog is set if an anchor is in a log that Sigstore's trusted root does not list.
	usesPrivateLog bool
	// lastReceiptTime stands in for the clock. It is the time of the last receipt in the log, and
	// not the latest time, so that one receipt dated far ahead does not stretch every timeline.
	lastReceiptTime time.Time

	searchIndex searchIndex

	mu      sync.Mutex // guards leftOut
	leftOut []error
}

// NewRenderer reads the templates and prose of the registry in fsys. It writes nothing yet.
func NewRenderer(
	fsys fs.FS, config *content.Config, l *ledger.Ledger, index *sitedata.Index, out *output.Writer,
) (*Renderer, error) {
	theme, err := loadTheme(fsys)
	if err != nil {
		return nil, err
	}
	prosePages, err := loadProsePages(fsys)
	if err != nil {
		return nil, err
	}
	trustedRoot, err := loadTrustedRoot(fsys)
	if err != nil {
		return nil, err
	}
	return &Renderer{
		fsys:            fsys,
		config:          config,
		ledger:          l,
		out:             out,
		theme:           theme,
		prosePages:      prosePages,
		trustedRoot:     trustedRoot,
		summaries:       summarizeAll(l, index),
		usesPrivateLog:  usesPrivateLog(l),
		lastReceiptTime: history.Newest(l).Time(),
	}, nil
}

// RegistryJobs returns the jobs that write every file that is not about one subject. They may run
// in any order, and at the same time.
func (r *Renderer) RegistryJobs() []func() error {
	return []func() error{
		r.writeDirectory,
		r.writeProsePages,
		r.writeLogPages,
		r.writeVerifyPage,
		r.writeNotFoundPage,
		r.writeRegistryFeed,
		r.writeSitemap,
		r.writeLLMsText,
		r.writeTrustFiles,
		r.writeAssets,
	}
}

// Warnings names the files in the registry's templates folder that are not used.
func (r *Renderer) Warnings() []string {
	return r.theme.warnings
}

// LeftOut returns an error for each subject whose about.md could not be shown, in sorted order.
func (r *Renderer) LeftOut() []error {
	r.mu.Lock()
	defer r.mu.Unlock()
	byMessage := func(a, b error) int { return strings.Compare(a.Error(), b.Error()) }
	return slices.SortedFunc(slices.Values(r.leftOut), byMessage)
}
