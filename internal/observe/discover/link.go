package discover

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// maxLocation bounds a part's location, in bytes. A longer one ends in its hash.
const maxLocation = 300

const notURL = "it is not an HTTP URL"

// follow queues each declaration of a kind that is read, once. Their order in the
// document does not decide which of them fall within the limits.
func (c *crawler) follow(by *node, links []format.Link) {
	slices.SortStableFunc(links, func(a, b format.Link) int { return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.ID, b.ID)) })
	for _, link := range links {
		if f := known.OfMediaType(link.MediaType); f != nil {
			link.Protocol = f.Traits().Protocol
		}
		if link.Protocol == "" {
			continue
		}
		found := c.locate(by, link)
		n := c.byID[surface.PartID(link.Protocol, found.Location)]
		if n == nil {
			n = c.add(link.Protocol, found.Location)
			n.url, n.inline, n.hash, n.nesting = found.url, found.inline, found.hash, by.nesting
			if by.Name == surface.ARD {
				n.nesting++
			}
			if found.Reason != "" {
				n.skip(found.Reason)
			}
		}
		if n != by && !slices.Contains(n.DeclaredBy, by.ID) {
			n.DeclaredBy = append(n.DeclaredBy, by.ID)
		}
		if link.ID != "" && n != by {
			n.DeclaredAs = append(n.DeclaredAs, link.ID)
		}
	}
}

// locate returns where a link leads, with a reason if it is not to be fetched.
func (c *crawler) locate(by *node, link format.Link) (n node) {
	if link.Inline != nil {
		n.url, n.inline, n.hash = by.url, link.Inline, canon.Hash(canon.Encode(link.Inline))
		n.Location = bounded("#" + link.ID)
		if other := c.byID[surface.PartID(link.Protocol, n.Location)]; other != nil && other.hash != n.hash {
			n.Location += "~" + n.hash[:12]
		}
		return n
	}
	switch n.url, n.Reason = c.resolve(by.url, link.URL); {
	case n.url == nil:
		n.Location = cmp.Or(strings.TrimLeft(link.URL, "# \t\r\n"), "?")
	case n.Reason != "":
		n.Location = n.url.String()
	case n.url.RequestURI() == c.URL.RequestURI() && c.byID[string(link.Protocol)] != nil:
		return n // what the user named
	default:
		n.Location = n.url.RequestURI()
	}
	n.Location = bounded(n.Location)
	return n
}

// resolve returns a link's URL if it has one, and a reason if that is not to be fetched.
func (c *crawler) resolve(base *url.URL, link string) (u *url.URL, reason string) {
	link = strings.TrimSpace(link)
	u, err := cmp.Or(base, new(url.URL)).Parse(link)
	switch {
	case strings.Contains(link, "{"):
		return nil, "its address has variables"
	case c.URL == nil:
		return nil, "nothing is fetched for a local file"
	case err != nil || link == "" || u.Host == "" || u.Scheme != "https" && u.Scheme != "http":
		return nil, notURL
	}
	if u.User, u.Fragment = nil, ""; !safehttp.SameOrigin(u, c.URL) {
		return u, "it is on another origin"
	}
	u.User = c.URL.User
	return u, ""
}

func bounded(location string) string {
	if len(location) > maxLocation {
		location = location[:maxLocation] + "~" + canon.Hash([]byte(location))[:12]
	}
	return strings.TrimSpace(strings.ToValidUTF8(location, "\uFFFD"))
}
