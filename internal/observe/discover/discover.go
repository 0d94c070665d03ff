// Package discover finds the parts of a service by following what it declares.
//
// It asks for the root page, for the paths that a specification reserves, and for
// what those declare on the same origin. It guesses nothing, and follows no other link.
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// The limits of one observation. What is past one is recorded as not fetched.
const (
	maxNesting   = 4 // of catalogs in catalogs
	maxDocuments = 64
	maxEndpoints = 16
	maxKeySets   = 8
	maxBytes     = 64 << 20
	parallel     = 4
)

// Options say where to start.
type Options struct {
	URL *url.URL
	// Protocol is what is at the URL, or "" to tell by its path.
	Protocol     surface.ProtocolName
	AllowPrivate bool
	Timeout      time.Duration // of one request
	// Header goes with each request. None of them leaves the origin.
	Header http.Header
	// Probe observes an MCP endpoint. Its error ends the crawl.
	Probe func(context.Context, *url.URL) (*surface.Section, error)
}

var endpointPath = regexp.MustCompile(`/(mcp|sse)/?$`)

// protocolOf goes by convention. Any other URL is a page, which is only ever read.
func protocolOf(u *url.URL) surface.ProtocolName {
	path := strings.ToLower(u.Path)
	if endpointPath.MatchString(path) {
		return surface.MCP
	}
	if f := known.Find(func(t format.Traits) bool { return t.Paths != nil && t.Paths.MatchString(path) }); f != nil {
		return f.Traits().Protocol
	}
	return surface.WebMCP
}

// A node is a part on its way to being read.
type node struct {
	surface.Section
	url     *url.URL      // for an inline document, that of its catalog
	inline  format.Object // if it has no URL of its own
	hash    string        // of inline, as it was found
	nesting int
	reply   reply
}

type crawler struct {
	Options
	client *http.Client
	nodes  []*node // in the order in which they are read
	byID   map[string]*node
	home   []byte // the root page
	spent  struct{ documents, endpoints, keySets, bytes int }
}

// Crawl returns the parts of the service at a URL. One that cannot be read says so.
// There is an error only if the guard refused the address.
func Crawl(ctx context.Context, opts Options) ([]*surface.Section, error) {
	c := &crawler{Options: opts, byID: map[string]*node{}}
	c.client = safehttp.Policy{Named: opts.URL, AllowPrivate: opts.AllowPrivate, Browse: true}.Client()
	defer c.client.CloseIdleConnections()
	at := func(path string) *url.URL {
		return &url.URL{Scheme: opts.URL.Scheme, User: opts.URL.User, Host: opts.URL.Host, Path: path}
	}
	protocol := cmp.Or(opts.Protocol, protocolOf(opts.URL))
	if protocol != surface.WebMCP {
		c.add(protocol, "").url = opts.URL
		return c.run(ctx)
	}
	if root := c.add(protocol, "/"); strings.Trim(opts.URL.Path, "/") == "" {
		root.url = opts.URL
	} else {
		root.url, c.add(protocol, "").url = at("/"), opts.URL
	}
	for _, f := range known.Formats {
		for _, path := range f.Traits().WellKnown {
			c.add(f.Traits().Protocol, path).url = at(path)
		}
	}
	return c.run(ctx)
}

func (c *crawler) add(protocol surface.ProtocolName, location string) *node {
	n := new(node)
	n.ID, n.Name, n.Location = surface.PartID(protocol, location), protocol, location
	c.nodes, c.byID[n.ID] = append(c.nodes, n), n
	return n
}

// run fetches a few at a time and reads them in order, so that timing decides nothing.
func (c *crawler) run(ctx context.Context) ([]*surface.Section, error) {
	for done := 0; done < len(c.nodes); {
		batch := slices.Clone(c.nodes[done:min(done+parallel, len(c.nodes))])
		done += len(batch)
		batch = slices.DeleteFunc(batch, func(n *node) bool { return n.Status != "" || !c.afford(n) })
		errs := make([]error, len(batch))
		var fetches sync.WaitGroup
		for i, n := range batch {
			fetches.Go(func() { errs[i] = c.fetch(ctx, n) })
		}
		if fetches.Wait(); cmp.Or(errs...) != nil {
			return nil, cmp.Or(errs...)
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

// afford counts a node against the limits, and passes over one that is past them.
func (c *crawler) afford(n *node) bool {
	switch {
	case n.Name == surface.ARD && n.nesting > maxNesting:
		n.skip(fmt.Sprintf("it is nested more than %d catalogs deep", maxNesting))
	case n.inline != nil || n.reply.body != nil:
	case n.Name == surface.MCP && c.spent.endpoints == maxEndpoints:
		n.skip(fmt.Sprintf("only %d endpoints are contacted", maxEndpoints))
	case n.Name == surface.MCP:
		c.spent.endpoints++
	case c.spent.documents == maxDocuments || c.spent.bytes > maxBytes:
		n.skip(fmt.Sprintf("only %d documents or %d MiB are fetched", maxDocuments, maxBytes>>20))
	default:
		c.spent.documents++
	}
	return n.Status == ""
}

func (n *node) skip(reason string) {
	if n.Status, n.Reason = surface.NotFetched, reason; n.Name == surface.MCP {
		n.Status = surface.NotProbed
	}
}

// become gives a node what was found, and keeps what says which part it is.
func (n *node) become(s surface.Section) {
	s.ID, s.Name, s.Location, s.DeclaredBy, s.DeclaredAs = n.ID, n.Name, n.Location, n.DeclaredBy, n.DeclaredAs
	n.Section = s
}

func (n *node) fail(p surface.Protocol) { n.become(surface.Section{Part: surface.Part{Protocol: p}}) }

func (c *crawler) fetch(ctx context.Context, n *node) (err error) {
	switch {
	case n.Name == surface.MCP:
		s, err := c.Probe(ctx, n.url)
		if err != nil {
			return err
		}
		n.become(*s)
	case n.inline == nil && n.reply.body == nil:
		n.reply, err = c.get(ctx, n.url, known.Named(n.Name).Traits())
	}
	return err
}

// read makes a part of a reply, and queues what that declares.
func (c *crawler) read(ctx context.Context, n *node) {
	got := n.reply
	n.reply, n.url = reply{}, cmp.Or(got.from, n.url)
	if c.spent.bytes += len(got.body); n.Location == "/" && n.Name == surface.WebMCP {
		c.home = got.body
	}
	doc := &format.Document{Data: got.body, ContentType: got.contentType, Value: n.inline}
	doc.Fetch = func(link string) ([]byte, error) { return c.keySet(ctx, n.url, link) }
	doc.Reads = func(mediaType string) bool { return known.OfMediaType(mediaType) != nil }
	var reading *format.Reading
	failure := got.failure
	if failure.Status == "" {
		var err error
		if reading, err = known.Named(n.Name).Read(doc); err == nil {
			err = format.TooMany(len(c.nodes)+len(reading.Links), surface.MaxParts, "declarations, with those of other documents")
		}
		failure = unreadable(err)
	}
	if failure = c.reconsider(n, got, failure); failure.Status != "" {
		n.fail(failure)
		return
	}
	reading.Access = surface.Open
	reading.Received = len(got.body)
	n.become(reading.Section)
	c.follow(n, reading.Links)
}

func unreadable(err error) surface.Protocol {
	switch {
	case err == nil:
		return surface.Protocol{}
	case errors.Is(err, text.ErrTooLarge):
		return surface.Protocol{Status: surface.TooLarge, Reason: err.Error()}
	case errors.Is(err, format.ErrVersion):
		return surface.Protocol{Status: surface.UnsupportedVersion, Reason: err.Error()}
	}
	return surface.Protocol{Status: surface.Invalid, Reason: err.Error()}
}
