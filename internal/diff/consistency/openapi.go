package consistency

import (
	"net/url"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

const (
	// maxServers bounds the servers of one OpenAPI document that are checked.
	maxServers = 100
	// maxURLLength bounds the URL of a server that is checked, and the default of each variable in it.
	maxURLLength = 2000
)

// checkServers checks whether each server of an OpenAPI document is on the origin of the service.
func checkServers(document *surface.Section, subject surface.Target) []surface.Finding {
	var members struct {
		Servers []any `json:"servers"`
	}
	_ = canon.Extract(document.Document.Value, &members) // If "servers" is no list, there are none.
	servers := members.Servers[:min(len(members.Servers), maxServers)]

	origin, _ := safehttp.ParseURL(subject.Origin) // A local file has no origin.

	var findings []surface.Finding
	seen := map[string]bool{}
	for _, item := range servers {
		server := format.As[format.Object](item)
		template := format.As[string](server["url"])
		if seen[template] || len(template) > maxURLLength {
			continue
		}
		seen[template] = true

		c := check{name: openAPIServerOnOrigin, part: document.ID, about: template}
		address := withDefaults(template, format.As[format.Object](server["variables"]))
		findings = append(findings, checkServer(c, address, origin))
	}
	return findings
}

// withDefaults replaces each variable in a server's URL by its default.
func withDefaults(template string, variables format.Object) string {
	var replacements []string
	for name, variable := range variables {
		value := format.As[string](format.As[format.Object](variable)["default"])
		if len(value) < maxURLLength {
			replacements = append(replacements, "{"+name+"}", value)
		}
	}
	return strings.NewReplacer(replacements...).Replace(template)
}

// checkServer makes the check of one server, which is about its URL as the document writes it.
func checkServer(c check, address string, origin *url.URL) surface.Finding {
	quoted := text.Quote(c.about)
	if origin == nil {
		return c.finding(surface.NotApplicable, "the document has no origin to compare the server %s with", quoted)
	}
	serverURL, err := url.Parse(address)
	if err != nil || c.about == "" || strings.HasPrefix(address, "{") {
		return c.finding(surface.Indeterminate, "the server %s has no clear origin", quoted)
	}
	if !safehttp.SameOrigin(origin.ResolveReference(serverURL), origin) {
		return c.finding(surface.Mismatch, "the server %s is on another origin", quoted)
	}
	return c.finding(surface.Match, "the server %s is on this origin", quoted)
}
