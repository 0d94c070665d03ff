package pages

import (
	"path"
	"strings"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/passport"
)

// registryDescription describes any page that has no description of its own.
const registryDescription = "Signed, dated records of what was observed of AI engines, MCP servers and agents."

// A view is the value that every template receives.
type view struct {
	// The code that writes a page sets these fields.
	Title string
	// Description is for link previews. It must have no words that a subject wrote.
	Description string
	Subject     string // the slug whose feed the page links to, or "" for the registry's feed
	Page        any    // what this template shows

	// The fields below are set by renderPage.
	Path      string // the path of the page within the site
	URL       string
	Root      string // the relative path from the page to the top of the site
	Registry  *content.Config
	Sample    bool
	Pages     []prosePage // for the navigation
	Notice    string
	Policy    string // the content security policy
	Generator string // this program's version
}

// writePage renders the template named templateName as the file name.
func (r *Renderer) writePage(name, templateName string, v view) error {
	page, err := r.renderPage(name, templateName, v)
	if err != nil {
		return err
	}
	return r.out.WriteBytes(name, page)
}

func (r *Renderer) renderPage(name, templateName string, v view) ([]byte, error) {
	if v.Description == "" {
		v.Description = registryDescription
	}
	v.Description += " Evidence, not endorsement."

	v.Path = name
	v.URL = r.url(name)
	if path.Base(name) == "index.html" {
		v.URL = strings.TrimSuffix(v.URL, "index.html")
	}
	v.Root = strings.Repeat("../", strings.Count(name, "/"))
	v.Registry = r.config
	v.Sample = r.ledger.Sample
	v.Pages = r.prosePages
	v.Notice = passport.Notice
	v.Policy = ContentSecurityPolicy
	v.Generator = version.Number
	return r.theme.executeWithinBudget(templateName, v)
}

// url returns the absolute URL of a path within the site.
func (r *Renderer) url(name string) string {
	return r.config.BaseURL + "/" + name
}
