// Package discover finds the parts of a service by following what the service declares.
//
// If the user names an MCP endpoint or a document, a crawl starts there. Any other URL is a web
// page, and the crawl starts with that page, the root page, and the paths that the specification
// of each format reserves. It then fetches what those declare on the same origin. It guesses no
// path, and follows no other link.
package discover

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/localfile"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// The limits of one crawl. A part that is past one of them is recorded as not fetched.
const (
	maxCatalogDepth = 4
	maxDocuments    = 64
	maxEndpoints    = 16
	maxKeySets      = 8
	maxBytes        = 64 << 20

	// These bound the files that documents refer to.
	maxIncludedFiles = 10_000
	maxIncludedURLs  = 500
)

// batchSize is how many parts are fetched at once.
const batchSize = 4

// Options say where a crawl starts, and how it makes requests.
type Options struct {
	URL *url.URL
	// Protocol is what is at the URL. If it is "", the path of the URL decides.
	Protocol     surface.ProtocolName
	AllowPrivate bool
	Timeout      time.Duration // of one request
	// Header goes with each request. No request leaves the origin of the URL.
	Header http.Header
	// Probe observes an MCP endpoint. An error from it ends the crawl.
	Probe func(context.Context, *url.URL) (*surface.Section, error)
	// Publishable returns those of a document's challenges that may be kept. If it is nil, none is.
	Publishable func(challenges map[string]string) map[string]string
}

// A crawler is the state of one crawl. For a local file it has no URL and no client.
type crawler struct {
	opts   Options
	client *http.Client
	file   *localfile.File

	nodes    []*node // in the order in which they are read
	byID     map[string]*node
	homePage []byte // the body of the root page, once that has been read
	used     usage
}

// usage counts what a crawl has used of each limit.
type usage struct {
	documents int
	endpoints int
	keySets   int
	included  int
	bytes     int
}

// Crawl returns the parts of the service at a URL. A part that cannot be read says so in its
// status. There is an error only if our guard refused the address.
func Crawl(ctx context.Context, opts Options) ([]*surface.Section, error) {
	policy := safehttp.Policy{Named: opts.URL, AllowPrivate: opts.AllowPrivate, Browse: true}
	c := &crawler{opts: opts, client: policy.Client(), byID: map[string]*node{}}
	defer c.client.CloseIdleConnections()

	protocol := cmp.Or(opts.Protocol, protocolOf(opts.URL))
	if protocol == surface.WebMCP {
		c.addSite()
	} else {
		c.add(protocol, namedByUser, opts.URL)
	}
	return c.run(ctx)
}

var mcpPath = regexp.MustCompile(`/(mcp|sse)/?$`)

// protocolOf tells what is at a URL by the conventions for paths. Any other URL is taken for a
// page. That is the safe guess, because a page is only ever read and never posted to.
func protocolOf(u *url.URL) surface.ProtocolName {
	path := strings.ToLower(u.Path)
	if mcpPath.MatchString(path) {
		return surface.MCP
	}
	if f, ok := known.OfPath(path); ok {
		return f.Traits().Protocol
	}
	return surface.WebMCP
}

// addSite queues the root page, the page that the user named, and the well-known paths. A page is
// fetched without its query, which may hold a secret or set off an action, and is never recorded.
func (c *crawler) addSite() {
	named := new(*c.opts.URL)
	named.RawQuery = ""
	named.ForceQuery = false
	onOrigin := func(path string) *url.URL {
		return &url.URL{Scheme: named.Scheme, User: named.User, Host: named.Host, Path: path}
	}

	if strings.Trim(named.Path, "/") == "" {
		c.add(surface.WebMCP, rootPage, named)
	} else {
		c.add(surface.WebMCP, rootPage, onOrigin("/"))
		c.add(surface.WebMCP, namedByUser, named)
	}
	for _, f := range known.Formats {
		traits := f.Traits()
		for _, path := range traits.WellKnown {
			c.add(traits.Protocol, path, onOrigin(path))
		}
	}
}

// add queues a part.
func (c *crawler) add(protocol surface.ProtocolName, location string, u *url.URL) *node {
	n := &node{url: u}
	n.ID = surface.PartID(protocol, location)
	n.Name = protocol
	n.Location = location
	c.nodes = append(c.nodes, n)
	c.byID[n.ID] = n
	return n
}

// run works through the queue, which grows as documents declare further parts. It fetches a few
// parts at a time but reads them in order, so that timing decides nothing.
func (c *crawler) run(ctx context.Context) ([]*surface.Section, error) {
	for next := 0; next < len(c.nodes); {
		end := min(next+batchSize, len(c.nodes))
		batch := c.admit(c.nodes[next:end])
		next = end

		if err := c.fetchAll(ctx, batch); err != nil {
			return nil, err
		}
		for _, n := range batch {
			if n.Name != surface.MCP {
				c.read(ctx, n)
			}
		}
	}

	sections := make([]*surface.Section, len(c.nodes))
	for i, n := range c.nodes {
		slices.Sort(n.DeclaredBy)
		slices.Sort(n.DeclaredAs)
		n.DeclaredAs = slices.Compact(n.DeclaredAs)
		sections[i] = &n.Section
	}
	return sections, nil
}

// admit returns those of some nodes that have no status yet and are within the limits.
func (c *crawler) admit(nodes []*node) []*node {
	var admitted []*node
	for _, n := range nodes {
		if n.Status != "" {
			continue
		}
		if err := c.charge(n); err != nil {
			n.skip(err)
			continue
		}
		admitted = append(admitted, n)
	}
	return admitted
}

// charge counts a node against the limits, or says which limit it is past.
func (c *crawler) charge(n *node) error {
	if n.Name == surface.ARD && n.catalogDepth > maxCatalogDepth {
		return fmt.Errorf("it is nested more than %d catalogs deep", maxCatalogDepth)
	}
	if n.hasContent() {
		return nil
	}

	if n.Name == surface.MCP {
		if c.used.endpoints == maxEndpoints {
			return fmt.Errorf("only %d endpoints are contacted", maxEndpoints)
		}
		c.used.endpoints++
		return nil
	}

	if c.used.documents == maxDocuments || c.used.bytes > maxBytes {
		return fmt.Errorf("only %d documents or %d MiB are fetched", maxDocuments, maxBytes>>20)
	}
	c.used.documents++
	return nil
}
