package discover

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// A reply is a body, or why there is none.
type reply struct {
	body        []byte
	contentType string
	from        *url.URL // after redirects
	failure     surface.Protocol
}

func (r reply) isPage() bool { return strings.Contains(strings.ToLower(r.contentType), "html") }

// get fails only if the guard refuses. The size limit applies after decompression.
func (c *crawler) get(ctx context.Context, u *url.URL, t format.Traits) (r reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return reply{failure: surface.Protocol{Status: surface.NotFetched, Reason: notURL}}, nil
	}
	accept := slices.Concat(t.MediaTypes, []string{"application/json", "*/*;q=0.1"})
	if t.Protocol == surface.WebMCP {
		accept = []string{"text/html", "*/*;q=0.1"}
	}
	req.Header.Set("Accept", strings.Join(accept, ", "))
	maps.Copy(req.Header, c.Header)
	resp, err := c.client.Do(req)
	if err == nil {
		defer resp.Body.Close()
		r = reply{contentType: resp.Header.Get("Content-Type"), from: resp.Request.URL, failure: refusal(resp.StatusCode)}
		if r.failure.Status == "" {
			r.body, err = text.ReadAll(resp.Body, t.MaxSize)
		}
	}
	switch {
	case errors.Is(err, safehttp.ErrBlocked):
		return r, safehttp.Redact(err)
	case errors.Is(err, text.ErrTooLarge):
		r.failure = unreadable(err)
	case err != nil:
		r.failure = surface.Protocol{Status: surface.Unreachable, Reason: safehttp.Redact(err).Error()}
	}
	return r, nil
}

// refusal says what a status means. Only a 404 or 410 is the server's word that
// nothing is there.
func refusal(status int) surface.Protocol {
	p := surface.Protocol{Status: surface.NotFound, Reason: fmt.Sprint("HTTP ", status)}
	switch {
	case status/100 == 2:
		return surface.Protocol{}
	case status/100 == 3:
		p.Status, p.Reason = surface.NotFetched, "it redirects to another origin, or to none"
	case status == http.StatusNotFound, status == http.StatusGone:
		p.Evidence = surface.Observed
	case status == http.StatusUnauthorized:
		p.Status = surface.AuthRequired
	case status == http.StatusPaymentRequired:
		p.Status = surface.PaymentRequired
	case status == http.StatusForbidden:
		p.Status = surface.Forbidden
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status/100 != 4:
		p.Status = surface.Unreachable
	}
	return p
}

// reconsider tells a reply that is no such document at all from a faulty one. Many
// sites answer every path with their home page.
func (c *crawler) reconsider(n *node, got reply, failure surface.Protocol) surface.Protocol {
	notFound := func(reason string) surface.Protocol {
		return surface.Protocol{Status: surface.NotFound, Reason: reason}
	}
	switch faulty := failure.Status == surface.Invalid || failure.Status == surface.TooLarge; {
	case got.from == nil:
	case n.Name == surface.WebMCP && (failure.Status == "" || faulty) && !got.isPage():
		return notFound("it is not a web page")
	case n.Name == surface.WebMCP || !faulty:
	case got.isPage() && !bytes.HasPrefix(bytes.TrimSpace(got.body), []byte("{")):
		return notFound("it answers with a web page")
	case got.body != nil && bytes.Equal(got.body, c.home):
		return notFound("it answers as the root does")
	}
	return failure
}

// keySet fetches the keys that a card's signature names.
func (c *crawler) keySet(ctx context.Context, base *url.URL, link string) ([]byte, error) {
	u, reason := c.resolve(base, link)
	if reason != "" {
		return nil, errors.New(reason)
	}
	if c.spent.keySets++; c.spent.keySets > maxKeySets {
		return nil, fmt.Errorf("only %d key sets are fetched", maxKeySets)
	}
	r, err := c.get(ctx, u, format.Traits{MediaTypes: []string{"application/jwk-set+json"}, MaxSize: 256 << 10})
	if r.failure.Status != "" {
		err = errors.New(r.failure.Reason)
	}
	return r.body, err
}
