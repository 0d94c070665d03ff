package discover

import (
	"bytes"
	"context"
	"errors"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// read makes a part of a node's reply, and queues what the part declares.
func (c *crawler) read(ctx context.Context, n *node) {
	fetched := n.reply
	n.reply = reply{} // The body need not stay in memory for the rest of the crawl.
	if fetched.finalURL != nil {
		n.url = fetched.finalURL
	}
	c.used.bytes += len(fetched.body)
	if n.Name == surface.WebMCP && n.Location == rootPage {
		c.homePage = fetched.body
	}

	var reading *format.Reading
	failure := fetched.failure
	if failure == nil {
		reading, failure = c.parse(ctx, n, fetched)
	}
	if reason, ok := c.isSomethingElse(n, fetched, failure); ok {
		failure = &surface.Protocol{Status: surface.NotFound, Reason: reason}
	}
	if failure != nil {
		n.setFailure(failure)
		return
	}

	reading.Access = surface.Open
	reading.Received = len(fetched.body)
	n.setResult(reading.Section)
	c.follow(n, reading.Links)
}

// parse hands a document to its format. It returns either the reading or the failure.
func (c *crawler) parse(ctx context.Context, n *node, fetched reply) (*format.Reading, *surface.Protocol) {
	beside := &inclusion{crawler: c, document: n}
	reading, err := known.Named(n.Name).Read(&format.Document{
		Data:        fetched.body,
		ContentType: fetched.contentType,
		Value:       n.inline,
		Fetch: func(link string) ([]byte, error) {
			return c.fetchKeySet(ctx, n.url, link)
		},
		Name: beside.name(),
		Include: func(address string) ([]byte, error) {
			return beside.read(ctx, address)
		},
		Reads: func(mediaType string) bool {
			_, ok := known.OfMediaType(mediaType)
			return ok
		},
	})
	if beside.outage != nil {
		return nil, beside.outage
	}
	if err != nil {
		return nil, readFailure(err)
	}

	parts := len(c.nodes) + len(reading.Links)
	if err := format.CheckCount(parts, surface.MaxParts, "declarations, with those of other documents"); err != nil {
		return nil, readFailure(err)
	}
	return reading, nil
}

// readFailure gives a status to the error of a document that could not be read.
func readFailure(err error) *surface.Protocol {
	failure := &surface.Protocol{Status: surface.Invalid, Reason: err.Error()}
	switch {
	case errors.Is(err, text.ErrTooLarge):
		failure.Status = surface.TooLarge
	case errors.Is(err, format.ErrVersion):
		failure.Status = surface.UnsupportedVersion
	}
	return failure
}

// isSomethingElse tells a reply that is not the wanted kind of document at all from one that is
// faulty. Many sites answer every path with their home page, and that is no invalid document.
func (c *crawler) isSomethingElse(n *node, fetched reply, failure *surface.Protocol) (reason string, ok bool) {
	if fetched.finalURL == nil {
		return "", false // No server answered.
	}
	isFaulty := failure != nil && (failure.Status == surface.Invalid || failure.Status == surface.TooLarge)

	if n.Name == surface.WebMCP {
		// Any bytes parse as HTML, so only the content type can tell.
		hasBody := failure == nil || isFaulty
		if hasBody && !fetched.isHTML() {
			return "it is not a web page", true
		}
		return "", false
	}

	if !isFaulty {
		return "", false
	}
	looksLikeJSON := bytes.HasPrefix(bytes.TrimSpace(fetched.body), []byte("{"))
	if fetched.isHTML() && !looksLikeJSON {
		return "it answers with a web page", true
	}
	if fetched.body != nil && bytes.Equal(fetched.body, c.homePage) {
		return "it answers as the root does", true
	}
	return "", false
}
