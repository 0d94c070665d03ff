package discover

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

const (
	// maxLocation bounds a part's location, in bytes. A longer one is cut, and ends in its hash.
	maxLocation = 300
	// shortHash is how many hex digits of a hash tell two locations apart.
	shortHash = 12
)

var errNotHTTP = errors.New("it is not an HTTP URL")

// follow queues each part that a document declares, once, if its protocol is one that we read.
func (c *crawler) follow(declarer *node, links []format.Link) {
	// The order of links in a document must not decide which of them fall within the limits.
	slices.SortStableFunc(links, func(a, b format.Link) int {
		return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.ID, b.ID))
	})

	for _, link := range links {
		if f, ok := known.OfMediaType(link.MediaType); ok {
			link.Protocol = f.Traits().Protocol
		}
		if link.Protocol == "" {
			continue
		}

		declared := c.nodeFor(declarer, link)
		if declared == declarer {
			continue
		}
		if !slices.Contains(declared.DeclaredBy, declarer.ID) {
			declared.DeclaredBy = append(declared.DeclaredBy, declarer.ID)
		}
		if link.ID != "" {
			declared.DeclaredAs = append(declared.DeclaredAs, link.ID)
		}
	}
}

// A destination is where a link leads.
type destination struct {
	location   string
	url        *url.URL
	inlineHash string
	skipReason error // set if the part is not to be fetched
}

// nodeFor returns the node that a link leads to, and queues it if it is new.
func (c *crawler) nodeFor(declarer *node, link format.Link) *node {
	var to destination
	if link.Inline != nil {
		to = c.locateInline(declarer, link)
	} else {
		to = c.locateURL(declarer, link)
	}
	if existing, ok := c.byID[surface.PartID(link.Protocol, to.location)]; ok {
		return existing
	}

	n := c.add(link.Protocol, to.location, to.url)
	n.inline = link.Inline
	n.inlineHash = to.inlineHash
	n.catalogDepth = declarer.catalogDepth
	if declarer.Name == surface.ARD {
		n.catalogDepth++
	}
	if to.skipReason != nil {
		n.skip(to.skipReason)
	}
	return n
}

// locateInline locates an inline document by the identifier of its entry. If a different document
// already has that identifier, a hash tells the two apart.
func (c *crawler) locateInline(declarer *node, link format.Link) destination {
	hash := canon.Hash(canon.Encode(link.Inline))
	location := cleanLocation("#" + link.ID)
	namesake := c.byID[surface.PartID(link.Protocol, location)]
	if namesake != nil && namesake.inlineHash != hash {
		location += "~" + hash[:shortHash]
	}
	return destination{location: location, url: declarer.url, inlineHash: hash}
}

func (c *crawler) locateURL(declarer *node, link format.Link) destination {
	u, skipReason := c.resolve(declarer.url, link.URL)
	var location string
	switch {
	case u == nil:
		// The link is kept as written, but it must not pass for an inline document or for the part
		// that the user named.
		location = cmp.Or(strings.TrimLeft(link.URL, "# \t\r\n"), "?")
	case skipReason != nil:
		location = u.String()
	case c.isNamedByUser(link.Protocol, u):
		location = namedByUser
	default:
		location = u.RequestURI()
	}
	return destination{location: cleanLocation(location), url: u, skipReason: skipReason}
}

// isNamedByUser reports whether a URL on the origin is the part at which the crawl began.
func (c *crawler) isNamedByUser(protocol surface.ProtocolName, u *url.URL) bool {
	_, sameProtocol := c.byID[surface.PartID(protocol, namedByUser)]
	return sameProtocol && u.RequestURI() == c.opts.URL.RequestURI()
}

// resolve returns the URL of a link. An error says why the link is not to be fetched. A link to
// another origin has both, since its URL is still recorded.
func (c *crawler) resolve(base *url.URL, link string) (*url.URL, error) {
	link = strings.TrimSpace(link)
	if strings.Contains(link, "{") {
		return nil, errors.New("its address has variables")
	}
	if c.opts.URL == nil {
		return nil, errors.New("nothing is fetched for a local file")
	}

	u, err := base.Parse(link)
	if err != nil || link == "" {
		return nil, errNotHTTP
	}
	isHTTP := u.Scheme == "https" || u.Scheme == "http"
	if !isHTTP || u.Host == "" {
		return nil, errNotHTTP
	}

	u.User = nil
	u.Fragment = ""
	if !safehttp.SameOrigin(u, c.opts.URL) {
		return u, errors.New("it is on another origin")
	}
	u.User = c.opts.URL.User
	return u, nil
}

// cleanLocation makes a location fit to be saved: short, trimmed and valid UTF-8.
func cleanLocation(location string) string {
	if len(location) > maxLocation {
		location = location[:maxLocation] + "~" + canon.Hash([]byte(location))[:shortHash]
	}
	return strings.TrimSpace(strings.ToValidUTF8(location, "\uFFFD"))
}
